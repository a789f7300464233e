// An invented game, for pictures and for the tour.

const under = (parent, leaves) => leaves.split(" ").map((leaf) => `${parent}.${leaf}`);

export const EMBERFALL = {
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
      ...under("Stat", "Armour Faction Health Level Mana"),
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
    types: { "Stat.Armour": "i32", "Stat.Faction": "tag:World.Faction", "Stat.Health": "f32", "Stat.Mana": "i32" },
    scopes: ["caster", "target"],
    meta: { "Status.OnFire": { icon: "flame.png" } },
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
