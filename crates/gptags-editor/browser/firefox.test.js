// The main flows in Firefox. Playwright drives only a build of its own, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { CORE, GAME, ITEMS } from "./fixture.js";
import { becomes, eventually, findBrowser, PRESS, Project, startServer, TYPING } from "./harness.js";

/** As much of `Tab` as these flows need. */
function tabOf(page) {
  const find = (selector) => eventually(async () => (await page.$(selector)) ?? assert.fail(`no ${selector}`));
  const click = async (selector) => (await find(selector)).click(PRESS);
  const row = (name) => `.row[data-name="${name}"] .name`;
  return {
    find,
    click,
    select: (name) => click(row(name)),
    type: (text) => page.keyboard.type(text, TYPING),
    shows: (selector, expected) => becomes(() => page.$eval(selector, (element) => element.innerText), expected),
    async press(...chords) {
      for (const keys of chords.map((chord) => chord.split("+"))) {
        const key = keys.pop();
        for (const modifier of keys) await page.keyboard.down(modifier);
        await page.keyboard.press(key, PRESS);
        for (const modifier of keys) await page.keyboard.up(modifier);
      }
    },
    async drag(name, target) {
      await page.hover(row(name));
      await page.mouse.down();
      const { x, y } = await (await find(target)).clickablePoint();
      await page.mouse.move(x, y, { steps: 4 });
      await page.mouse.up();
    },
    async confirm() {
      await find('form:has(.primary[aria-disabled="false"]) .changes[aria-busy="false"]');
      await click("dialog .primary");
      await find("body:not(:has(dialog)) #saving[hidden]");
    },
  };
}

test("in Firefox, tags are added, described, renamed, moved, fixed and tried, and all is undone", async (t) => {
  const project = new Project({ ...GAME, "loot.json": ["Item.Swrod"] });
  t.after(() => project.remove());
  const server = await startServer(project);
  t.after(server.stop);
  const executablePath = findBrowser("FIREFOX", "firefox", "firefox-esr");
  const defaultViewport = { width: 1280, height: 800 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport, timeout: 120_000 });
  t.after(() => browser.close());
  const [page, faults, before] = [await browser.newPage(), [], project.contents()];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(server.url);
  const tab = tabOf(page);

  await tab.click("#problem-list .fix");
  await tab.click("[role=menuitem]");
  await tab.confirm();
  assert.deepEqual(project.json("loot.json"), ["Item.Sword"]);

  await tab.select("Item.Sword");
  await tab.press("Shift+Enter");
  await tab.type("Axe");
  await tab.press("Enter", "Escape", "Enter");
  await tab.type("Chops.");
  await tab.select("Status.Burning");
  await tab.press("F2");
  await tab.type("Hot");
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS).comments, { "Item.Axe": "Chops." });
  assert.match(project.text("src/main.rs"), /Status\.Hot/);

  await tab.press("Shift+ArrowDown", "Shift+ArrowDown");
  await tab.drag("Status.Wet", '.row[data-name="Stat"]');
  await tab.confirm();
  assert.deepEqual(project.json(CORE).tags, ["Stat.Health", "Stat.Hot", "Stat.Hot.Blue", "Stat.Wet", "Status"]);

  await tab.press("Alt+r");
  await tab.type("Stat.He");
  await tab.find("#completions [role=option]");
  await tab.press("Tab");
  await tab.type(" > 2");
  await tab.click('[aria-label="Value of Stat.Health"]');
  await tab.type("2.5");
  await tab.shows("#outcome", /^True.*Stat\.Health = 2\.5/s);

  await page.reload();
  await tab.shows("#several-details", /Stat\.Wet/);
  await tab.select("Stat");
  await tab.press(...Array(5).fill("Control+z"));
  await becomes(() => project.contents(), before);
  assert.deepEqual(faults, []);
});
