/** @import { Question, Reply } from "./types.js" */

/** @type {Worker | undefined} */
let worker;
let isBusy = false;

/**
 * Gives up any earlier question that has no reply yet. Its promise then never settles.
 * @param {Question} question
 * @returns {Promise<Reply>}
 */
export function ask(question) {
  if (isBusy || !worker) {
    worker?.terminate();
    worker = new Worker("worker.js");
  }
  const own = worker;
  isBusy = true;
  own.postMessage(question);
  return new Promise((resolve, reject) => {
    own.onmessage = ({ data }) => {
      isBusy = false;
      resolve(data);
    };
    // It stays busy, so the next question gets a new worker.
    own.onerror = ({ message }) => reject(new Error(`The calculator stopped: ${message}`));
  });
}
