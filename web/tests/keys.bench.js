// How long the page's main thread works for one key: from the key to the end of the picture that follows from it.

import { loadavg } from "node:os";
import { closeBrowser, closePages, editor, open, settled } from "./browser.js";
import { DEFAULTS, linkTo } from "../page/link.js";

const KEYS = 40;
/** Longer than the editor waits before it completes. */
const REST_MS = 200;

const TILE = "Sw<3,3,3> o (128,128):(1,128";
const CASES = [
  { name: "128 by 128, a key that leaves the picture", text: `${TILE})\nn = 1`, back: 0 },
  { name: "128 by 128, a key that changes it", text: `${TILE})`, back: 1 },
  { name: "128 by 128, changed, all cells in view", text: `${TILE})`, back: 1, fits: true },
  { name: "128 by 128, changed, after 400 results", text: `${"size((4,8):(1,4))\n".repeat(400)}${TILE})`, back: 1 },
  { name: "1024 by 1024, changed, all cells in view", text: "(1024,1024):(1,1024)", back: 1, fits: true },
];

console.log(`Milliseconds for each of ${KEYS} keys. Elapsed time includes waiting for a busy processor.`);
for (const { name, text, back, fits } of CASES) {
  const page = await open(linkTo({ ...DEFAULTS, text }), { viewport: { width: 1280, height: 1000 } });
  if (fits) await page.click("#fit");
  await editor(page).press("Control+End");
  if (back) await page.keyboard.press("ArrowLeft");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const clocks = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return ["ThreadTime", "TaskDuration"].map(
      (clock) => 1000 * (metrics.find((own) => own.name === clock)?.value ?? NaN),
    );
  };

  /** @type {number[][]} */
  const times = [];
  for (let key = 0; key < KEYS; key++) {
    const before = await clocks();
    await page.keyboard.press(key % 2 ? "Backspace" : "0");
    // Polling the page would add to its work, so most of the wait is outside it.
    await new Promise((done) => setTimeout(done, REST_MS));
    await settled(page);
    times.push((await clocks()).map((after, clock) => after - before[clock]));
  }
  const [used, elapsed] = [0, 1].map((clock) => {
    const sorted = times.map((own) => own[clock]).sort((a, b) => a - b);
    return `median ${sorted[KEYS / 2].toFixed(0)}, most ${sorted[KEYS - 1].toFixed(0)}`;
  });
  console.log(`${name}: processor ${used}; elapsed ${elapsed}`);
  await closePages();
}
console.log(`The machine's load: ${loadavg()[0].toFixed(1)}`);
await closeBrowser();
