// The editor, the results, the help and links. With SCREENSHOTS set to a folder, it also saves pictures of the page there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, test } from "node:test";
import { EXAMPLES } from "../page/examples.js";
import { DEFAULTS, linkTo } from "../page/link.js";
import {
  captions,
  closeBrowser,
  closePages,
  editor,
  follow,
  open,
  openText,
  settled,
  typed,
  values,
} from "./browser.js";

afterEach(closePages);
after(closeBrowser);

test("typing gives each statement's value, and the address shares it", async () => {
  const page = await openText("");
  await editor(page).pressSequentially("a = 64 // (1 << 2)\ncute.make_layout((a,) + (3,))");
  await settled(page);
  assert.deepEqual(await values(page), ["a = 16", "(16,3):(1,16)"]);
  assert.equal(await page.textContent("#status"), "Read as Python");
  assert.deepEqual(await values(await open(new URL(page.url()).hash)), await values(page));
});

test("an error points at its place, and later lines still answer", async () => {
  const page = await openText("# 𝔸\nsize(nope)\n8:1");
  assert.match((await values(page))[0], /line 2, column 6: `nope` is unknown/);
  assert.equal((await values(page))[1], "8:1");
  assert.deepEqual([await page.textContent("mark"), await page.textContent(".cm-lintRange-error")], ["n", "nope"]);
  await page.locator(".refused").press("Enter");
  await page.keyboard.type("!");
  assert.equal(await typed(page), "# 𝔸\nsize(!ope)\n8:1");
});

test("an error far down is counted above the list, and comes into view in both places", async () => {
  const page = await openText(`${"1 + 1\n".repeat(200)}size(nope)\n${"2 + 2\n".repeat(100)}`);
  await page.getByRole("button", { name: "1 error, in line 201" }).click();
  await settled(page);
  for (const [inner, outer] of [
    [".cm-lineNumbers .cm-activeLineGutter", "#text"],
    [".refused", "#results"],
  ]) {
    const [own, whole] = [await page.locator(inner).boundingBox(), await page.locator(outer).boundingBox()];
    assert.ok(own && whole && whole.y <= own.y && own.y + own.height <= whole.y + whole.height + 1, inner);
  }
  assert.equal(await page.textContent(".cm-lineNumbers .cm-activeLineGutter"), "201");
});

test("the chosen result outlasts keys, a reload and Back, and is in the link", async () => {
  const page = await openText("(2,2):(1,2)\n(3,3):(1,3)\n(4,4):(1,4)");
  await page.locator("#results button").nth(1).click();
  await editor(page).press("Control+Home");
  await page.keyboard.type("5:1\n\n");
  await settled(page);
  assert.deepEqual(await captions(page), ["(3,3):(1,3)"]);
  assert.deepEqual(await captions(await open(new URL(page.url()).hash)), ["(3,3):(1,3)"]);
  await page.reload();
  await settled(page);
  assert.deepEqual(await captions(page), ["(3,3):(1,3)"]);
  await page.getByRole("link", { name: "Tile a matrix" }).click();
  await page.getByText("tiler = (4,3)").first().waitFor();
  await page.goBack();
  await page.locator("figcaption", { hasText: "(3,3):(1,3)" }).waitFor();

  await editor(page).press("Control+a");
  await page.keyboard.insertText("2:1\n3:1\n4:1\n5:1\n6:1");
  await settled(page);
  assert.deepEqual(await captions(page), ["6:1"]);
});

test("what was typed just before a reload or an example is kept", async () => {
  const page = await openText("1");
  // With the timers stopped, the pause after a key never ends.
  const stopTimers = () => page.evaluate(() => void Object.assign(window, { setTimeout: () => 0 }));
  await stopTimers();
  await editor(page).press("End");
  await page.keyboard.type("23");
  await page.reload();
  await settled(page);
  assert.deepEqual(await values(page), ["123"]);

  await stopTimers();
  await editor(page).press("End");
  await page.keyboard.type("4");
  await page.getByRole("link", { name: "Tile a matrix" }).click();
  await page.goBack();
  await page.locator(".value", { hasText: "1234" }).waitFor();
});

test("the help lists and completes the functions, its samples answer, and errors lead to it", async () => {
  const page = await openText("");
  await editor(page).pressSequentially("zipped_d");
  await page.getByRole("option", { name: "zipped_divide" }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("(8:1, 2)\nsize");
  await page.getByRole("option", { name: "size", exact: true }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("Help", { exact: true }).click();
  await page.fill("#search", "STAGING");
  assert.deepEqual(await page.locator("#help li:visible").allTextContents(), ["staging_layout"]);
  await page.getByRole("button", { name: "staging_layout" }).click();
  assert.equal(await typed(page), "zipped_divide(8:1, 2)\nsize\nstaging_layout");

  const samples = await page.locator("dt").allTextContents();
  await follow(page, samples.join("\n"));
  assert.deepEqual([(await values(page)).length, await page.locator(".refused").count()], [samples.length, 0]);
  await follow(page, "qqqqqq");
  assert.match((await values(page))[0], /^[^-]*see Help[^-]*$/);
});

test("the links of every version open whole", async () => {
  for (const { link, text, shown, caption, firstCell, held } of JSON.parse(
    await readFile("tests/links.json", "utf8"),
  )) {
    const page = await open(link);
    assert.deepEqual([await typed(page), await values(page)], [text, shown]);
    if (caption) assert.deepEqual(await captions(page), [caption]);
    if (held) assert.equal(await page.textContent("#held"), held);
    if (firstCell) {
      await page.locator(".scroller").press("ArrowDown");
      assert.equal(await page.textContent("#cell"), firstCell);
    }
  }
  assert.match((await (await open("#v=99&text=1")).textContent("#notes")) ?? "", /not of version 1/);
  assert.match((await (await open("#v=2&text=1&at=-1")).textContent("#notes")) ?? "", /a value for "at"/);
});

test("markup in a link stays text", async () => {
  const markup = '</textarea></text><img id="planted" src="x"><script>document.title="planted"</script>';
  const page = await openText(`${markup}\nSw<1,0,1> o 4:1`, { given: markup });
  assert.equal(await page.locator("#planted, main script").count(), 0);
  assert.match((await values(page))[0], /<\/textarea>/);
  assert.deepEqual(await captions(page), ["Sw<1,0,1> o 0 o 4:1"]);
});

test("slow input is given up for the next", async () => {
  const page = await openText("");
  // Each line tries a million indices, so all of them would take minutes.
  const text = "same_function(Sw<3,0,3> o 1048576:1, Sw<3,0,3> o (1024,1024):(1,1024))\n".repeat(900);
  await page.evaluate((link) => (location.hash = link), linkTo({ ...DEFAULTS, text }));
  await page.getByText("Working…").waitFor();
  await editor(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText("6 * 7");
  await page.locator(".value", { hasText: /^42$/ }).waitFor();
});

test("a long value is cut, a picture past the limit is refused, and deep text is no crash", async () => {
  const page = await openText("all_values((256,256):(256,1))");
  assert.match((await values(page))[0], /^\[0, 1, 2, .{1990}… and \d+ more characters$/);
  await follow(page, "(1025,1024):(1,1025)");
  assert.match((await page.textContent("#notes")) ?? "", /1025 by 1024 cells are past the limit/);
  await follow(page, `n = ${"size(".repeat(200)}1${")".repeat(200)}`);
  assert.match((await values(page))[0], /^limit/);
});

test("each example draws, and fits a wide and a narrow screen", async () => {
  for (const [width, colorScheme] of /** @type {const} */ ([
    [1280, "light"],
    [360, "dark"],
  ])) {
    const page = await open("#v=1", { viewport: { width, height: 800 }, colorScheme });
    for (const [index, [name, { text }]] of Object.entries(EXAMPLES).entries()) {
      await page.getByRole("link", { name }).click();
      await page.locator(".cm-line", { hasText: text.split("\n")[0] }).waitFor();
      await settled(page);
      await page.locator("canvas").hover({ position: { x: 120, y: 70 } });
      assert.match((await page.textContent("#cell")) ?? "", /^coordinate \(1,/);
      assert.deepEqual([await page.locator(".refused").count(), await page.textContent("#notes")], [0, ""]);
      assert.ok(await page.locator("html").evaluate((own) => own.scrollWidth <= own.clientWidth));
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${index}-${width}.png`, fullPage: true });
    }
  }
});
