// Times the editor on a large vocabulary: `npm run benchmark`, or `npm run benchmark -- FILE.gptags` for one's own.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { launchBrowser, Project, startServer, TYPING } from "./harness.js";

const TAGS = 66_000;
const RUNS = 5;
const ADDS = 8;
const FILE = "tags/all.gptags";
const WORDS = "Aim Armour Boss Burn Cue Dash Door Fire Frost Gear Heal Loot Melee Quest Shield Skill Stun Trap".split(
  " ",
);

/** A seeded random tree with 30 roots, of median depth 4 or so, with a comment on every tenth tag. */
function vocabulary() {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const word = () => WORDS[below(WORDS.length)];
  const names = new Set(Array.from({ length: 30 }, (_, at) => `${word()}${at}`));
  const tags = [...names];
  while (tags.length < TAGS) {
    const name = `${tags[below(1 + below(Math.ceil(tags.length / 8) + 29))]}.${word()}${word()}`;
    if (names.size < names.add(name).size) tags.push(name);
  }
  const comments = tags.filter((_, at) => at % 10 === 0).map((name) => [name, `Set by ${word()}, read by ${word()}.`]);
  return { registered: true, tags: tags.sort(), comments: Object.fromEntries(comments) };
}

/** Runs in the page: milliseconds from each action until the frame that shows it has been drawn. */
async function interact() {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const timed = async (act) => {
    await frame();
    const start = performance.now();
    act();
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  const [scroller, search] = ["scroller", "search"].map((id) => document.getElementById(id));
  const expand = [await timed(() => document.getElementById("expand-all").click())];

  const scroll = async (pixels) => {
    const gaps = [];
    for (let last = await frame(); gaps.length < 120;) {
      scroller.scrollTop += pixels;
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  };
  const wheel = await scroll(120);
  const jump = await scroll(scroller.scrollHeight / 130);

  const keys = [];
  for (const query of ["frostgear", "boss loot"]) {
    for (let length = 1; length <= query.length; length++) {
      search.value = query.slice(0, length);
      keys.push(await timed(() => search.dispatchEvent(new Event("input"))));
    }
  }
  return {
    "expand all": expand,
    "frame, scrolling 120 px a frame": wheel,
    "frame, dragging the scroll bar": jump,
    "key in the search field": keys,
  };
}

/** Runs in the page: milliseconds from the next key until the frame that shows an element has been drawn. */
function timeEnter(selector) {
  const milliseconds = new Promise((resolve) => {
    const wait = (start) =>
      requestAnimationFrame(() =>
        document.querySelector(selector) ? setTimeout(() => resolve(performance.now() - start)) : wait(start),
      );
    addEventListener("keydown", (event) => wait(event.timeStamp), { once: true, capture: true });
  });
  return { milliseconds };
}

async function run(browser, content) {
  const project = new Project({ [FILE]: content });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const start = performance.now();
  const server = await startServer(project, { profile: "release" });
  try {
    const drawn = (selector) => page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    await page.goto(server.url, { waitUntil: "commit" });
    await drawn(".row");
    const open = performance.now() - start;
    const times = await page.evaluate(interact);
    const totals = await page.locator("#totals").innerText();

    await page.locator("#search").fill("");
    await page.locator("#new-tag").click();
    const adds = [];
    for (let nth = 0; nth < ADDS; nth++) {
      await page.keyboard.type(`Aaa${nth}`, TYPING);
      const timing = await page.evaluateHandle(timeEnter, `.row[data-name="Aaa${nth}"]`);
      await page.keyboard.press("Enter");
      adds.push(await timing.evaluate(({ milliseconds }) => milliseconds));
      assert(project.text(FILE).includes(`"Aaa${nth}"`));
    }
    return [totals, { "start to first rows": [open], ...times, "add a tag": adds }];
  } finally {
    await page.close();
    await server.stop();
    project.remove();
  }
}

const content = process.argv[2] ? fs.readFileSync(process.argv[2], "utf8") : vocabulary();
const browser = await launchBrowser();
const runs = [];
try {
  while (runs.length < RUNS) runs.push(await run(browser, content));
} finally {
  await browser.close();
}
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, load ${os.loadavg()[0].toFixed(1)}`;
console.log(`${runs[0][0]}, ${RUNS} runs, Chromium ${browser.version()}, ${machine}`);
const rows = Object.keys(runs[0][1]).map((what) => {
  const sorted = runs.flatMap(([, times]) => times[what]).sort((a, b) => a - b);
  const at = (share) => Math.round(sorted[Math.ceil(sorted.length * share) - 1]);
  return [what, { "median ms": at(0.5), "95% ms": at(0.95), "worst ms": at(1) }];
});
console.table(Object.fromEntries(rows));
