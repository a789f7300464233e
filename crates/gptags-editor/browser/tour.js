// Opens each panel, menu and dialog of the editor in turn, and changes no file.

import { EMBERFALL } from "./emberfall.js";

const COMBAT = "tags/combat.gptags";

export const TOURED = {
  ...EMBERFALL,
  "assets/loot.json": ["Damage.Fier", "Status.Burning", "Status.Soaked"],
  "gptags.lock": "Stat.Level\nStatus.Frozen\n",
};

/** Gives the project a commit, and changes since. */
export function prepareTour(project) {
  project.commit();
  const combat = project.json(COMBAT);
  combat.tags.push("Damage.Poison");
  combat.comments["Damage.Frost"] = "Slows.";
  project.write(COMBAT, combat);
}

/** Calls `look` with the name of each stop, once that is on show. */
export async function tour(tab, look) {
  const { page } = tab;
  const find = async (name) => {
    await page.getByRole("searchbox").fill(name);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
  };
  const act = async (name, item) => {
    await find(name);
    await page.keyboard.press("Shift+F10");
    await page.getByRole("menuitem", { name: item }).click();
  };
  const lookAndLeave = async (stop) => {
    await look(stop);
    await page.keyboard.press("Escape");
  };
  const lookAtPreview = async (stop, text) => {
    await page.keyboard.insertText(text);
    await tab.previewed();
    await lookAndLeave(stop);
  };

  await find("Status.OnFire");
  await tab.shows("#tag-usages", /combat\.rs/);
  await page.locator("#problem-list li", { hasText: "Fier" }).locator(".fix").click();
  await page.getByRole("menu").waitFor();
  await lookAndLeave("problems");
  await page.locator("#problem-list .entry", { hasText: "Fier" }).click();
  await look("file");

  await find("Stat.Faction");
  await tab.button("Changes").click();
  await tab.shows("#change-list", /Damage\.Poison/);
  await tab.shows("#tag-usages", /No source/);
  await page.locator("#tag-usages").scrollIntoViewIfNeeded();
  await look("changes");

  await tab.button("Try a rule").click();
  await page.getByLabel("Kind of rule").selectOption("action");
  await page.locator("#rule").fill("require Stat.Mana >= 20; Stat.Mana -= 20; target:Stat.Health -= Stat.Level * 1.5");
  for (const [tag, value] of Object.entries({ "Stat.Mana": "50", "Stat.Level": "4", "target:Stat.Health": "100" })) {
    await page.getByLabel(`Value of ${tag}`).fill(value);
  }
  await tab.shows("#outcome", /94\.0/);
  await look("rule");
  await page.locator("#rule").press("Control+End");
  await page.keyboard.insertText("; remove Status.");
  await page.getByRole("option", { name: "Status.Frozen" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await lookAndLeave("completion");
  await tab.button("Try a rule").click();

  await act("Status", "Add child");
  await page.keyboard.insertText("Burning");
  await tab.button("Use the name again…").waitFor();
  await lookAndLeave("add");

  await find("Damage.Fire");
  for (const key of ["Shift+ArrowDown", "Shift+ArrowDown", "Shift+F10"]) await page.keyboard.press(key);
  await look("several");
  await page.getByRole("menuitem", { name: "Move to parent" }).click();
  await lookAtPreview("move", "Ability.Spell");
  await act("Status.OnFire", "Rename");
  await lookAtPreview("rename", "Ablaze");
  await act("Stat.Faction", "Change type");
  await lookAtPreview("retype", "World.Biome");
  await act("Status.Frozen", "Split");
  await lookAtPreview("split", "Solid");
  await act("Stat.Level", "Remove");
  await tab.shows("#dialog-verdict", /shipped/);
  await lookAndLeave("remove");
  await tab.button("Add metadata").click();
  await lookAtPreview("metadata", "icon");
  await find("Status");
  await tab.paste("Chilled\tSlower.\nSinged");
  await tab.previewed();
  await lookAndLeave("paste");
  await tab.button("Keyboard shortcuts").click();
  await lookAndLeave("keys");
}
