// What a preview says, and that all of it can be read.

import assert from "node:assert/strict";
import { CORE, editorTest, GAME } from "./fixture.js";
import { becomes, PRESS } from "./harness.js";

const BOTH = ["Status.Burning", "Status.Wet"];

editorTest(
  "a merge is called a merge, and each remark has its file and line",
  { ...GAME, "a.json": BOTH, "b.json": BOTH, "c.json": BOTH },
  async ({ tab }) => {
    await tab.control("Status.Burning", "rename");
    await tab.type("Wet");
    await tab.tick("Merge");
    await tab.previewed();
    await tab.shows("dialog h2", "Merge Status.Burning into Status.Wet");
    await tab.shows("dialog .primary", "Merge");
    const places = await tab.dialog.locator(".changes .place").allInnerTexts();
    assert.deepEqual(
      places.map((place) => place.replace(/:[23]$/, "")),
      ["a.json", "b.json", "c.json"],
    );
    await tab.confirm();
    await tab.shows(".toast", /Merged Status\.Burning into Status\.Wet/);
  },
);

const ZONES = { [CORE]: { registered: true, tags: Array.from({ length: 1100 }, (_, at) => `Zone.Z${1000 + at}`) } };

editorTest("a long diff starts with old and new lines, and can be read to its end", ZONES, async ({ tab }) => {
  await tab.control("Zone", "rename");
  await tab.paste("Area");
  await tab.previewed();
  assert.deepEqual([await tab.dialog.locator("del").count(), await tab.dialog.locator("ins").count()], [30, 30]);
  const more = tab.dialog.locator(".more button");
  await more.click(PRESS);
  await becomes(() => tab.dialog.locator(".line").count(), 2060);
  // A click so soon, in the same place, would be half of a double click.
  await more.press("Enter", PRESS);
  await becomes(() => more.count(), 0);
  assert.equal(await tab.dialog.locator("del", { hasText: "Zone.Z" }).count(), 1100);
  assert.equal(await tab.dialog.locator("ins", { hasText: "Area.Z" }).count(), 1100);
});

editorTest("a parent that is new is pointed out", GAME, async ({ tab }) => {
  await tab.control("Status.Wet", "move");
  await tab.type("Itme");
  await tab.shows(".changes .note", /Itme is not a tag yet.*new parent; did you mean Item\?/);
  await tab.press("Escape");
  await tab.button("New tag").click(PRESS);
  await tab.type("Itme.Bow");
  await tab.shows("#adder-verdict.warning", /did you mean Item\?/);
});

const LOOT = { ...GAME, "loot.json": Array.from({ length: 30 }, (_, at) => `Item.Gone${at + 1}`) };

editorTest("a problem leads to its own line, and a parent shows its family's uses", LOOT, async ({ tab, page }) => {
  await page.locator("#problem-list").getByText("Item.Gone26", { exact: true }).click(PRESS);
  const fault = page.locator(".fault[aria-current]");
  assert.match(await fault.innerText(), /loot\.json:27:.*Item\.Gone26/s);
  const [box, panel] = [await fault.boundingBox(), await page.locator("#inspector").boundingBox()];
  assert(box.y >= panel.y && box.y + box.height <= panel.y + panel.height, "it is in sight");
  await tab.select("Status");
  await tab.shows("#tag-usages", /tags under it.*src\/main\.rs:4/s);
});
