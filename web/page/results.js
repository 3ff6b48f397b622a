// The list of results. Choosing one draws it, or goes to its place in the text.

/** @import { Line, Reply } from "./types.js" */
import { goTo } from "./editor.js";
import { byId, make } from "./elements.js";

/** So many characters are shown on each side of an error's place. */
const AROUND = 30;

const list = byId("results");
/** @type {Line[]} */
let results = [];
/** What each item of the list shows, so that a key makes only those anew that it changed. @type {string[]} */
let contents = [];
let chosen = -1;
let lastVisited = -1;

/**
 * @param {string[]} lines
 * @param {Line} result
 */
function excerptAt(lines, { line, column }) {
  const letters = [...(lines[line - 1] ?? "")];
  const before = letters.slice(Math.max(column - 1 - AROUND, 0), column - 1);
  return [before.join(""), letters[column - 1] ?? " ", letters.slice(column, column + AROUND).join("")];
}

/**
 * @param {Line} result
 * @param {string[]} excerpt
 * @param {() => void} onclick
 */
function itemOf(result, [before, letter, after], onclick) {
  const value = make("span", { className: "value" }, result.name ? `${result.name} = ${result.text}` : result.text);
  if (result.refused) value.append(make("span", { className: "excerpt" }, before, make("mark", {}, letter), after));
  const title = result.drawable ? "Draw this" : "Go to its place in the text";
  const place = make("span", { className: "place" }, String(result.line));
  return make("li", {}, make("button", { className: result.refused ? "refused" : "", title, onclick }, place, value));
}

/** Scrolls the list, and not the page, to an item. @param {number} index */
function bringIntoView(index) {
  const item = list.children[index];
  if (!item) return;
  const [own, whole] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(own.top - whole.top, Math.max(own.bottom - whole.bottom, 0));
}

/**
 * @param {Pick<Reply, "results" | "chosen">} reply
 * @param {string} text
 * @param {(key: string) => void} draw
 */
export function showResults(reply, text, draw) {
  const lines = text.split("\n");
  const items = [...list.children];
  results = reply.results;
  contents = results.map((result, index) => {
    const excerpt = result.refused ? excerptAt(lines, result) : [];
    const content = JSON.stringify([result, excerpt]);
    if (content === contents[index]) return content;
    const item = itemOf(result, excerpt, () => (result.drawable ? draw(result.key) : goTo(result)));
    if (items[index]) items[index].replaceWith(item);
    else list.append(item);
    return content;
  });
  items.slice(results.length).forEach((item) => item.remove());

  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[reply.chosen ?? -1]?.firstElementChild?.setAttribute("aria-current", "true");
  if (reply.chosen !== chosen) bringIntoView(reply.chosen ?? -1);
  chosen = reply.chosen ?? -1;

  const errors = results.filter((result) => result.refused);
  byId("errors").hidden = errors.length === 0;
  byId("errors").textContent =
    errors.length === 1 ? `1 error, in line ${errors[0].line}` : `${errors.length} errors: go to the next`;
}

byId("errors").addEventListener("click", () => {
  const errors = [...results.keys()].filter((index) => results[index].refused);
  lastVisited = errors.find((index) => index > lastVisited) ?? errors[0];
  bringIntoView(lastVisited);
  goTo(results[lastVisited]);
});
