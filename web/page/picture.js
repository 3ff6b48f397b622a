// The picture, and what the pointer or the arrow keys learn from its cells.

/** @import { Drawing, Grid } from "./types.js" */
import { byId, make } from "./elements.js";

/** @typedef {{ grid: Grid, row: number, col: number, element: Element }} Cell */

/** In the order of the SVG: grid by grid, and row by row. @type {Cell[]} */
let cells = [];
let pointed = -1;
let svg = "";

const MOST_NAMED_THREADS = 4;

/** @param {Cell} cell */
const indexOf = ({ grid, row, col }) => row + col * grid.rows;

/** @param {Cell} cell */
const ownersOf = (cell) => cell.grid.owners[indexOf(cell)];

/** @param {Cell} cell */
function describe(cell) {
  const [offset, bank, owners] = [cell.grid.offsets[indexOf(cell)], cell.grid.banks[indexOf(cell)], ownersOf(cell)];
  const parts = [
    `coordinate (${cell.row},${cell.col})`,
    // JSON has rounded a larger one.
    Number.isSafeInteger(offset) && `offset ${offset}`,
    bank !== undefined && `bank ${bank}`,
    ...owners.slice(0, MOST_NAMED_THREADS).map(([thread, value]) => `thread ${thread}, value ${value}`),
    owners.length > MOST_NAMED_THREADS && `${owners.length - MOST_NAMED_THREADS} more`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {number} index */
function pointAt(index) {
  const cell = cells[index];
  if (!cell || index === pointed) return;
  pointed = index;
  const thread = ownersOf(cell)[0]?.[0];
  for (const other of cells) {
    other.element.classList.toggle(
      "same-thread",
      ownersOf(other).some(([own]) => own === thread),
    );
    other.element.classList.toggle("pointed", other === cell);
  }
  byId("cell").textContent = describe(cell);
}

/** @param {Drawing | null} drawing */
export function showPicture(drawing) {
  byId("figure").hidden = !drawing;
  if (!drawing) return;
  // The library has escaped all text in it.
  const image = new DOMParser().parseFromString(drawing.svg, "image/svg+xml").documentElement;
  const elements = [...image.querySelectorAll("rect[stroke]")];
  const places = drawing.grids.flatMap((grid) =>
    Array.from({ length: grid.rows * grid.cols }, (_, at) => ({
      grid,
      row: Math.floor(at / grid.cols),
      col: at % grid.cols,
    })),
  );
  [cells, pointed, svg] = [places.map((place, at) => ({ ...place, element: elements[at] })), -1, drawing.svg];
  byId("picture").replaceChildren(image);
  byId("cell").textContent = "Point at a cell, or go to the picture and use the arrow keys.";
}

// Not `pointerover`, which also comes when the arrow keys scroll the picture under a resting pointer.
for (const kind of ["pointermove", "pointerdown"]) {
  byId("picture").addEventListener(kind, ({ target }) => pointAt(cells.findIndex((cell) => cell.element === target)));
}

byId("picture").addEventListener("keydown", (event) => {
  const cols = cells[pointed]?.grid.cols ?? 1;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -cols, ArrowDown: cols }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  pointAt(pointed < 0 ? 0 : pointed + step);
  cells[pointed]?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
});

byId("save").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  make("a", { href, download: "layout.svg" }).click();
  URL.revokeObjectURL(href);
});
