// The fixes that a problem offers.

import assert from "node:assert/strict";
import { CONFLICTED, CORE, editorTest, GAME, ITEMS } from "./fixture.js";

async function fix(tab, problem, title) {
  await tab.fix(problem, title);
  await tab.confirm();
}

const DRAFT = "tags/dlc.gptags";
const MISNAMED = {
  ...GAME,
  [DRAFT]: { registered: false, tags: ["Item.Harpoon"] },
  "loot.json": ["Item.Swrod", "Item.Lantern", "Status.Soaked", "Item.Harpoon"],
};

editorTest("a name in data is corrected, created, renewed or registered", MISNAMED, async ({ tab, project }) => {
  for (const [problem, title] of [
    ["Item.Swrod", "Use Item.Sword"],
    ["Item.Lantern", "Create Item.Lantern"],
    ["Status.Soaked", "Write the new name"],
    ["Item.Harpoon", `Register ${DRAFT}`],
  ]) {
    await fix(tab, problem, title);
    // The rows move up once the data has been searched again.
    await tab.page.locator("#problem-list li", { hasText: problem }).waitFor({ state: "detached" });
  }
  await tab.shows("#problem-counts", "None");
  assert.deepEqual(project.json("loot.json"), ["Item.Sword", "Item.Lantern", "Status.Wet", "Item.Harpoon"]);
  assert.deepEqual([project.json(ITEMS).tags, project.json(DRAFT).registered], [["Item.Lantern", "Item.Sword"], true]);
});

const DOUBLED = { ...GAME, [ITEMS]: { registered: true, tags: ["Ice", "ICE", "Stat.Health", "Status", "Status.Wet"] } };

editorTest("all duplicates between two files go in one step, and twins merge", DOUBLED, async ({ tab, project }) => {
  await fix(tab, "Status.Wet", `Keep all 3 duplicates in ${CORE}`);
  assert.deepEqual([project.json(ITEMS).tags, project.json(CORE)], [["Ice", "ICE"], GAME[CORE]]);
  await fix(tab, "only by case", /Merge ICE into Ice/);
  assert.deepEqual(project.json(ITEMS), { registered: true, tags: ["Ice"], redirects: { ICE: "Ice" } });
  await tab.shows("#problem-counts", "None");
});

editorTest(
  "a git conflict warns of the names in it, and both its sides are kept",
  { ...GAME, [ITEMS]: CONFLICTED },
  async ({ tab, project }) => {
    await tab.press("Alt+n");
    await tab.type("Item.Bow");
    await tab.shows("#adder-verdict.warning", /items\.gptags has an error, and seems to list Item\.Bow/);
    await tab.press("Escape");
    await fix(tab, ITEMS, "Keep both sides");
    assert.deepEqual(project.json(ITEMS).tags, ["Item.Axe", "Item.Bow", "Item.Sword"]);
    await tab.shows("#problem-counts", "None");
  },
);
