import assert from "node:assert/strict";
import { CORE, editorTest, GAME, ITEMS } from "./fixture.js";
import { becomes, PRESS } from "./harness.js";

const ALL = [
  "Item",
  "Item.Sword",
  "Stat",
  "Stat.Health",
  "Status",
  "Status.Burning",
  "Status.Burning.Blue",
  "Status.Wet",
];

editorTest("the tree joins all files and shows implied parents as virtual", GAME, async ({ tab, page }) => {
  assert.deepEqual(await tab.rows(), ALL);
  const implied = await page.locator(".row.implied").evaluateAll((rows) => rows.map((row) => row.dataset.name));
  assert.deepEqual(implied, ["Item", "Stat"]);
  assert.match(await tab.row("Stat.Health").innerText(), /Health\s+decimal\s+core\.gptags/);
  await tab.control("Status", "fold");
  assert.deepEqual(await tab.rows(), ALL.slice(0, 5));
  await tab.button("Collapse all").click(PRESS);
  assert.deepEqual(await tab.rows(), ["Item", "Stat", "Status"]);
  await tab.button("Expand all").click(PRESS);
  assert.deepEqual(await tab.rows(), ALL);
  await page.locator(`[data-file="${ITEMS}"] .file-name`).click(PRESS);
  assert.deepEqual(await tab.rows(), ["Item", "Item.Sword"]);
});

editorTest("search narrows the tree as it is typed, and gives the folds back", GAME, async ({ tab, page }) => {
  await tab.button("Collapse all").click(PRESS);
  await tab.press("/");
  await tab.type("bl");
  assert.deepEqual(await tab.rows(), ["Status", "Status.Burning", "Status.Burning.Blue"]);
  await tab.shows(".row mark", "Bl");
  await page.getByRole("searchbox").fill("HEALTH status");
  assert.deepEqual(await tab.rows(), ["Status", "Status.Burning"]);
  await tab.shows("#tree-count", "1 match");
  await page.getByRole("searchbox").fill("(nothing");
  await tab.shows("#empty", /No tag matches/);
  await page.getByRole("searchbox").fill("sword");
  await tab.press("Enter");
  assert.equal(await tab.selected(), "Item.Sword");
  await tab.press("Escape");
  assert.deepEqual(await tab.rows(), ["Item", "Item.Sword", "Stat", "Status"]);
});

editorTest("a tag's details are shown, and it is copied as a macro call", GAME, async ({ tab, page }) => {
  await tab.select("Status.Burning");
  assert.equal(await page.getByLabel("Comment", { exact: true }).inputValue(), "Loses health each turn.");
  await tab.shows("#tag-id", "10135864679755634918");
  await tab.shows("#tag-listings", /tags\/core\.gptags:6/);
  await tab.shows("#tag-usages", /src\/main\.rs:4\s+let _ = tag!\("Status\.Burning"\);/);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await tab.press("Control+c");
  await becomes(clipboard, 'tag!("Status.Burning")');
  await tab.select("Status.Wet");
  await tab.shows("#tag-old-names", /Status\.Soaked/);
  await tab.shows("#tag-usages", /No source or data file/);
  await tab.button("Copy as tag!(..)").click(PRESS);
  await becomes(clipboard, 'tag!("Status.Wet")');
  await tab.select("Stat.Health");
  assert.equal(await page.getByLabel("Value type").inputValue(), "f32");
});

const TROUBLED = {
  ...GAME,
  [ITEMS]: { registered: true, tags: ["Item.Sword", "Status.Wet"] },
  "tags/torn.gptags": "{",
};

editorTest("each problem leads to its tag or its file", TROUBLED, async ({ tab, page }) => {
  await tab.button("Collapse all").click(PRESS);
  await page.getByRole("searchbox").fill("sword");
  const problems = page.locator("#problem-list .entry");
  await problems.filter({ hasText: "Status.Wet" }).click(PRESS);
  assert.equal(await tab.selected(), "Status.Wet");
  await problems.filter({ hasText: "torn.gptags" }).click(PRESS);
  await tab.shows("#file-details", /tags\/torn\.gptags:1:/);
  await tab.press("F8");
  assert.equal(await tab.selected(), "Status.Wet");
});

editorTest(
  "a duplicate is highlighted, also from a closed parent, and resolved",
  TROUBLED,
  async ({ tab, page, project }) => {
    assert.equal(await page.locator(".row.duplicate").getAttribute("data-name"), "Status.Wet");
    await tab.control("Status", "fold");
    assert.match(await tab.row("Status").innerText(), /1 duplicate inside/);
    await tab.control("Status", "fold");
    await tab.select("Status.Wet");
    await page.locator("#tag-listings li", { hasText: CORE }).getByText("Keep only this").click(PRESS);
    await becomes(() => page.locator(".row.duplicate").count(), 0);
    assert.deepEqual(project.json(ITEMS).tags, ["Item.Sword"]);
    assert.deepEqual(project.json(CORE), GAME[CORE]);
  },
);

editorTest(
  "a misspelt tag in source is a problem once the window is back in focus",
  GAME,
  async ({ tab, page, project }) => {
    await tab.select("Status.Wet");
    await tab.shows("#tag-usages", /No source or data file/);
    project.write("src/main.rs", 'const A: Tag = tag!("Status.Wet");\nconst B: Tag = tag!("Status.Wett");\n');
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await tab.shows("#tag-usages", /src\/main\.rs:1/);
    await page.locator("#problem-list").getByRole("button", { name: "Status.Wett" }).click(PRESS);
    await tab.shows("#file-details", /src\/main\.rs:2:\d+\s+const B.*Unknown tag Status\.Wett/s);
  },
);

editorTest("the theme follows the system until it is switched, and is remembered", GAME, async ({ tab, page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = "rgb(255, 255, 255)";
  assert.equal(await background(), light);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await background(), "rgb(23, 24, 29)");
  await tab.button("Switch between light and dark").click(PRESS);
  await page.reload();
  await becomes(background, light);
});

const MARKUP = "<img src=x class=injected>";
const MARKED_UP = {
  [`tags/${MARKUP}.gptags`]: { registered: true, tags: ["Safe"], comments: { Safe: MARKUP } },
  "tags/bad.gptags": { registered: true, tags: [MARKUP] },
  "src/main.rs": `const A: Tag = tag!("Safe"); // ${MARKUP}\n`,
};

editorTest("names, comments, paths and source lines are shown as text", MARKED_UP, async ({ tab, page }) => {
  await tab.select("Safe");
  for (const part of [".row .comment", "#files", "#problem-list", "#tag-listings", "#tag-usages"]) {
    await tab.shows(part, new RegExp(MARKUP));
  }
  await tab.press("F2");
  await tab.type("Sound");
  await tab.shows(".changes", new RegExp(`tag!\\("Sound"\\); // ${MARKUP}`));
  assert.equal(await page.locator(".injected").count(), 0);
});

const LARGE = { [CORE]: { registered: true, tags: Array.from({ length: 5000 }, (_, at) => `Zone.Z${1000 + at}`) } };

editorTest("only the rows in sight are drawn, and the selected one", LARGE, async ({ tab, page }) => {
  assert.deepEqual(await tab.rows(), ["Zone"]);
  await tab.select("Zone");
  await tab.press("ArrowRight", "End");
  assert.equal(await tab.selected(), "Zone.Z5999");
  assert.equal(await tab.row("Zone.Z5999").getAttribute("aria-posinset"), "5000");
  await page.locator("#scroller").evaluate((scroller) => (scroller.scrollTop = 2500 * 28));
  await tab.row("Zone.Z3500").waitFor();
  const rows = await tab.rows();
  assert(rows.length < 50, `${rows.length} rows are drawn`);
  assert.deepEqual(rows, [...rows].sort());
  assert.equal(await tab.selected(), "Zone.Z5999");
  await page.setViewportSize({ width: 480, height: 800 });
  const { height } = await page.locator("#scroller").boundingBox();
  assert(height < 800, "in a narrow window too, the tree scrolls by itself");
});
