//! What a tag edit costs a game's debug build, beside an edit of its source.

use crate::Result;
use crate::game::{HERE, cargo, run as succeed};
use std::fs;
use std::path::Path;
use std::time::Instant;

const USES: usize = 1_000;
const SAMPLES: usize = 5;

/// A set-up's name, and the lines that end the game's manifest.
type SetUp = (&'static str, &'static str);
const DEFAULT: SetUp = ("default", "");
/// How cargo builds a dependency from git or a registry.
const NOT_INCREMENTAL: SetUp = ("gptags not incremental", "[profile.dev.package.gptags]\nincremental = false\n");
const NO_CONSTANTS: SetUp = ("no `constants`", "default-features = false\nfeatures = [\"serde\"]\n");

pub fn run() -> Result {
    let folder = tempfile::tempdir()?;
    let game = folder.path();
    ["src", "tags"].iter().try_for_each(|part| fs::create_dir(game.join(part)))?;
    fs::copy(Path::new(HERE).join("../Cargo.lock"), game.join("Cargo.lock"))?;
    println!("\n| Tags | Set-up | `.rs` edit, s | Tag edit, s | Ratio |\n|--:|---|--:|--:|--:|");
    for (tags, (set_up, lines)) in
        [(1_000, DEFAULT), (10_000, DEFAULT), (66_000, DEFAULT), (66_000, NOT_INCREMENTAL), (66_000, NO_CONSTANTS)]
    {
        let path = Path::new(HERE).join("../crates/gptags");
        let manifest = format!(
            "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies.gptags]\npath = {path:?}\n{lines}"
        );
        fs::write(game.join("Cargo.toml"), manifest)?;
        let mut names = tag_generator::listed_names(tags);
        let used = Vec::from_iter((0..USES).map(|nth| names[nth * names.len() / USES].clone()));
        let build = |file: &str, text: String| -> Result<f64> {
            fs::write(game.join(file), text)?;
            let start = Instant::now();
            succeed(cargo(game, game).env_remove("CARGO_TARGET_DIR").env_remove("CARGO_INCREMENTAL"))?;
            Ok(start.elapsed().as_secs_f64())
        };
        fs::write(game.join("tags/all.gptags"), tag_generator::file_of(&names))?;
        build("src/main.rs", source(&used, 0))?;
        let (mut source_edits, mut tag_edits) = (Vec::new(), Vec::new());
        for edit in 1..=SAMPLES {
            names.push(format!("{}.Added{edit}", used[edit * USES / 7]));
            tag_edits.push(build("tags/all.gptags", tag_generator::file_of(&names))?);
            source_edits.push(build("src/main.rs", source(&used, edit))?);
        }
        let [source, tag] = [source_edits, tag_edits].map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[SAMPLES / 2]
        });
        println!("| {tags} | {set_up} | {source:.2} | {tag:.2} | {:.1}x |", tag / source);
    }
    Ok(())
}

/// A program that asks for each name once, in functions of ten. The edit changes one line of `main`.
fn source(names: &[String], edit: usize) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for (nth, names) in names.chunks(10).enumerate() {
        let tests = Vec::from_iter(names.iter().map(|name| format!("held.contains(tag!(\"{name}\"))")));
        functions += &format!("fn rule{nth}(held: &TagCollection) -> bool {{\n    {}\n}}\n", tests.join("\n    || "));
        calls += &format!("    count += u32::from(rule{nth}(&held));\n");
    }
    format!(
        "use gptags::{{TagCollection, tag}};\n{functions}fn main() {{\n    let held = TagCollection::new();\n    \
         let mut count = {edit};\n{calls}    println!(\"{{count}}\");\n}}\n"
    )
}
