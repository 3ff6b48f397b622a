// Ties the fields, the address and the calculator together.

/** @import { State } from "./types.js" */
import { currentLink, recover, writeLater, writeNow } from "./address.js";
import { ask } from "./calculator.js";
import { chosenIndices, showControls, wholeNumberIn } from "./controls.js";
import { currentText, markErrors, openText } from "./editor.js";
import { byId, field, make } from "./elements.js";
import { EXAMPLES } from "./examples.js";
import { showNames } from "./help.js";
import { DEFAULTS, linkTo, stateIn } from "./link.js";
import { drawn, showPicture } from "./picture.js";
import { showResults } from "./results.js";

const PAUSE_MS = 120;

let state = DEFAULTS;
let timer = 0;

/** @param {unknown} error */
function showFailure(error) {
  showResults({ results: [], chosen: null }, "", draw);
  showPicture(null, state);
  byId("status").textContent = "";
  byId("notes").textContent = error instanceof Error ? error.message : String(error);
}

/** @param {string} svg */
function download(svg) {
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  make("a", { href, download: "layout.svg" }).click();
  URL.revokeObjectURL(href);
}

async function calculate(wantsSvg = false) {
  const asked = state;
  byId("status").textContent = "Working…";
  const at = asked.at ? asked.at.split(",").map(Number) : [];
  const reply = await ask({ ...asked, bits: 8 * Number(asked.bytes) || null, at, drawn, wantsSvg });
  if (reply.names) showNames(reply.names);
  if (reply.picture?.svg) download(reply.picture.svg);
  // The places in this reply are of an older text, and the next question is on its way.
  if (asked !== state) return;
  showResults(reply, asked.text, draw);
  markErrors(reply.results.filter((result) => result.refused));
  const grids = showPicture(reply.picture, asked);
  if (reply.picture) showControls(reply.picture, grids, asked);
  byId("notes").textContent = reply.notes.join("\n");
  const language = byId("language").querySelector(`[value="${reply.language}"]`)?.textContent;
  byId("status").textContent = `Read as ${language}`;
}

/**
 * @param {Partial<State>} changes
 * @param {number} pause how long to wait for further changes
 */
function change(changes, pause = PAUSE_MS) {
  state = { ...state, ...changes };
  writeLater(() => linkTo(state));
  byId("status").textContent = "Working…";
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    calculate().catch(showFailure);
    writeNow();
  }, pause);
}

/** @param {string} key */
function draw(key) {
  change({ draw: key, at: "" }, 0);
}

/**
 * The keys of results start with a line, so they follow it through each edit.
 * @type {import("./editor.js").Listener}
 */
function edited(movedLine) {
  /** @param {string} key */
  const moved = (key) => {
    const [, line, rest] = /^(\d+)(.*)$/.exec(key) ?? [];
    if (!line) return key;
    const now = movedLine(Number(line));
    return now === null ? "" : now + rest;
  };
  // Half of a surrogate pair would be no text to the calculator.
  change({ text: currentText().toWellFormed(), draw: moved(state.draw), threads: moved(state.threads) });
}

function openLink() {
  clearTimeout(timer);
  try {
    const link = currentLink();
    const opened = link ? stateIn(link) : EXAMPLES["Tile a matrix"];
    openText(opened.text, edited);
    state = { ...opened, text: currentText() };
    for (const name of /** @type {const} */ (["language", "given", "bytes", "view", "thread"])) {
      field(name).value = state[name];
    }
    calculate().catch(showFailure);
  } catch (error) {
    // This also outdates any reply that is on its way.
    state = { ...state };
    showFailure(error);
  }
}

for (const name of ["language", "given", "bytes", "view", "threads"]) {
  field(name).addEventListener("input", () => change({ [name]: field(name).value.toWellFormed() }));
}
field("thread").addEventListener("input", () => change({ thread: wholeNumberIn(field("thread")) }));
byId("at").addEventListener("input", () => change({ at: chosenIndices() }));
byId("save").addEventListener("click", () => {
  clearTimeout(timer);
  writeNow();
  calculate(true).catch(showFailure);
});
byId("examples").append(
  ...Object.entries(EXAMPLES).map(([name, example]) => make("a", { href: linkTo(example), onclick: writeNow }, name)),
);
addEventListener("hashchange", openLink);
openText("", edited);
recover();
openLink();
