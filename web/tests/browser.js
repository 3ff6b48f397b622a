// Serves the built page, and opens it in Chromium.

/** @import { Page, BrowserContextOptions } from "playwright-core" */
/** @import { State } from "../page/types.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import serve from "serve-handler";
import { DEFAULTS, linkTo } from "../page/link.js";

const server = createServer((request, response) => serve(request, response, { public: "../target/web" }));
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic"],
  // Scrollbars take room from a picture, as they do for most users.
  ignoreDefaultArgs: ["--hide-scrollbars"],
});
/** The errors of every page, and its requests to any other host. @type {string[]} */
const faults = [];

export async function closePages() {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
}

export async function closeBrowser() {
  await browser.close();
  server.close();
}

/** Waits for the reply to the last change, and for its picture. @param {Page} page */
export async function settled(page) {
  await page.waitForFunction(() => {
    const [status, notes] = ["status", "notes"].map((id) => document.getElementById(id)?.textContent);
    return status ? status.startsWith("Read as") : notes;
  });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/**
 * @param {string} link
 * @param {BrowserContextOptions} options
 */
export async function open(link = "", options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  await page.goto(origin + link);
  await settled(page);
  return page;
}

/**
 * @param {string} text
 * @param {Partial<State>} choices
 */
export const openText = (text, choices = {}) => open(linkTo({ ...DEFAULTS, text, ...choices }));

/**
 * Goes to another link in the same tab, which is quicker than a new one.
 * @param {Page} page
 * @param {string} text
 * @param {Partial<State>} choices
 */
export async function follow(page, text, choices = {}) {
  await page.evaluate(
    async (link) => {
      if (location.hash === link) return;
      location.hash = link;
      await new Promise((done) => addEventListener("hashchange", done, { once: true }));
    },
    linkTo({ ...DEFAULTS, text, ...choices }),
  );
  await settled(page);
}

/** @param {Page} page */
export const values = (page) => page.locator(".value").allTextContents();

/** @param {Page} page */
export const editor = (page) => page.locator(".cm-content");

/** The editor holds only the lines in view, so this suits short texts. @param {Page} page */
export const typed = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");

/** @param {Page} page */
export const captions = (page) => page.locator("figcaption").allTextContents();
