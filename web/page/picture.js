// The grids of the picture, and what is said of the cell or the thread that the user asks about.

/** @import { Drawing, Grid, State } from "./types.js" */
import { describe, firstTeam, isHeldBy } from "./cells.js";
import { byId } from "./elements.js";
import { Viewer, ZOOM_STEP } from "./viewer.js";

/** @type {Viewer[]} */
let viewers = [];
/** The one with the cell that is pointed at. @type {Viewer | undefined} */
let active;
/** What the page has drawn, so that the calculator need not send it again. */
export let drawn = "";
let settings = { showsBanks: false, thread: "" };

/** @param {Grid} grid @param {number} thread */
const teamOf = (grid, thread) => grid.teams.findIndex((team) => team.includes(thread));

/** @param {Grid} grid @param {number} team */
function cellsOf(grid, team) {
  const cells = [];
  for (let cell = 0; team >= 0 && cell < grid.rows * grid.cols; cell++) {
    if (isHeldBy(grid, cell, team)) cells.push(cell);
  }
  return cells;
}

/** Marks the thread that was asked for, or else that of the cell that is pointed at, in every grid. */
function mark() {
  const pointed = active?.look.pointed ?? -1;
  const own = active?.grid.teams[firstTeam(active.grid, pointed)]?.[0];
  const thread = settings.thread ? Number(settings.thread) : own;
  for (const viewer of viewers) {
    viewer.look = {
      showsBanks: settings.showsBanks,
      team: thread === undefined ? -1 : teamOf(viewer.grid, thread),
      pointed: viewer === active ? pointed : -1,
    };
    viewer.repaint();
  }
  byId("cell").textContent =
    active && pointed >= 0
      ? describe(active.grid, pointed)
      : "Point at a cell, or go to the picture and use the arrow keys.";
}

/** @param {boolean} isNew whether the user has just asked for this thread */
function tellOfThread(isNew) {
  const held = viewers.map((viewer) => (settings.thread ? cellsOf(viewer.grid, viewer.look.team) : []));
  if (isNew) held.forEach((cells, index) => cells.length > 0 && viewers[index].reveal(cells[0]));
  const counts = held.map((cells) => cells.length);
  const noun = counts.join() === "1" ? "cell" : "cells";
  byId("held").textContent = settings.thread && `holds ${counts.some(Boolean) ? counts.join(" + ") : "no"} ${noun}`;
}

/** @param {Viewer} viewer */
function pointedIn(viewer) {
  active = viewer;
  mark();
}

/** @param {Grid[]} grids */
function showGrids(grids) {
  viewers.slice(grids.length).forEach((viewer) => viewer.element.remove());
  viewers = grids.map((grid, index) => {
    if (viewers[index]) {
      viewers[index].show(grid);
      return viewers[index];
    }
    const viewer = new Viewer(grid, pointedIn);
    byId("picture").append(viewer.element);
    return viewer;
  });
  if (active && !viewers.includes(active)) active = undefined;
}

/**
 * It returns the grids that are now on the page.
 * @param {Drawing | null} drawing
 * @param {State} state
 */
export function showPicture(drawing, { view, thread }) {
  byId("figure").hidden = !drawing;
  if (!drawing) return [];
  const before = settings;
  settings = { showsBanks: view === "banks", thread };
  drawn = drawing.identity;
  if (drawing.grids) showGrids(drawing.grids);
  if (drawing.grids || before.showsBanks !== settings.showsBanks || before.thread !== thread) {
    for (const viewer of viewers) {
      const { caption, banks } = viewer.grid;
      const ofBanks = `banks of ${caption}, with elements of ${drawing.bits / 8} bytes`;
      viewer.caption = settings.showsBanks && banks.length > 0 ? ofBanks : caption;
    }
    mark();
    tellOfThread(before.thread !== thread);
  }
  return viewers.map((viewer) => viewer.grid);
}

for (const [id, factor] of Object.entries({ "zoom-in": ZOOM_STEP, "zoom-out": 1 / ZOOM_STEP, fit: 0 })) {
  byId(id).addEventListener("click", () => viewers.forEach((viewer) => viewer.zoomBy(factor)));
}
