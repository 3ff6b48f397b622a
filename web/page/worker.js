// Runs the calculator, away from the thread that takes the keys.

/** @typedef {{ memory: WebAssembly.Memory, buffer_of(length: number): number, answer(): number }} Calculator */

// Not every file server gives the type that `instantiateStreaming` wants.
const loading = fetch("calculator.wasm").then(async (file) => WebAssembly.instantiate(await file.arrayBuffer()));

addEventListener("message", async ({ data: question }) => {
  try {
    const calculator = /** @type {Calculator} */ ((await loading).instance.exports);
    /** @param {number} length */
    const buffer = (length) => {
      // This may grow the memory, so it comes first.
      const start = calculator.buffer_of(length);
      return new Uint8Array(calculator.memory.buffer, start, length);
    };
    const bytes = new TextEncoder().encode(JSON.stringify(question));
    buffer(bytes.length).set(bytes);
    postMessage(JSON.parse(new TextDecoder().decode(buffer(calculator.answer()))));
  } catch (error) {
    reportError(error);
  }
});
