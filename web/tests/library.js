// The library's values, one call at a time. That is another way through it than the one that fills a picture.

/** @import { Reply } from "../page/types.js" */
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

/** Fewer than the results that a reply holds. */
const AT_ONCE = 400;

const { instance } = await WebAssembly.instantiate(await readFile("../target/web/calculator.wasm"));
const calculator = /** @type {import("../page/types.js").Calculator} */ (/** @type {unknown} */ (instance.exports));

/** @param {number} length */
function buffer(length) {
  const start = calculator.buffer_of(length);
  return new Uint8Array(calculator.memory.buffer, start, length);
}

/**
 * The value of each of the `expressions`, after `text`.
 * @param {string} text
 * @param {string[]} expressions
 */
export function evaluate(text, expressions) {
  const all = [];
  let drawn = "";
  for (let first = 0; first < expressions.length; first += AT_ONCE) {
    const some = expressions.slice(first, first + AT_ONCE);
    const choices = { language: "", given: "", draw: "", view: "", threads: "", at: [], drawn, wantsSvg: false };
    const question = new TextEncoder().encode(JSON.stringify({ ...choices, text: [text, ...some].join("\n") }));
    buffer(question.length).set(question);
    /** @type {Reply} */
    const { results, picture } = JSON.parse(new TextDecoder().decode(buffer(calculator.answer())));
    drawn = picture?.identity ?? "";
    assert.equal(results.find((result) => result.refused)?.text, undefined);
    all.push(...results.slice(-some.length).map((result) => result.text));
  }
  return all;
}
