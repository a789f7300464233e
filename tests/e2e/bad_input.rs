//! What a programmer is told about a wrong macro or a faulty file.

use crate::LIST;
use gptags_tests::Game;
use insta::assert_snapshot;

const VOCABULARY: &str = r#"{
  "registered": true,
  "tags": ["Effects.Buff.Speed", "Effects.Debuff.Poison", "Status.OnFire.Blue", "Stat.Health", "Player.Class",
           "Player.Alive", "Player.Boon"],
  "scopes": ["target"],
  "types": {"Stat.Health": "f32", "Player.Class": "tag", "Player.Alive": "bool", "Player.Boon": "tag:Effects.Buff"},
  "redirects": {"Status.Burning": "Status.OnFire", "Stat.Hp": "Stat.Health"}
}"#;

#[test]
fn each_mistake_in_a_macro_is_one_diagnostic_on_its_line() {
    let source = include_str!("../games/mistakes.rs");
    let game = Game::new();
    game.write("tags/game.gptags", VOCABULARY).write("tags/ideas.gptags", r#"{"tags": ["Idea.Flight"]}"#);
    game.write("library/.gptagsignore", "").tags("library/climb.gptags", &["Climb.Hanging"]);
    game.tags("library/faulty.gptags", &["A B", "C."]).write("src/main.rs", source);
    let mut outcome = game.build().failure();
    let line = |place: &str| place.split(':').nth(1).unwrap().parse::<usize>().unwrap();
    outcome.diagnostics.sort_by_key(|diagnostic| line(&diagnostic.place));
    let marked = (1..).zip(source.lines()).filter(|(_, text)| text.contains(" // ")).map(|(number, _)| number);
    let reported = outcome.diagnostics.iter().map(|diagnostic| line(&diagnostic.place));
    assert_eq!(Vec::from_iter(reported), Vec::from_iter(marked), "{}", outcome.report());
    assert_snapshot!("macros", outcome.report());

    let deep = format!("gptags::query!({:?});", "(".repeat(60_000));
    let long = format!("gptags::query!({:?});", "Stat or ".repeat(10_000));
    let name = format!("gptags::tag!({:?});", "A".repeat(100_000));
    let outcome = game.main(&[deep, long, name].join("\n")).build().failure();
    assert_snapshot!("macro_limits", Vec::from_iter(outcome.diagnostics.into_iter().map(|it| it.message)).join("\n"));

    game.main(
        r#"let mut held = gptags::TagCollection::new();
let _: u64 = held.get(gptags::key!("Stat.Health"));
held.set(gptags::key!("Player.Alive"), 1);
held.set(gptags::key!("Player.Class"), true);
held.set(gptags::key!("Effects"), 1.5);"#,
    );
    let outcome = game.build().failure();
    assert_eq!(Vec::from_iter(outcome.diagnostics.iter().map(|it| line(&it.place))), [3, 4, 5, 6], "{outcome}");
    assert!(outcome.diagnostics.iter().all(|it| it.message == "mismatched types"), "{outcome}");
}

#[test]
fn faulty_files_fail_the_build_with_every_fault_at_once() {
    let game = Game::new();
    game.write("tags/broken.gptags", "{\n  \"registered\": true,\n  \"tags\": [\"A\" \"B\"]\n}\n");
    game.write("tags/loose.gptags", "{\n  // mine\n  \"registered\": true,\n  \"Tags\": [\"A\",]\n}\n");
    game.write("tags/field.gptags", r#"{"registered": true, "tags": "A"}"#);
    game.tags("tags/names.gptags", &["Café", "A\ncargo::rustc-cfg=x", &"A.".repeat(600), "Fine"]);
    game.tags("tags/twins.gptags", &["blcnpolnlbjooogi", "ppaoaghpefcloljc"]);
    game.write("tags/draft.gptags", r#"{"registered": false, "tags": ["not heard"#);
    let outcome = game.main(LIST).build().failure();
    assert!(outcome.diagnostics.is_empty() && !outcome.stderr.contains("--- std"), "{outcome}");
    assert_snapshot!("files", outcome.build_errors().join("\n"));

    let text = |tag: &str| format!("\u{feff}{{\r\n\"registered\": true,\r\n\"tags\": [\"{tag}\"]\r\n}}\r\n");
    game.remove("tags").write("tags/bom.gptags", text("Bom"));
    game.write("tags/little.gptags", Vec::from_iter(text("Little").encode_utf16().flat_map(u16::to_le_bytes)));
    game.write("tags/BIG.GPTAGS", Vec::from_iter(text("Big").encode_utf16().flat_map(u16::to_be_bytes)));
    assert_eq!(game.run(), "Big Bom Little\n");
}
