// The page's state as the part of its address after `#`. Users keep links, so every version must stay readable.

/** @import { State } from "./types.js" */

const VERSION = "2";

/** @type {State} */
export const DEFAULTS = {
  text: "",
  language: "",
  given: "",
  bytes: "",
  view: "values",
  draw: "",
  threads: "",
  at: "",
  thread: "",
};

/** What the fields that a link leaves out are, in each version. */
const LEFT_OUT = new Map([
  ["1", { ...DEFAULTS, bytes: "2" }],
  [VERSION, DEFAULTS],
]);

/** @type {Partial<Record<keyof State, RegExp>>} */
const FORMS = {
  language: /^(|notation|cpp|python|rust)$/,
  bytes: /^(|0\.5|1|2|4|8|16)$/,
  view: /^(values|banks)$/,
  draw: /^(|\d+(\.\d+)?)$/,
  threads: /^(|none|\d+(\.\d+)?(:\w+)?)$/,
  at: /^(|\d{1,15}(,\d{1,15})*)$/,
  thread: /^\d*$/,
};

const FIELDS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS));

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
  const fields = new URLSearchParams(hash.slice(1));
  const leftOut = LEFT_OUT.get(fields.get("v") ?? "");
  if (!leftOut) throw new Error(`This link is not of version 1 to ${VERSION}, which is what this page reads.`);
  const state = { ...leftOut };
  for (const field of FIELDS) {
    state[field] = fields.get(field) ?? leftOut[field];
    if (FORMS[field]?.test(state[field]) === false) {
      throw new Error(`This link has a value for "${field}" that the page does not know.`);
    }
  }
  return state;
}
