// Draws docs/editor.png from an invented game: `npm run screenshot`.

import path from "node:path";
import { launchBrowser, Project, REPOSITORY, startServer, Tab } from "./harness.js";

const under = (parent, leaves) => leaves.split(" ").map((leaf) => `${parent}.${leaf}`);

const EMBERFALL = {
  "tags/abilities.gptags": {
    registered: true,
    tags: [
      "Ability",
      ...under("Ability.Melee", "Cleave Parry Riposte"),
      ...under("Ability.Spell", "Blink Fireball Frostbind"),
      "Status.Stunned",
    ],
    comments: { Ability: "Anything a character can choose to do." },
  },
  "tags/combat.gptags": {
    registered: true,
    tags: [
      "Damage",
      ...under("Damage", "Fire Frost Physical"),
      ...under("Stat", "Armour Health Level"),
      "Status",
      ...under("Status", "Frozen OnFire OnFire.Hellfire OnFire.Smouldering Stunned"),
    ],
    comments: {
      "Damage.Fire": "Sets flammable targets alight.",
      "Stat.Armour": "Taken off each physical hit.",
      "Stat.Health": "The character falls at zero.",
      "Status.Frozen": "Cannot move; the next hit shatters.",
      "Status.OnFire": "Loses health each turn, until doused by water or frost.",
      "Status.OnFire.Hellfire": "Water does not put it out.",
    },
    types: { "Stat.Armour": "i32", "Stat.Health": "f32", "Status.OnFire": "i32" },
    redirects: { "Status.Burning": "Status.OnFire" },
  },
  "tags/world.gptags": {
    registered: true,
    tags: [...under("World.Biome", "Ashlands Glacier Marsh"), ...under("World.Faction", "Cinders Wardens")],
  },
  "dlc/tides.gptags": {
    registered: false,
    tags: ["Status.Soaked", "World.Biome.Reef"],
    comments: { "Status.Soaked": "For the expansion." },
  },
  "src/combat.rs": `use gptags::{TagCollection, query, tag};

pub fn ignite(target: &mut TagCollection) {
    target.add(tag!("Status.OnFire"));
}

pub fn should_flee(me: &TagCollection) -> bool {
    query!("Status.OnFire and Stat.Health < 20")
        .matches(me)
}
`,
  "assets/spells.ron": `(\n    name: "Fireball",\n    inflicts: ["Status.OnFire"],\n)\n`,
};

const project = new Project(EMBERFALL, "emberfall");
const server = await startServer(project);
const browser = await launchBrowser();
try {
  const options = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5, colorScheme: "dark" };
  const tab = await Tab.open(await browser.newContext(options), server.url, []);
  for (const name of ["Ability.Melee", "Ability.Spell", "World.Biome", "World.Faction"])
    await tab.control(name, "fold");
  await tab.select("Status.OnFire");
  await tab.shows("#tag-usages", /combat\.rs/);
  await tab.row("Damage.Fire").hover();
  // The temporary folder's path means nothing to a reader.
  await tab.page.locator("#project-root").evaluate((element) => element.replaceChildren());
  await tab.page.screenshot({ path: path.join(REPOSITORY, "docs/editor.png") });
} finally {
  await browser.close();
  await server.stop();
  project.remove();
}
