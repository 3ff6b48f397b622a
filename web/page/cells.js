// What one cell of a grid holds. A cell is its column-major index.

/** @import { Grid, Look } from "./types.js" */

const MOST_NAMED_THREADS = 4;

/** @param {Grid} grid */
const hasValues = (grid) => grid.offsets.length > 0 || grid.labels.length > 0;

/**
 * The first team that holds a cell, or -1.
 * @param {Grid} grid
 * @param {number} cell
 */
export const firstTeam = ({ starts, holders }, cell) => (starts[cell] < starts[cell + 1] ? holders[starts[cell]] : -1);

/**
 * @param {Grid} grid
 * @param {number} cell
 * @param {number} team
 */
export function isHeldBy({ starts, holders }, cell, team) {
  for (let hold = starts[cell]; hold < starts[cell + 1]; hold++) {
    if (holders[hold] === team) return true;
  }
  return false;
}

/**
 * The number whose remainder chooses a cell's colour. With `NaN` the cell is white.
 * @param {Grid} grid
 * @param {number} cell
 * @param {Look} look
 */
export function colourNumber(grid, cell, { showsBanks }) {
  // Four neighbouring banks hold one vector of 16 bytes.
  if (grid.offsets.length > 0) return showsBanks ? grid.banks[cell] >> 2 : grid.offsets[cell];
  const team = firstTeam(grid, cell);
  return team < 0 ? NaN : grid.teams[team][0];
}

/**
 * The lines that are written in a cell.
 * @param {Grid} grid
 * @param {number} cell
 * @param {Look} look
 */
export function linesIn(grid, cell, { showsBanks }) {
  if (grid.labels.length > 0) return [grid.labels[cell]];
  if (grid.offsets.length > 0) return [String(showsBanks ? grid.banks[cell] : grid.offsets[cell])];
  const teams = [...new Set(grid.holders.subarray(grid.starts[cell], grid.starts[cell + 1]))];
  if (teams.length === 0) return [];
  const others = teams.reduce((count, team) => count + grid.teams[team].length, -1);
  return [`T${grid.teams[teams[0]][0]}${others > 0 ? `+${others}` : ""}`, `V${grid.values[grid.starts[cell]]}`];
}

/**
 * How many characters the longest line of a cell may have.
 * @param {Grid} grid
 */
export function longestLine(grid) {
  let [least, most] = [0, 0];
  if (hasValues(grid)) {
    for (let cell = 0; cell < grid.offsets.length; cell++) {
      least = Math.min(least, grid.offsets[cell]);
      most = Math.max(most, grid.offsets[cell]);
    }
    const longestOffset = Math.max(String(least).length, String(most).length);
    return grid.labels.reduce((length, label) => Math.max(length, label.length), longestOffset);
  }
  let mostHolds = 0;
  for (let cell = 0; cell + 1 < grid.starts.length; cell++) {
    mostHolds = Math.max(mostHolds, grid.starts[cell + 1] - grid.starts[cell]);
  }
  for (let hold = 0; hold < grid.values.length; hold++) most = Math.max(most, grid.values[hold]);
  const sharers = mostHolds * grid.teams.reduce((size, team) => Math.max(size, team.length), 0);
  return Math.max(`T${grid.teams.at(-1)?.[0]}${sharers > 1 ? `+${sharers - 1}` : ""}`.length, `V${most}`.length);
}

/**
 * @param {Grid} grid
 * @param {number} cell
 */
function describeOwners({ starts, holders, values, teams }, cell) {
  const named = [];
  let count = 0;
  for (let hold = starts[cell]; hold < starts[cell + 1]; hold++) {
    const team = teams[holders[hold]];
    count += team.length;
    named.push(...team.slice(0, MOST_NAMED_THREADS).map((thread) => ({ thread, value: values[hold] })));
  }
  const first = named.sort((a, b) => a.thread - b.thread).slice(0, MOST_NAMED_THREADS);
  const parts = first.map(({ thread, value }) => `thread ${thread}, value ${value}`);
  return count > first.length ? [...parts, `${count - first.length} more`] : parts;
}

/**
 * @param {Grid} grid
 * @param {number} cell
 */
export function describe(grid, cell) {
  const coordinate = [cell % grid.rows, Math.floor(cell / grid.rows), ...grid.further.map(([index]) => index)];
  const parts = [`coordinate (${coordinate})`];
  if (grid.offsets.length > 0) parts.push(`offset ${grid.offsets[cell]}`, `bank ${grid.banks[cell]}`);
  if (grid.labels.length > 0) parts.push(`maps to ${grid.labels[cell]}`);
  if (!hasValues(grid)) {
    const planesBefore = grid.further.reduceRight((before, [index, size]) => before * size + index, 0);
    parts.push(`index ${cell + planesBefore * grid.rows * grid.cols}`);
  }
  return [...parts, ...describeOwners(grid, cell)].join(" · ");
}
