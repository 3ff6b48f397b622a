// Runs the calculator, away from the thread that takes the keys.

/** @import { Calculator, Reply } from "./types.js" */

// Not every file server gives the type that `instantiateStreaming` wants.
const loading = fetch("calculator.wasm").then(async (file) => WebAssembly.instantiate(await file.arrayBuffer()));
let isFirst = true;

/**
 * Turns the long lists into typed arrays, which reach the page with no copy. It returns their buffers.
 * @param {Reply} reply
 */
function pack(reply) {
  return (reply.picture?.grids ?? []).flatMap((grid) => {
    grid.offsets = new Float64Array(grid.offsets);
    grid.banks = new Uint8Array(grid.banks);
    grid.starts = new Uint32Array(grid.starts);
    grid.holders = new Uint32Array(grid.holders);
    grid.values = new Uint32Array(grid.values);
    return [grid.offsets, grid.banks, grid.starts, grid.holders, grid.values].map((list) => list.buffer);
  });
}

addEventListener("message", async ({ data: question }) => {
  try {
    const calculator = /** @type {Calculator} */ (/** @type {unknown} */ ((await loading).instance.exports));
    /** @param {number} length */
    const buffer = (length) => {
      // This may grow the memory, so it comes first.
      const start = calculator.buffer_of(length);
      return new Uint8Array(calculator.memory.buffer, start, length);
    };
    /** @param {number} length */
    const read = (length) => JSON.parse(new TextDecoder().decode(buffer(length)));
    const bytes = new TextEncoder().encode(JSON.stringify(question));
    buffer(bytes.length).set(bytes);
    const reply = read(calculator.answer());
    if (isFirst) reply.names = read(calculator.names());
    isFirst = false;
    postMessage(reply, { transfer: pack(reply) });
  } catch (error) {
    reportError(error);
  }
});
