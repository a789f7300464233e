//! The large game of the benchmarks.

use gptags_build::idents::Idents;
use gptags_format::vocabulary::Vocabulary;
use std::fs;
use std::path::Path;

/// It has this many source files of 500 lines, and as many data files.
pub const FILES: usize = 200;

fn pick(seed: usize, below: usize) -> usize {
    (gptags_format::name::id(&seed.to_string()) % below as u64) as usize
}

/// Writes the tag file, and source and data files with fifty uses each among other lines.
pub fn write(root: &Path, tag_file: &[u8], vocabulary: &Vocabulary) {
    ["src", "assets", "tags"].iter().for_each(|name| fs::create_dir(root.join(name)).unwrap());
    fs::write(root.join("Cargo.toml"), "[package]\nname = \"game\"\n\n[dependencies]\ngptags = \"0.1\"\n").unwrap();
    fs::write(root.join("tags/game.gptags"), tag_file).unwrap();
    let modules: String = (0..FILES).map(|file| format!("mod rules_{file};\n")).collect();
    fs::write(root.join("src/lib.rs"), modules).unwrap();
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
