// The list of results. Choosing one draws it, or goes to its place in the text.

/** @import { Line, Reply } from "./types.js" */
import { byId, field, make } from "./elements.js";

/** So many characters are shown on each side of an error's place. */
const AROUND = 30;

/**
 * The calculator counts characters, and a text field counts units of UTF-16.
 * @param {string[]} lines
 * @param {Line} result
 */
function splitAtPlace(lines, { line, column }) {
  const letters = [...(lines[line - 1] ?? "")];
  return [letters.slice(0, column - 1).join(""), letters[column - 1] ?? " ", letters.slice(column).join("")];
}

/**
 * @param {string[]} lines
 * @param {Line} result
 */
function goTo(lines, result) {
  const [before, letter] = splitAtPlace(lines, result);
  const start = [...lines.slice(0, result.line - 1), before].join("\n").length;
  field("text").setSelectionRange(start, start + letter.length);
  field("text").focus();
}

/**
 * @param {Reply} reply
 * @param {string} text
 * @param {(index: number) => void} draw
 */
export function showResults(reply, text, draw) {
  const [list, lines] = [byId("results"), text.split("\n")];
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  const buttons = reply.results.map((result, index) => {
    const value = make("span", { className: "value" }, result.name ? `${result.name} = ${result.text}` : result.text);
    if (result.refused) {
      const [before, letter, after] = splitAtPlace(lines, result);
      const excerpt = [before.slice(-AROUND), make("mark", {}, letter), after.slice(0, AROUND)];
      value.append(make("span", { className: "excerpt" }, ...excerpt));
    }
    const properties = {
      className: result.refused ? "refused" : "",
      title: result.drawable ? "Draw this" : "Go to its place in the text",
      ariaCurrent: String(index === reply.chosen),
      onclick: () => (result.drawable ? draw(index) : goTo(lines, result)),
    };
    return make("button", properties, make("span", { className: "place" }, String(result.line)), value);
  });
  list.replaceChildren(...buttons.map((button) => make("li", {}, button)));
  buttons[focused]?.focus();
}
