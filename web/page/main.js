// Ties the fields, the address and the calculator together.

import { ask } from "./calculator.js";
import { byId, field, make } from "./elements.js";
import { EXAMPLES } from "./examples.js";
import { DEFAULTS, FIELDS, linkTo, stateIn } from "./link.js";
import { showPicture } from "./picture.js";
import { showResults } from "./results.js";

const PAUSE_MS = 120;

/** The result that the user chose to draw. @type {number | null} */
let chosen = null;
let timer = 0;

function state() {
  const current = { ...DEFAULTS };
  // Half of a surrogate pair would be no text to the calculator.
  FIELDS.forEach((name) => (current[name] = field(name).value.toWellFormed()));
  return current;
}

/** @param {unknown} error */
function showFailure(error) {
  byId("results").replaceChildren();
  showPicture(null);
  byId("status").textContent = "";
  byId("notes").textContent = error instanceof Error ? error.message : String(error);
}

async function calculate() {
  const asked = state();
  byId("status").textContent = "Working…";
  const reply = await ask({ ...asked, bytes: Number(asked.bytes), chosen });
  const language = byId("language").querySelector(`[value="${reply.language}"]`)?.textContent;
  showResults(reply, asked.text, (index) => {
    chosen = index;
    calculate().catch(showFailure);
  });
  showPicture(reply.picture);
  byId("notes").textContent = reply.notes.join("\n");
  byId("status").textContent = `Read as ${language}`;
}

function openLink() {
  clearTimeout(timer);
  try {
    const opened = location.hash ? stateIn(location.hash) : EXAMPLES["Tile a matrix"];
    FIELDS.forEach((name) => (field(name).value = opened[name]));
    chosen = null;
    calculate().catch(showFailure);
  } catch (error) {
    showFailure(error);
  }
}

for (const name of FIELDS) {
  field(name).addEventListener("input", () => {
    if (name === "text") chosen = null;
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      history.replaceState(null, "", linkTo(state()));
      calculate().catch(showFailure);
    }, PAUSE_MS);
  });
}
byId("examples").append(
  ...Object.entries(EXAMPLES).map(([name, example]) => make("a", { href: linkTo(example) }, name)),
);
addEventListener("hashchange", openLink);
openLink();
