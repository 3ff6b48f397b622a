// The page's state as the part of its address after `#`. Users keep links, so every version must stay readable.

/** @import { State } from "./types.js" */

const VERSION = "1";

/** @type {State} */
export const DEFAULTS = { text: "", language: "", given: "", bytes: "2", view: "values" };

/** @type {Partial<Record<keyof State, string[]>>} */
const CHOICES = {
  language: ["", "notation", "cpp", "python", "rust"],
  bytes: ["1", "2", "4", "8", "16"],
  view: ["values", "banks"],
};

export const FIELDS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS));

/** @param {State} state */
export function linkTo(state) {
  const changed = FIELDS.filter((field) => state[field] !== DEFAULTS[field]).map((field) => [field, state[field]]);
  return `#${new URLSearchParams([["v", VERSION], ...changed])}`;
}

/**
 * Throws if the link is not one that this page can open whole.
 * @param {string} hash
 * @returns {State}
 */
export function stateIn(hash) {
  const [fields, state] = [new URLSearchParams(hash.slice(1)), { ...DEFAULTS }];
  if (fields.get("v") !== VERSION) {
    throw new Error(`This link is not of version ${VERSION}, which is what this page reads.`);
  }
  for (const field of FIELDS) {
    state[field] = fields.get(field) ?? DEFAULTS[field];
    if (CHOICES[field]?.includes(state[field]) === false) {
      throw new Error(`This link has a value for "${field}" that the page does not know.`);
    }
  }
  return state;
}
