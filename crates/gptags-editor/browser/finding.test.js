// Ways to find a tag and its uses, and to keep one's place.

import assert from "node:assert/strict";
import fs from "node:fs";
import { CORE, editorTest, GAME } from "./fixture.js";
import { becomes, PRESS } from "./harness.js";

editorTest("the search takes an old name, an id or a macro call", GAME, async ({ tab }) => {
  await tab.press("/");
  await tab.type("soaked");
  assert.deepEqual(await tab.rows(), ["Status", "Status.Wet"]);
  assert.match(await tab.row("Status.Wet").innerText(), /was Status\.Soaked/);
  const id = 10135864679755634918n;
  for (const [text, tag] of [
    [String(id), "Status.Burning"],
    ['let a = gptags::tag!("Item.Sword");', "Item.Sword"],
    [`0x${id.toString(16)}`, "Status.Burning"],
    ['tag!("Status.Soaked")', "Status.Wet"],
  ]) {
    await tab.press("Control+f");
    await tab.paste(text);
    await tab.press("Enter");
    await becomes(() => tab.selected(), tag);
  }
});

editorTest("the filters show the unused and the typed tags", GAME, async ({ tab, page, project }) => {
  project.write("loot.json", ["Item.Sword", "Stat.Health"]);
  await page.getByLabel("Show only").selectOption("unused");
  await becomes(() => tab.rows(), ["Status", "Status.Burning", "Status.Burning.Blue", "Status.Wet"]);
  await tab.shows("#tree-count", "2 tags");
  // The parents are only there to show where the matches stand.
  await tab.select("Status.Wet");
  await tab.press("Control+a", "Delete");
  await tab.confirm();
  assert.deepEqual(project.json(CORE).tags, ["Stat.Health", "Status", "Status.Burning"]);
  await page.getByLabel("Show only").selectOption("typed");
  await becomes(() => tab.rows(), ["Stat", "Stat.Health"]);
});

editorTest(
  "a use of a family opens in the user's text editor",
  { ...GAME, "../my editor": '#!/bin/sh\necho "$@" > "$0.log"\n' },
  async ({ tab, project }) => {
    await tab.select("Status");
    await tab.button("src/main.rs:4").click(PRESS);
    await becomes(() => project.text("../my editor.log"), `--line 4 ${project.path("src/main.rs")}\n`);
    fs.rmSync(project.path("../my editor"));
    await tab.button("src/main.rs:4").click(PRESS);
    await tab.shows(".toast.error", /Cannot start.*GPTAGS_EDITOR/);
  },
  {
    prepare: (project) => fs.chmodSync(project.path("../my editor"), 0o755),
    env: (project) => ({ GPTAGS_EDITOR: `"${project.path("../my editor")}" --line {line} {file}` }),
  },
);

editorTest("the selection and the folds outlast a reload and a rename", GAME, async ({ tab, page, project }) => {
  await tab.control("Item", "fold");
  await tab.control("Status.Burning", "fold");
  await tab.select("Status.Wet");
  await page.reload();
  const rows = (root) => ["Item", "Stat", "Stat.Health", root, `${root}.Burning`, `${root}.Wet`];
  await becomes(() => tab.rows(), rows("Status"));
  assert.equal(await tab.selected(), "Status.Wet");

  const renamed = JSON.parse(project.text(CORE).replaceAll('"Status', '"Way'));
  project.write(CORE, { ...renamed, redirects: { Status: "Way" } });
  await becomes(() => tab.rows(), rows("Way"));
  assert.equal(await tab.selected(), "Way.Wet");

  await tab.control("Way", "rename");
  await tab.type("Zone");
  await tab.confirm();
  assert.deepEqual(await tab.rows(), rows("Zone"));
  await tab.press("Control+z");
  await becomes(() => tab.rows(), rows("Way"));
});
