// Work on many tags at once.

import assert from "node:assert/strict";
import { atBothSpeeds, CORE, editorTest, GAME, ITEMS } from "./fixture.js";
import { becomes, PRESS } from "./harness.js";

const withKey = (tab, name, key) => tab.row(name).locator(".name").click({ ...PRESS, modifiers: [key] });

editorTest("several tags move to a parent picked from a tree, as one step", GAME, async ({ tab, project }) => {
  const before = project.contents();
  await tab.select("Item.Sword");
  await withKey(tab, "Status.Burning", "Control");
  await tab.press("Shift+F2");
  await tab.dialog.locator('[data-pick="Stat"] .name').click(PRESS);
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS).tags, ["Stat.Sword"]);
  assert(project.json(CORE).tags.includes("Stat.Burning.Blue"));
  assert.match(project.text("src/main.rs"), /Stat\.Burning/);
  await tab.shows("#several-details", /2 tags.*Stat\.Burning\s+Stat\.Sword/s);
  await tab.press("Control+z");
  await becomes(() => project.contents(), before);
});

editorTest("a range of tags is retyped, dragged to a file and removed", GAME, async ({ tab, page, project }) => {
  await tab.select("Status.Burning.Blue");
  await withKey(tab, "Status.Wet", "Shift");
  await tab.button("Change type…").click(PRESS);
  await tab.dialog.getByLabel("Value type").selectOption("bool");
  await tab.shows(".changes", /"history"/);
  await tab.tick("Convert the values");
  await tab.confirm();
  assert.equal(project.json(CORE).history, undefined);
  const types = { "Status.Burning.Blue": "bool", "Status.Wet": "bool" };
  assert.deepEqual(project.json(CORE).types, { "Stat.Health": "f32", ...types });
  await tab.drag("Status.Wet", page.locator(`[data-file="${ITEMS}"]`));
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS).types, types);
  await tab.press("Delete");
  await tab.shows("dialog h2", "Remove 2 tags");
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS), GAME[ITEMS]);
});

editorTest("a subtree is duplicated with its comments", GAME, async ({ tab, project }) => {
  await tab.select("Status.Burning");
  await tab.press("Control+d");
  await tab.type("Hot");
  await tab.confirm();
  const { tags, comments } = project.json(CORE);
  assert.deepEqual(tags, [...GAME[CORE].tags, "Status.Hot", "Status.Hot.Blue"].sort());
  assert.equal(comments["Status.Hot"], comments["Status.Burning"]);
  assert.equal(await tab.selected(), "Status.Hot");
});

atBothSpeeds("siblings are added in a row, with comment and type", GAME, async ({ tab, project }) => {
  await tab.select("Item.Sword");
  await tab.press("Shift+Enter");
  await tab.type("Axe\tChops.\tWhole\nBow\tFar.\n");
  await tab.press("Escape", "Alt+n");
  await tab.type("Quest\n");
  await tab.saved();
  assert.deepEqual(project.json(ITEMS), {
    registered: true,
    tags: ["Item.Axe", "Item.Bow", "Item.Sword"],
    comments: { "Item.Axe": "Chops.", "Item.Bow": "Far." },
    types: { "Item.Axe": "i32", "Item.Bow": "i32" },
  });
  assert.deepEqual(project.json(CORE).tags, ["Quest", ...GAME[CORE].tags]);
});

editorTest("a pasted list is added, and a bad name in it is named", GAME, async ({ tab, project }) => {
  await tab.select("Item");
  await tab.paste("Axe\tChops.\r\nItem.Bow\t\r\n\r\nLong bow\r\n");
  await tab.shows("#dialog-verdict", /Item\.Long bow/);
  await tab.dialog.getByLabel("Names").fill("Axe\tChops.\nItem.Bow\t\n\nSword");
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS).comments, { "Item.Axe": "Chops." });
  await tab.control("Item", "add");
  await tab.paste('["Club", "Dart"]');
  await tab.confirm();
  assert.deepEqual(project.json(ITEMS).tags, ["Item.Axe", "Item.Bow", "Item.Club", "Item.Dart", "Item.Sword"]);
});
