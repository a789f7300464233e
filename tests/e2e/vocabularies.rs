//! Whole vocabularies, baked.

use gptags_tests::{Game, checkout};
use std::collections::BTreeSet;
use std::fs;

#[test]
fn the_conformance_vectors_pass_against_baked_tables() {
    let vectors = checkout().join("tests/conformance");
    let game = Game::new();
    game.write("tags/vocabulary.gptags", fs::read(vectors.join("vocabulary.gptags")).unwrap());
    game.write("src/runner.rs", fs::read(vectors.join("runner.rs")).unwrap());
    game.write(
        "src/main.rs",
        r#"mod runner;
        fn main() {
            assert_eq!(Vec::from_iter(gptags::registry::sources()), ["tags/vocabulary.gptags"]);
            runner::check_all(std::env::args().nth(1).unwrap().as_ref(), true);
        }"#,
    );
    game.outcome(game.cargo_command(&["run"]).arg(vectors)).clean();
}

#[test]
#[ignore = "needs files that are not in the repository; .ci/checks/vocabularies.sh runs it"]
fn each_given_vocabulary_builds_without_a_warning() {
    let paths = std::env::var_os("GPTAGS_VOCABULARIES").expect("GPTAGS_VOCABULARIES lists .gptags files, as PATH does");
    let game = Game::new();
    for path in std::env::split_paths(&paths) {
        let bytes = fs::read(&path).unwrap();
        let file: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
        let listed = Vec::from_iter(file["tags"].as_array().unwrap().iter().map(|tag| tag.as_str().unwrap()));
        let parents = listed.iter().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot]));
        let all = BTreeSet::from_iter(parents.chain(listed.iter().copied()));
        let used = listed.iter().step_by(listed.len().div_ceil(1000));
        let uses: String = used.map(|name| format!("(gptags::tag!({name:?}), {name:?}),\n")).collect();
        game.write("tags/game.gptags", &bytes).main(&format!(
            r#"for (tag, name) in [{uses}] {{ assert_eq!(tag.name(), Some(name)); }}
            for tag in gptags::registry::all() {{
                assert_eq!(tag, gptags::Tag::from_name(tag.name().unwrap()));
                assert!(tag.ancestors().all(|ancestor| tag.is_descendant_of(ancestor)));
                println!("{{tag}}");
            }}"#
        ));
        assert!(game.run().lines().eq(all.iter().copied()), "{} was baked wrongly", path.display());
        println!("{}: {} tags", path.file_name().unwrap().display(), all.len());
    }
}
