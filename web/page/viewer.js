// One grid on the page: scrolling, zoom, and pointing at its cells. A canvas stays in place over an empty sheet that scrolls.

/** @import { Frame, Grid, Look } from "./types.js" */
import { longestLine } from "./cells.js";
import { make } from "./elements.js";
import { CELL, CHARACTER, paint } from "./paint.js";

const MARGIN_TOP = 22;
/** The room after the last row and column. */
const PADDING = 8;
/** Browsers have no larger elements, so a larger grid scrolls faster than its sheet. */
const LARGEST_SHEET = 8_000_000;
/** However far it is zoomed out, a single row or column stays so thick. */
const THINNEST_GRID = 24;
const MOST_ZOOM = 2;
export const ZOOM_STEP = Math.SQRT2;

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export class Viewer {
  #caption = make("figcaption", {});
  #canvas = make("canvas", {});
  #sheet = make("div", { className: "sheet" }, this.#canvas);
  #scroller = make("div", { className: "scroller", tabIndex: 0, role: "application" }, this.#sheet);
  element = make("figure", {}, this.#caption, this.#scroller);

  /** @type {Look} */
  look = { showsBanks: false, team: -1, pointed: -1 };
  grid;
  #fullWidth = CELL;
  #zoom = 1;
  #isWaiting = false;
  #pointed;

  /**
   * @param {Grid} grid
   * @param {(viewer: Viewer) => void} pointed is told when another cell is pointed at
   */
  constructor(grid, pointed) {
    this.grid = grid;
    this.#pointed = pointed;
    this.#scroller.ariaLabel = "Picture. The arrow keys move from cell to cell, and + and - zoom.";
    this.#scroller.addEventListener("scroll", () => this.repaint());
    this.#scroller.addEventListener("keydown", (event) => this.#takeKey(event));
    this.#scroller.addEventListener("wheel", (event) => this.#takeWheel(event), { passive: false });
    this.#canvas.addEventListener("pointermove", (event) => this.#takePointer(event));
    this.#canvas.addEventListener("pointerdown", (event) => this.#takePointer(event));
    new ResizeObserver(() => this.repaint()).observe(this.#scroller);
    this.show(grid);
  }

  /** A grid of the same size keeps the zoom and the place, so that two can be compared. @param {Grid} grid */
  show(grid) {
    if (grid.rows !== this.grid.rows || grid.cols !== this.grid.cols) {
      this.#zoom = 1;
      this.#scroller.scrollTo(0, 0);
      this.look.pointed = -1;
    }
    this.grid = grid;
    this.#fullWidth = Math.max(CELL, (Math.max(longestLine(grid), String(grid.cols - 1).length) + 1) * CHARACTER);
    this.#sizeSheet();
  }

  /** @param {string} text */
  set caption(text) {
    if (this.#caption.textContent !== text) this.#caption.textContent = text;
  }

  repaint() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      const frame = this.#frame();
      Object.assign(this.#canvas.style, { width: `${frame.width}px`, height: `${frame.height}px` });
      paint(this.#canvas, this.grid, frame, this.look);
    });
  }

  /**
   * Zooms so that what is at this place of the canvas stays there. A `factor` of 0 fits the whole grid.
   * @param {number} factor
   */
  zoomBy(factor, place = { x: 0, y: 0 }) {
    const before = this.#frame();
    const [x, y] = [Math.max(place.x - before.marginLeft, 0), Math.max(place.y - before.marginTop, 0)];
    this.#zoom = clamp(this.#zoom * factor, this.#zoomThatFits(), MOST_ZOOM);
    this.#sizeSheet();
    const after = this.#sizes();
    this.#scrollTo(
      ((before.left + x) * after.cellWidth) / before.cellWidth - x,
      ((before.top + y) * after.cellHeight) / before.cellHeight - y,
    );
  }

  /** Scrolls no more than it takes to show this cell. @param {number} cell */
  reveal(cell) {
    const { cellWidth, cellHeight, marginLeft, marginTop, left, top, width, height } = this.#frame();
    const [x, y] = [Math.floor(cell / this.grid.rows) * cellWidth, (cell % this.grid.rows) * cellHeight];
    this.#scrollTo(
      clamp(left, x + cellWidth + marginLeft + PADDING - width, x),
      clamp(top, y + cellHeight + marginTop + PADDING - height, y),
    );
  }

  #sizes() {
    const { rows, cols } = this.grid;
    const cellWidth = Math.max(this.#fullWidth * this.#zoom, Math.min(THINNEST_GRID / cols, CELL / 2));
    const cellHeight = Math.max(CELL * this.#zoom, Math.min(THINNEST_GRID / rows, CELL / 2));
    const marginLeft = (String(rows - 1).length + 2) * CHARACTER;
    const wholeWidth = Math.ceil(marginLeft + cols * cellWidth + PADDING);
    const wholeHeight = Math.ceil(MARGIN_TOP + rows * cellHeight + PADDING);
    return { cellWidth, cellHeight, marginLeft, marginTop: MARGIN_TOP, wholeWidth, wholeHeight };
  }

  #zoomThatFits() {
    // The borders of the scroller take 2 pixels, and rounding another.
    const width = this.element.clientWidth - this.#sizes().marginLeft - PADDING - 3;
    const height = parseFloat(getComputedStyle(this.#scroller).maxHeight) - MARGIN_TOP - PADDING - 3;
    return Math.min(1, width / (this.grid.cols * this.#fullWidth), height / (this.grid.rows * CELL));
  }

  #sizeSheet() {
    const { wholeWidth, wholeHeight } = this.#sizes();
    this.#sheet.style.width = `${Math.min(wholeWidth, LARGEST_SHEET)}px`;
    this.#sheet.style.height = `${Math.min(wholeHeight, LARGEST_SHEET)}px`;
    this.repaint();
  }

  /** How many pixels the grid moves for one of the sheet. */
  #gearing() {
    const { wholeWidth, wholeHeight } = this.#sizes();
    /** @param {number} whole @param {number} seen */
    const ratio = (whole, seen) => (whole > LARGEST_SHEET ? (whole - seen) / (LARGEST_SHEET - seen) : 1);
    return { x: ratio(wholeWidth, this.#scroller.clientWidth), y: ratio(wholeHeight, this.#scroller.clientHeight) };
  }

  /** @returns {Frame} */
  #frame() {
    const { scrollLeft, scrollTop, clientWidth: width, clientHeight: height } = this.#scroller;
    const { x, y } = this.#gearing();
    return { ...this.#sizes(), left: Math.max(scrollLeft * x, 0), top: Math.max(scrollTop * y, 0), width, height };
  }

  /** @param {number} left @param {number} top */
  #scrollTo(left, top) {
    const { x, y } = this.#gearing();
    this.#scroller.scrollTo(left / x, top / y);
  }

  /** @param {number} row @param {number} col */
  #pointAt(row, col) {
    const { rows, cols } = this.grid;
    if (row < 0 || row >= rows || col < 0 || col >= cols || row + col * rows === this.look.pointed) return;
    this.look.pointed = row + col * rows;
    this.#pointed(this);
  }

  /** @param {PointerEvent} event */
  #takePointer({ offsetX, offsetY }) {
    const { cellWidth, cellHeight, marginLeft, marginTop, left, top } = this.#frame();
    const [x, y] = [offsetX - marginLeft, offsetY - marginTop];
    if (x >= 0 && y >= 0) this.#pointAt(Math.floor((y + top) / cellHeight), Math.floor((x + left) / cellWidth));
  }

  /** Browsers report a pinch on a touchpad as the wheel with Ctrl. @param {WheelEvent} event */
  #takeWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.zoomBy(ZOOM_STEP ** clamp(-event.deltaY / 50, -1, 1), { x: event.offsetX, y: event.offsetY });
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!factor && !step) return;
    event.preventDefault();
    const { pointed } = this.look;
    if (factor) this.zoomBy(factor);
    else if (pointed < 0) this.#pointAt(0, 0);
    else if (step) this.#pointAt((pointed % this.grid.rows) + step[0], Math.floor(pointed / this.grid.rows) + step[1]);
    if (this.look.pointed >= 0) this.reveal(this.look.pointed);
  }
}
