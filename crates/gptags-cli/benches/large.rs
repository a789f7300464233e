//! Times whole runs of the binary in a large game: `cargo bench -p gptags-cli [-- /path/to/some.gptags]`.

use gptags_build::idents::Idents;
use gptags_format::document::Document;
use gptags_format::merge::{self, Scope};
use gptags_format::vocabulary::Vocabulary;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const TAGS: usize = 66_000;
const FILES: usize = 200;
const RUNS: usize = 7;

fn pick(seed: usize, below: usize) -> usize {
    (gptags_format::name::id(&seed.to_string()) % below as u64) as usize
}

/// Mostly leaves, four or five deep under a few wide parents, as in real games.
fn invent() -> Vec<u8> {
    let words: Vec<&str> =
        "Ability Ammo Armor Boss Buff Combo Craft Damage Door Effect Event Fire Frost Gear Heal Input \
                            Item Loot Melee Quest Shield Skill Sound State Stun Trap Weapon"
            .split(' ')
            .collect();
    let mut tags: Vec<String> = words.iter().map(|word| word.to_string()).collect();
    let mut seen = BTreeSet::new();
    for seed in (0..).step_by(4) {
        let early = pick(seed, tags.len() / 12) + 1;
        let [first, second] = [2, 3].map(|offset| words[pick(seed + offset, words.len())]);
        let tag = format!("{}.{first}{second}", tags[pick(seed + 1, early)]);
        if seen.insert(tag.clone()) {
            tags.push(tag);
        }
        if tags.len() == TAGS {
            break;
        }
    }
    tags.sort_unstable();
    format!("{:#}\n", serde_json::json!({ "registered": true, "tags": tags })).into_bytes()
}

/// Source and data files with fifty uses each, among other lines.
fn write_game(root: &Path, vocabulary: &Vocabulary) {
    let idents = Idents::new(vocabulary);
    for file in 0..FILES {
        let (mut source, mut data) = (String::from("use gptags::{tag, tags};\n"), Vec::new());
        for line in 0..25 {
            let [a, b] = [0, 1].map(|side| pick(file * 50 + line * 2 + side, vocabulary.tags.len()));
            let (name, path) = (vocabulary.name(a), idents.path(vocabulary, b).join("::"));
            source += &format!(
                "pub fn rule_{line}(hero: &mut Hero) {{\n    hero.add(tag!({name:?}));\n    hero.add(tags::{path});\n"
            );
            source += &"    hero.speed = (hero.speed + step(hero.mass, \"walk.ogg\")).min(LIMIT);\n".repeat(16);
            source += "}\n";
            data.push(serde_json::json!({ "grants": name, "needs": vocabulary.name(b), "icon": "icons/sword.png", "cost": line }));
        }
        fs::write(root.join(format!("src/rules_{file}.rs")), source).unwrap();
        fs::write(root.join(format!("assets/items_{file}.json")), format!("{:#}", serde_json::Value::from(data)))
            .unwrap();
    }
}

fn main() {
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let bytes = file.map_or_else(invent, |file| fs::read(&file).unwrap_or_else(|error| panic!("{file}: {error}")));
    let vocabulary = merge::merge([&Document::parse("", &bytes)], Scope::Whole).vocabulary;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    ["src", "assets", "tags"].iter().for_each(|name| fs::create_dir(root.join(name)).unwrap());
    fs::write(root.join("Cargo.toml"), "[package]\nname = \"game\"\n\n[dependencies]\ngptags = \"0.1\"\n").unwrap();
    fs::write(root.join("tags/game.gptags"), bytes).unwrap();
    write_game(root, &vocabulary);

    let run = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-gptags"));
        let start = Instant::now();
        let output = command.args(arguments).env("GPTAGS_ROOT", root).stdout(Stdio::null()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed()
    };
    let report = |label: &str, arguments: &dyn Fn(usize) -> Vec<String>| {
        let mut times: Vec<_> =
            (0..RUNS).map(|nth| run(&arguments(nth).iter().map(String::as_str).collect::<Vec<_>>())).collect();
        times.sort_unstable();
        println!("{label:<28} median {:>4} ms, best {:>4} ms", times[RUNS / 2].as_millis(), times[0].as_millis());
    };
    println!("{} tags, {FILES} source files and {FILES} data files, {RUNS} runs", vocabulary.tags.len());
    run(&["lock"]);
    report("check", &|_| vec!["check".into()]);
    report("tree", &|_| vec!["tree".into()]);
    let widest = vocabulary.children(None).max_by_key(|&index| vocabulary.family(index).len()).unwrap();
    let leaf = (0..vocabulary.tags.len()).rfind(|&index| vocabulary.family(index).len() == 1).unwrap();
    for tag in [leaf, widest].into_iter().filter(|&tag| tag == widest || !vocabulary.family(widest).contains(&tag)) {
        let name = |nth: usize| format!("{}{}", vocabulary.name(tag), if nth % 2 == 1 { "Renamed" } else { "" });
        report(&format!("mv, a family of {}", vocabulary.family(tag).len()), &|nth| {
            vec!["mv".into(), name(nth), name(nth + 1)]
        });
    }
}
