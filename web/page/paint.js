// Paints the part of a grid that is in view. The work depends on the size of the canvas, and not on that of the grid.

/** @import { Frame, Grid, Look } from "./types.js" */
import { colourNumber, isHeldBy, linesIn } from "./cells.js";

/** In pixels, at a zoom of 1. They and the colours are those of the library's SVG. */
export const CELL = 34;
export const CHARACTER = 8;
const FONT = 13;
const LINE = 14;
const PALETTE = [0xbfd8f7, 0xfbd9b0, 0xc3eac0, 0xf6c2c6, 0xdccdf3, 0xf5f0ac, 0xb6eae6, 0xe2e2e2];
const WHITE = 0xffffff;
const MARKED = 0xffd400;
/** Among small cells, only a dark mark can be found. */
const MARKED_SMALL = 0x1a1a1a;
const POINTED = "#d9480f";

/** Lower cells than these have no text, and no borders. */
const LOWEST_WITH_TEXT = 20;
const LOWEST_WITH_BORDERS = 6;

/** @typedef {{ first: number, end: number }} Span */

/**
 * @param {number} scrolled
 * @param {number} room
 * @param {number} step
 * @param {number} count
 * @returns {Span}
 */
const inView = (scrolled, room, step, count) => ({
  first: Math.floor(scrolled / step),
  end: Math.min(count, Math.ceil((scrolled + room) / step)),
});

/** The least power of two that puts numbers `room` apart. @param {number} room @param {number} step */
const everyOther = (room, step) => 2 ** Math.max(0, Math.ceil(Math.log2(room / step)));

/**
 * One pixel for each cell in view. Where cells are smaller than a pixel, each `skip`-th stands for its neighbours.
 * @param {Grid} grid
 * @param {Look} look
 * @param {Span} rows
 * @param {Span} cols
 * @param {{ down: number, across: number }} skip
 * @param {number} marked
 */
function colours(grid, look, rows, cols, skip, marked) {
  const width = Math.ceil((cols.end - cols.first) / skip.across);
  const height = Math.ceil((rows.end - rows.first) / skip.down);
  const image = new ImageData(width, height);
  const pixels = new DataView(image.data.buffer);
  /** @param {number} x @param {number} y @param {number} colour */
  const set = (x, y, colour) => pixels.setUint32(4 * (x + y * width), (colour << 8) | 0xff);
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      const number = colourNumber(grid, rows.first + y * skip.down + (cols.first + x * skip.across) * grid.rows, look);
      set(x, y, Number.isNaN(number) ? WHITE : PALETTE[number & 7]);
    }
  }
  // No cell of the marked thread is skipped.
  for (let col = cols.first; look.team >= 0 && col < cols.end; col++) {
    for (let row = rows.first; row < rows.end; row++) {
      if (!isHeldBy(grid, row + col * grid.rows, look.team)) continue;
      set(Math.floor((col - cols.first) / skip.across), Math.floor((row - rows.first) / skip.down), marked);
    }
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Grid} grid
 * @param {Frame} frame
 * @param {Look} look
 */
export function paint(canvas, grid, frame, look) {
  const { cellWidth, cellHeight, marginLeft, marginTop, width, height } = frame;
  const rows = inView(frame.top, height - marginTop, cellHeight, grid.rows);
  const cols = inView(frame.left, width - marginLeft, cellWidth, grid.cols);
  if (rows.end <= rows.first || cols.end <= cols.first) return;
  /** @param {number} col */
  const x = (col) => marginLeft + col * cellWidth - frame.left;
  /** @param {number} row */
  const y = (row) => marginTop + row * cellHeight - frame.top;

  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingEnabled = false;
  pen.textAlign = "center";
  pen.textBaseline = "middle";

  const hasText = cellHeight >= LOWEST_WITH_TEXT;
  const skip = { down: Math.ceil(1 / cellHeight), across: Math.ceil(1 / cellWidth) };
  const image = colours(grid, look, rows, cols, skip, hasText ? MARKED : MARKED_SMALL);
  const [wide, high] = [image.width * skip.across * cellWidth, image.height * skip.down * cellHeight];
  pen.drawImage(image, x(cols.first), y(rows.first), wide, high);

  if (Math.min(cellWidth, cellHeight) >= LOWEST_WITH_BORDERS) {
    pen.fillStyle = hasText ? "#444" : "#0003";
    for (let col = cols.first; col <= cols.end; col++) pen.fillRect(Math.round(x(col)), y(rows.first), 1, high + 1);
    for (let row = rows.first; row <= rows.end; row++) pen.fillRect(x(cols.first), Math.round(y(row)), wide, 1);
  }

  const zoom = cellHeight / CELL;
  pen.fillStyle = "black";
  pen.font = `${FONT * zoom}px monospace`;
  for (let row = rows.first; hasText && row < rows.end; row++) {
    for (let col = cols.first; col < cols.end; col++) {
      linesIn(grid, row + col * grid.rows, look).forEach((line, index, { length }) =>
        pen.fillText(line, x(col + 0.5), y(row + 0.5) + (index - (length - 1) / 2) * LINE * zoom + 1),
      );
    }
  }

  if (look.pointed >= 0) {
    pen.strokeStyle = POINTED;
    pen.lineWidth = 3;
    pen.strokeRect(x(Math.floor(look.pointed / grid.rows)), y(look.pointed % grid.rows), cellWidth, cellHeight);
  }

  // The numbers of the rows and columns cover the cells that have scrolled under them.
  pen.font = `${FONT}px monospace`;
  pen.clearRect(0, 0, width, marginTop);
  pen.clearRect(0, 0, marginLeft, height);
  pen.fillStyle = "#555";
  const across = everyOther((String(grid.cols - 1).length + 0.75) * CHARACTER, cellWidth);
  for (let col = Math.ceil(cols.first / across) * across; col < cols.end; col += across) {
    if (x(col + 0.5) >= marginLeft) pen.fillText(String(col), x(col + 0.5), marginTop / 2);
  }
  pen.textAlign = "right";
  const down = everyOther(LINE, cellHeight);
  for (let row = Math.ceil(rows.first / down) * down; row < rows.end; row += down) {
    if (y(row + 0.5) >= marginTop) pen.fillText(String(row), marginLeft - 6, y(row + 0.5) + 1);
  }
}
