// The fields above the picture. Each is there only for a picture to which it applies.

/** @import { Drawing, Grid, State } from "./types.js" */
import { byId, field, make } from "./elements.js";

/** The whole number in a field, as a link holds it. @param {HTMLInputElement} input */
export function wholeNumberIn({ valueAsNumber }) {
  return Number.isNaN(valueAsNumber) ? "" : String(Math.min(Math.max(Math.floor(valueAsNumber), 0), 10 ** 15 - 1));
}

/** The indices of the further modes, as a link holds them. */
export const chosenIndices = () =>
  [...byId("at").querySelectorAll("input")].map((input) => wholeNumberIn(input) || "0").join();

/** @param {Grid["further"]} further */
function showModes(further) {
  const labels = byId("at").children;
  while (labels.length > further.length) labels[further.length].remove();
  further.forEach(([index, size], place) => {
    if (!labels[place]) {
      const input = make("input", { type: "number", min: "0" });
      byId("at").append(make("label", {}, `Mode ${place + 2} at `, input, make("span", {})));
    }
    const [input, count] = /** @type {[HTMLInputElement, HTMLElement]} */ ([...labels[place].children]);
    // A field that was emptied is about to get another number.
    if (input.value || input !== document.activeElement) input.value = String(index);
    input.max = String(size - 1);
    count.textContent = ` (0 to ${size - 1})`;
  });
}

/**
 * @param {Drawing} drawing
 * @param {string} chosen
 */
function showOffers({ offers, threads }, chosen) {
  const found = chosen === "" && offers.find((offer) => offer.key === threads);
  const options = [
    { key: "", label: found ? `As in the text: ${found.label}` : "As in the text" },
    { key: "none", label: "None" },
    ...offers,
  ];
  byId("threads").replaceChildren(...options.map(({ key, label }) => make("option", { value: key }, label)));
  field("threads").value = chosen && (threads ?? "none");
}

/**
 * @param {Drawing} drawing
 * @param {Grid[]} grids
 * @param {State} state
 */
export function showControls(drawing, grids, state) {
  const hasBanks = grids[0].banks.length > 0;
  const applies = {
    view: hasBanks,
    bytes: hasBanks,
    threads: drawing.offers.length > 0,
    thread: grids[0].teams.length > 0,
  };
  for (const [id, isShown] of Object.entries(applies)) {
    /** @type {HTMLElement} */ (byId(id).parentElement).hidden = !isShown;
  }
  byId("bytes-in-text").textContent = drawing.bitsInText ? `${drawing.bitsInText / 8}, from the text` : "2, assumed";
  showOffers(drawing, state.threads);
  showModes(grids[0].further);
}
