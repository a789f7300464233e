//! Each line that ends in a comment is to give exactly one diagnostic.

use gptags::{Tag, TagCollection, TagQuery, action, collection, formula, key, query, scope, tag};

const IN_A_CONST: Tag = tag!("Effects.Debuff.Posion"); // a slip of letters
static IN_A_STATIC: TagQuery = query!("Effects.Buff and not Effects.Debuf"); // a name in a query

macro_rules! forward {
    ($name:literal) => {
        tag!($name)
    };
}

fn names(held: &TagCollection, name: &str) {
    held.contains(tag!("effects.buff.speed")); // the wrong case
    tag!("Effects.Buff.Poison").name(); // the right leaf under another parent
    let _ = tag!("Weather.Rain"); // nothing near
    let _ = tag!("Idea.Flight"); // in a draft
    let _ = tag!("Effects Buff"); // an illegal character
    let _ = tag!("Effects..Buff"); // an empty segment
    let _ = tag!(""); // an empty name
    let _ = tag!(); // no name
    let _ = tag!(name); // a variable
    let _ = tag!(Effects.Buff); // no quotes
    let _ = tag!("Effects", "Stat"); // two names
    let _ = forward!("Effects.Bff"); // through another macro
    let _ = (name, tag!("Status.Burning.Blue")); // an old name
}

fn patterns(tag: Tag) -> u8 {
    match tag {
        tag!("Effects.Bufff") => 1, // in a pattern
        tag!("Status.Burning") => 2, // an old name in a pattern
        IN_A_CONST => 3,
        _ => 4,
    }
}

fn keys(held: &mut TagCollection) {
    held.set(key!("Stat.Helth"), 1.5); // an unknown key
    held.get(key!(5)); // no string
    held.set(key!("Stat.Hp"), 1.5); // an old name
}

fn queries(held: &TagCollection, text: &str) {
    query!("Effects.Buff and").matches(held); // cut short
    let _ = query!("Effects.Buff && Effects.Debuff"); // C's operators
    let _ = query!("Effects.Buff AND Effects.Debuff"); // capitals
    let _ = query!("(Effects.Buff or Effects.Debuff"); // an open parenthesis
    let _ = query!("Stat.Health = 5"); // an assignment
    let _ = query!("Stat.Health is Effects.Buff"); // `is` on a number
    let _ = query!("Player.Class > 3"); // an order of tags
    let _ = query!("Player.Alive == 2"); // a number for a bool
    let _ = query!("any(Effects.Buff)"); // an unknown function
    let _ = query!("Effects.Buff\n  or Idea.Flight\n  or Stat"); // a draft's tag, on a second line
    let _ = query!(text); // a variable
    let _ = (text, query!("Status.Burning or not Status.Burning")); // an old name, twice
}

fn formulas_and_actions() {
    let _ = formula!("Stat.Health * 2 > 1"); // a condition for a number
    let _ = formula!("flor(Stat.Health)"); // a slip in a function
    let _ = formula!("taregt:Stat.Health"); // a slip in a scope
    let _ = scope!("taregt"); // the same, alone
    let _ = action!("Stat.Health -= 1 add Effects"); // no semicolon
    let _ = action!("target:Player.Boon = Effects.Debuff"); // a tag outside the family
    let _ = action!("remove target:Status.Burning"); // an old name
}

fn collections() {
    let _ = collection! { "Stat.Helth": 1.0 }; // an unknown name
    let _ = collection! { "Stat.Health": true }; // a value of another type
    let _ = collection! { "Stat.Health": "Effects" }; // a name for a number
    let _ = collection! { "Player.Boon": "Effects.Debuff" }; // a tag outside the family
    let _ = collection! { "Player.Boon": tag!("Stat") }; // the same, by a macro
    let _ = collection! { "Player.Class" }; // no value for a tag
    let _ = collection! { "Effects", "Effects": 2 }; // one name twice
    let _ = collection! { Effects }; // no quotes
}

gptags::tag_enum! { enum Leaf = "Stat.Health" } // no children
gptags::tag_enum! { enum Slip = "Efects" } // an unknown name
gptags::tag_enum! { struct Shape = "Effects" } // no enum

mod missing {
    gptags::vocabulary!("nowhere.gptags"); // no such file
    pub const USES: (gptags::Tag, gptags::TagQuery) = (tag!("A"), query!("A"));
    pub fn uses(held: &gptags::TagCollection) -> bool {
        vocabulary().is_empty() && matches!(USES.0, tag!("A") | tag!("B")) && held.get::<bool>(key!("A"))
    }
}

mod draft {
    gptags::vocabulary!("tags/ideas.gptags"); // a draft
}

mod faulty {
    gptags::vocabulary!("library/faulty.gptags"); // two faults
}

mod absolute {
    gptags::vocabulary!("/climb.gptags"); // an absolute path
}

mod unquoted {
    gptags::vocabulary!(climb); // no string
}

mod library {
    gptags::vocabulary!("library/climb.gptags");
    pub const SLIP: gptags::Tag = tag!("Climb.Hangin"); // a slip in a library
    pub const FOREIGN: gptags::Tag = tag!("Effects.Buff"); // the game's tag in a library
}

fn main() {}
