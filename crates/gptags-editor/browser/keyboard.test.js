import assert from "node:assert/strict";
import { editorTest, GAME, ITEMS } from "./fixture.js";
import { becomes, PRESS } from "./harness.js";

async function tabToTree({ page }) {
  for (let stops = 0; (await page.locator("#tree:focus").count()) === 0; stops++) {
    assert(stops < 30, "Tab never reaches the tree");
    await page.keyboard.press("Tab");
  }
}

editorTest("the tree follows the ARIA tree pattern", GAME, async ({ tab, page }) => {
  await tab.button("Collapse all").click(PRESS);
  await tabToTree(tab);
  assert.equal(await tab.selected(), "Item");
  const walk = [
    ["ArrowUp", "Item"],
    ["End", "Status"],
    ["ArrowRight", "Status"],
    ["ArrowRight", "Status.Burning"],
    ["ArrowDown", "Status.Wet"],
    ["ArrowRight", "Status.Wet"],
    ["ArrowLeft", "Status"],
    ["ArrowLeft", "Status"],
    ["ArrowDown", "Status"],
    ["Home", "Item"],
    ["s", "Stat"],
    ["s", "Status"],
    ["*", "Status"],
    ["PageUp", "Item"],
    ["PageDown", "Status.Wet"],
    ["ArrowUp", "Status.Burning"],
  ];
  for (const [step, [key, expected]] of walk.entries()) {
    await tab.press(key);
    assert.equal(await tab.selected(), expected, `step ${step}, ${key}`);
  }
  assert.equal((await tab.rows()).length, 7, "* opened the three roots and nothing deeper");
  const item = page
    .getByRole("tree")
    .getByRole("treeitem", { name: "Burning", level: 2, expanded: false, selected: true });
  assert.deepEqual([await item.getAttribute("aria-posinset"), await item.getAttribute("aria-setsize")], ["1", "2"]);
  assert.equal(await tab.row("Status.Wet").getAttribute("aria-expanded"), null);
});

editorTest("a tag is added, described, renamed and removed with keys alone", GAME, async ({ tab, page, project }) => {
  const inTree = () => page.locator("#tree:focus").waitFor();
  const agree = async () => {
    await tab.previewed();
    await tab.press("Enter");
    await inTree();
    await tab.saved();
  };
  await tabToTree(tab);
  await tab.press("+");
  await tab.type("Axe");
  await tab.press("Enter", "Escape", "Enter");
  await tab.type("Chops.");
  await tab.press("Enter");
  await becomes(() => project.json(ITEMS).comments, { "Item.Axe": "Chops." });

  await tab.press("Shift+F10", "ArrowDown", "ArrowDown", "Enter");
  await tab.type("Hatchet");
  await agree();
  await tab.press("Shift+F2");
  await tab.type("Tool");
  await agree();
  assert.deepEqual(project.json(ITEMS).comments, { "Tool.Hatchet": "Chops." });
  await tab.press("Delete");
  await agree();
  assert.deepEqual(project.json(ITEMS).tags, ["Item.Sword"]);

  await tab.press("?");
  await tab.shows("dialog h2", "Keyboard shortcuts");
  await tab.press("Escape");
  await inTree();
});
