//! Vocabularies of any size, for benchmarks and checks. The same size always gives the same tags.
//!
//! They have the shape of real games' tag lists: the median depth is 4 and the greatest 11, most tags are leaves, a few
//! parents are very wide, most parents are only implied, and some segments are awkward as Rust identifiers.

use fastrand::Rng;
use std::collections::BTreeSet;

/// Of every thousand tags below the roots, how many are 2, 3, ... 11 segments long.
const TAGS_PER_THOUSAND_BY_DEPTH: [usize; 10] = [60, 240, 340, 200, 90, 40, 16, 8, 4, 2];

const WORDS: &[&str] = &[
    "Acid", "Alert", "Anvil", "Archer", "Aura", "Bandit", "Banner", "Bleed", "Bow", "Bridge", "Cast", "Cave", "Chest",
    "Climb", "Cloak", "Crouch", "Curse", "Desert", "Dodge", "Dragon", "Emote", "Escort", "Fishing", "Forest", "Guard",
    "Harvest", "Helmet", "Hunger", "Lantern", "Mana", "Market", "Mount", "Music", "Parry", "Portal", "Potion", "Rain",
    "Rune", "Scroll", "Siege", "Spawn", "Spell", "Stamina", "Stealth", "Storm", "Swim", "Talent", "Throw", "Tower",
    "Tutorial", "Vendor", "Village", "Ward", "Widget", "Winter", "Zone",
];

/// Numbers, Rust's keywords and prelude names, and pairs that differ only by case or by an underscore.
const AWKWARD_SEGMENTS: &[&str] = &[
    "0", "7", "07", "3D", "_", "Self", "Super", "Crate", "Type", "Fn", "Static", "Use", "Box", "Some", "None", "Tag",
    "Xp", "XP", "PickUp", "Pick_Up",
];

/// The names of exactly `count` tags, parents included, sorted.
pub fn all_names(count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(1);
    let mut words = WORDS.to_vec();
    rng.shuffle(&mut words);
    let root_count = (8 + count / 200).min(40).min(count);
    let mut level: Vec<String> = words[..root_count].iter().map(|word| word.to_string()).collect();
    let mut names: BTreeSet<String> = level.iter().cloned().collect();

    // Each level is made of children of the one above it.
    let mut per_thousand_so_far = 0;
    for per_thousand in TAGS_PER_THOUSAND_BY_DEPTH {
        per_thousand_so_far += per_thousand;
        let wanted = root_count + (count - root_count) * per_thousand_so_far / 1000;
        let mut children = Vec::new();
        while names.len() < wanted {
            let child = format!("{}.{}", pick_parent(&level, &mut rng), segment(&mut rng));
            if names.insert(child.clone()) {
                children.push(child);
            }
        }
        // A tiny vocabulary has no tags to spare for some levels.
        if !children.is_empty() {
            level = children;
        }
    }
    names.into_iter().collect()
}

/// The names that a file of `count` tags lists: every leaf, and about three parents in ten.
pub fn listed_names(count: usize) -> Vec<String> {
    let names = all_names(count);
    let parents: BTreeSet<&str> = names.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
    let mut rng = Rng::with_seed(2);
    names.iter().filter(|name| !parents.contains(name.as_str()) || rng.u32(..10) < 3).cloned().collect()
}

/// The text of a registered `.gptags` file that lists these names, which must be legal.
pub fn file_of(names: &[String]) -> String {
    let lines: Vec<String> = names.iter().map(|name| format!("    \"{name}\"")).collect();
    format!("{{\n  \"registered\": true,\n  \"tags\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
}

/// The text of a `.gptags` file with exactly `count` tags, parents included.
pub fn file(count: usize) -> String {
    file_of(&listed_names(count))
}

/// Only the first two fifths of a level have children, and the first few have far more than the rest.
fn pick_parent<'a>(level: &'a [String], rng: &mut Rng) -> &'a str {
    let skewed = rng.f64() * rng.f64();
    &level[(skewed * skewed * 0.4 * level.len() as f64) as usize]
}

fn segment(rng: &mut Rng) -> String {
    let [first, second] = [(); 2].map(|()| WORDS[rng.usize(..WORDS.len())]);
    match rng.u32(..100) {
        0..3 => AWKWARD_SEGMENTS[rng.usize(..AWKWARD_SEGMENTS.len())].to_owned(),
        3..45 => first.to_owned(),
        45..85 => format!("{first}{second}"),
        _ => format!("{first}{second}_{:02}", rng.u32(..100)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_names_imply_exactly_the_count() {
        for count in (0..40).chain([2_000]) {
            let listed = listed_names(count);
            let parents = listed.iter().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]));
            let implied: BTreeSet<&str> = parents.chain(listed.iter().map(String::as_str)).collect();
            assert_eq!(implied.len(), count);
        }
    }

    #[test]
    fn the_shape_is_that_of_real_lists() {
        let names = all_names(2_000);
        let mut depths: Vec<usize> = names.iter().map(|name| name.split('.').count()).collect();
        depths.sort_unstable();
        assert_eq!((depths[1_000], depths[1_999]), (4, 11));

        let parents: Vec<&str> = names.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
        let distinct = BTreeSet::from_iter(&parents);
        let widest = distinct.iter().map(|&parent| parents.iter().filter(|&other| other == parent).count()).max();
        assert!(distinct.len() < 500 && widest > Some(100));
    }
}
