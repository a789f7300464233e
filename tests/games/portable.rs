//! Every macro and the conformance vectors, for other compilers and platforms. See `.ci/conformance-game.sh`.

#[expect(dead_code, reason = "the vectors are compiled in, since the web has no files")]
mod runner;

use gptags::{Scopes, TagCollection, TagQuery, action, collection, formula, key, query, registry, scope, tag, tags};
use gptags_net::NetTable;

mod library {
    gptags::vocabulary!("library/library.gptags");

    #[expect(deprecated, reason = "an old name")]
    pub fn check() {
        let mut held = gptags::TagCollection::new();
        held.set(key!("Climb.Grip"), 0.25);
        assert!(query!("Scale.Grip < 0.5").matches(&held));
        assert!(held.tags().all(|held| matches!(held, tag!("Scale.Grip"))));
    }
}

/// Its macros are never called, which must give no warning.
mod unused {
    gptags::vocabulary!("library/library.gptags");
}

static CHILLED: TagQuery = query!("Dmg and Dmg.Ice > 1.5 and not Quest");

gptags::tag_enum! { enum Week = "Week" }

/// Rules give the same bits on every platform.
fn check_rules() {
    let (mut own, source) = (collection! { "Dmg.Ice": 100, "Ai.Slow" }, collection! { "Dmg.Aim": 3 });
    let scopes = Scopes::new(&own).with(scope!("source"), &source);
    assert_eq!(formula!("Dmg.Ice / source:Dmg.Aim + 0.1").eval_in(&scopes).to_bits(), 0x4040_b777_7777_7777);
    drop(scopes);
    action!("require Ai; Dmg.Ice *= 1.15; remove Ai").apply(&mut own).unwrap();
    assert_eq!(own, collection! { "Dmg.Ice": 115 });
    assert!(Week::ALL.iter().map(|&week| gptags::Tag::from(week)).eq(tag!("Week").children()));
}

/// Replication gives the same bytes on every platform.
fn check_replication() {
    let table = NetTable::from_bytes(&NetTable::new().to_bytes().unwrap()).unwrap();
    let state = collection! { "Dmg.Ice": 5_000_000_000, "Ai.Slow" };
    let bytes = table.encode_state(&state);
    assert_eq!(bytes, [156, 142, 65, 0, 249, 2, 149, 38]);
    let mut received = TagCollection::new();
    table.apply(&bytes, &mut received).unwrap();
    assert_eq!(received, state);
}

/// A fight with chance, roots and timers gives the same checksum on every platform.
fn check_fight() {
    let combat: serde_json::Value = serde_json::from_str(include_str!("combat.effects.json")).unwrap();
    let stats = "Health MaxHealth Power Armor Shield Stamina Speed Haste BurnChance Charges".split(' ');
    let floats = Vec::from_iter(stats.map(|stat| format!("Stat.{stat}")).chain(["Data.Damage".to_owned()]));
    let mut tags = vec!["State.Dead", "State.Burning", "State.Stunned", "Cooldown.Dash"];
    tags.extend(combat["effects"].as_array().unwrap().iter().filter_map(|it| it["tag"].as_str()));
    tags.extend(floats.iter().map(String::as_str));
    let types = serde_json::Value::from_iter(floats.iter().map(|name| (name.clone(), "f32")));
    let file = serde_json::json!({ "registered": true, "tags": tags, "types": types }).to_string();
    registry::set_source("combat", gptags::Vocabulary::from_gptags(file.as_bytes()).unwrap()).unwrap();
    gptags_effects::library::set_source("combat", serde_json::from_value(combat).unwrap()).unwrap();

    let birth = "Stat.MaxHealth = 100; Stat.Health = 100; Stat.Power = 7.3; Stat.BurnChance = 0.3; apply Fx.Mortal";
    let round = "apply Fx.Hit with Data.Damage = sqrt(90 * random()); apply Fx.Venom if random() < 0.1; \
                 apply Fx.Giant if random() < 0.02; apply Fx.Plating if random() < 0.6; apply Fx.Barrier if random() < 0.1";
    let (mut hero, round) = (gptags_effects::EffectSet::default(), round.parse().unwrap());
    hero.run(&birth.parse().unwrap()).unwrap();
    let checksum = (0..2000).fold(0_u64, |sum, _| {
        hero.run(&round).unwrap();
        hero.advance(std::time::Duration::from_secs(1) / 7).unwrap();
        sum.rotate_left(1) ^ hero.checksum() ^ hero.tags().checksum()
    });
    assert_eq!(checksum, 0x40aa_62fc_5377_7655);
}

fn vectors(file: &str) -> String {
    macro_rules! one_of {
        ($($name:literal),*) => {
            match file {
                $($name => include_str!(concat!($name, ".jsonl")).to_owned(),)*
                _ => panic!("{file}.jsonl is not compiled in"),
            }
        };
    }
    one_of!("arithmetic", "collections", "conditions", "hashes", "hierarchy", "names", "operations", "typed")
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

/// The web has no standard output, so the line goes to a function of `.ci/run-wasm.mjs`.
#[cfg(target_family = "wasm")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn log(start: *const u8, len: usize);
    }
    // SAFETY: the host only reads those bytes, and only during the call.
    unsafe { log(line.as_ptr(), line.len()) }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    runner::check_files(vectors, true);
    let mut held = TagCollection::from([tag!("Ai.Slow"), tags::input::PET]);
    held.set(key!("Dmg.Ice"), 2);
    assert!(CHILLED.matches(&held));
    check_rules();
    check_replication();
    registry::set_source("library", library::vocabulary()).unwrap();
    library::check();
    assert_eq!(unused::vocabulary(), library::vocabulary());
    check_fight();
    let system = if cfg!(windows) { " under Windows" } else { "" };
    print(&format!("The game ran on {}{system}.", std::env::consts::ARCH));
}
