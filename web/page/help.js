// The lists of functions and atoms. Choosing a name puts it into the text.

/** @import { Names } from "./types.js" */
import { insert, offerCompletions } from "./editor.js";
import { byId, field, make } from "./elements.js";

/** @param {Names} names */
export function showNames(names) {
  if (byId("functions").hasChildNodes()) return;
  for (const list of /** @type {const} */ (["functions", "atoms"])) {
    const items = names[list].map((name) => make("li", {}, make("button", { onclick: () => insert(name) }, name)));
    byId(list).replaceChildren(...items);
  }
  offerCompletions(names.all);
}

field("search").addEventListener("input", () => {
  const wanted = field("search").value.trim().toLowerCase();
  for (const item of byId("help").querySelectorAll("li")) {
    item.hidden = !item.textContent.toLowerCase().includes(wanted);
  }
});
