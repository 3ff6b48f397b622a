// Drives the built page in Chromium. With SCREENSHOTS set to a folder, it also saves pictures of the page there.

/** @import { Page, BrowserContextOptions } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import serve from "serve-handler";
import { EXAMPLES } from "../page/examples.js";
import { DEFAULTS, linkTo } from "../page/link.js";

const server = createServer((request, response) => serve(request, response, { public: "../target/web" }));
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic"],
});
/** The errors of every page, and its requests to any other host. @type {string[]} */
const faults = [];

after(async () => {
  await browser.close();
  server.close();
  assert.deepEqual(faults, []);
});

/** @param {Page} page */
const settled = (page) =>
  page.locator("#status", { hasText: "Read as" }).or(page.locator("#notes:not(:empty)")).first().waitFor();

/** @param {Page} page */
const values = (page) => page.locator(".value").allTextContents();

/**
 * @param {string} link
 * @param {BrowserContextOptions} options
 */
async function open(link = "", options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  await page.goto(origin + link);
  await settled(page);
  return page;
}

/** @param {string} text */
const openText = (text) => open(linkTo({ ...DEFAULTS, text }));

test("typing gives each statement's value, and the address shares it", async () => {
  const page = await openText("");
  await page.locator("#text").pressSequentially("a = 64 // (1 << 2)\ncute.make_layout((a,) + (3,))");
  await page.getByText("(16,3):(1,16)").first().waitFor();
  assert.deepEqual(await values(page), ["a = 16", "(16,3):(1,16)"]);
  assert.equal(await page.textContent("#status"), "Read as Python");
  assert.deepEqual(await values(await open(new URL(page.url()).hash)), await values(page));
});

test("an error points at its place, and later lines still answer", async () => {
  const page = await openText("# 𝔸\nsize(nope)\n8:1");
  assert.match((await values(page))[0], /line 2, column 6: `nope` is unknown/);
  assert.equal((await values(page))[1], "8:1");
  assert.equal(await page.textContent("mark"), "n");
  await page.locator(".refused").press("Enter");
  await page.keyboard.type("!");
  assert.equal(await page.inputValue("#text"), "# 𝔸\nsize(!ope)\n8:1");
});

test("a cell tells its thread and bank, by pointer and by keyboard", async () => {
  const page = await openText("layout_c(SM80_16x8x16_F32F16F16F32_TN)\n(16,8):(8,1)");
  // By the PTX ISA, lane 5 has columns 2 and 3 of rows 1 and 9.
  await page
    .locator("rect[stroke]")
    .nth(9 * 8 + 3)
    .hover();
  assert.equal(await page.textContent("#cell"), "coordinate (9,3) · offset 75 · bank 5 · thread 5, value 3");
  assert.deepEqual(await page.locator(".same-thread + text").allTextContents(), ["10", "11", "74", "75"]);
  await page.locator("#picture").press("ArrowUp");
  assert.match((await page.textContent("#cell")) ?? "", /^coordinate \(8,3\) .* thread 1, value 3$/);

  await page.locator("#results button").first().press("Enter");
  await page.locator("#picture").getByText("T31").first().waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.match(await readFile(await download.path(), "utf8"), /^<svg .*>T31<.*<\/svg>\n$/s);
});

test("the links of every version open whole", async () => {
  for (const { link, text, shown, caption } of JSON.parse(await readFile("tests/links.json", "utf8"))) {
    const page = await open(link);
    assert.deepEqual([await page.inputValue("#text"), await values(page)], [text, shown]);
    if (caption) assert.equal(await page.locator("#picture text").first().textContent(), caption);
  }
  assert.match((await (await open("#v=99&text=1")).textContent("#notes")) ?? "", /not of version 1/);
});

test("markup in a link stays text", async () => {
  const markup = '</textarea></text><img id="planted" src="x"><script>document.title="planted"</script>';
  const page = await open(linkTo({ ...DEFAULTS, text: `${markup}\nSw<1,0,1> o 4:1`, given: markup }));
  assert.equal(await page.locator("#planted, img, main script").count(), 0);
  assert.match((await values(page))[0], /<\/textarea>/);
  assert.equal(await page.locator("#picture text").first().textContent(), "Sw<1,0,1> o 0 o 4:1");
});

test("slow input is given up for the next", async () => {
  const page = await openText("");
  // Each line tries a million indices, so all of them would take minutes.
  await page.fill("#text", "same_function(Sw<3,0,3> o 1048576:1, Sw<3,0,3> o (1024,1024):(1,1024))\n".repeat(900));
  await page.getByText("Working…").waitFor();
  await page.fill("#text", "6 * 7");
  await page.getByText("42", { exact: true }).waitFor();
});

test("a picture past the limit is refused, and deep text is no crash", async () => {
  assert.match((await (await openText("(128,128):(1,128)")).textContent("#notes")) ?? "", /16384 cells/);
  assert.match((await values(await openText(`n = ${"size(".repeat(200)}1${")".repeat(200)}`)))[0], /^limit/);
});

test("each example draws, and fits a wide and a narrow screen", async () => {
  for (const [index, name] of Object.keys(EXAMPLES).entries()) {
    for (const [width, colorScheme] of /** @type {const} */ ([
      [1280, "light"],
      [360, "dark"],
    ])) {
      const page = await open("#v=1", { viewport: { width, height: 800 }, colorScheme });
      await page.getByRole("link", { name }).press("Enter");
      await page.locator("rect[stroke]").nth(18).hover();
      assert.deepEqual([await page.locator(".refused").count(), await page.textContent("#notes")], [0, ""]);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${index}-${width}.png`, fullPage: true });
    }
  }
});
