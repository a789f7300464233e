use super::{Editor, TAG_FILE, TAGS, game};
use serde_json::{Value, json};

#[test]
fn unsaved_text_gets_what_check_says_once_it_is_saved() {
    let mut editor = Editor::new(game());
    let text = "[\"🧙\", \"Hex.Sleap\",\r\n\"Hex.Nap\", \"Hex.Curse && Hex.Sleep\", \"Stat.Health is Classes.Mage\"]";
    editor.write("a.json", text);
    let problems = editor.problems("a.json", 4);
    assert!(problems[0].starts_with("[Hex.Sleap] unknown tag `Hex.Sleap`; did you mean `Hex.Sleep`?"));
    editor.game.write("a.json", text);
    let checked: Value = serde_json::from_str(&editor.game.fails("check --json").stdout).unwrap();
    let messages = super::strings(&checked, "message");
    assert!(messages.len() == 4 && problems.iter().zip(messages).all(|(ours, theirs)| ours.contains(theirs)));

    editor.write("a.json", "[]");
    editor.problems("a.json", 0);
    editor.close("a.json");
    editor.problems("a.json", 4);
}

#[test]
fn an_edit_of_a_tag_file_reaches_the_files_that_are_not_open() {
    let game = game();
    game.write("a.json", r#"["Hex.Curse"]"#);
    let mut editor = Editor::new(game);
    editor.write(TAG_FILE, &TAGS.replace("\"Hex.Curse\"", "\"Stat.Health\""));
    assert!(editor.problems(TAG_FILE, 1)[0].contains("`Stat.Health` is listed again"));
    assert!(editor.problems("a.json", 1)[0].contains("unknown tag `Hex.Curse`"));
    editor.close(TAG_FILE);
    editor.problems("a.json", 0);
}

#[test]
fn what_the_compiler_reports_is_left_to_rust_analyzer() {
    let source = r#"fn main() {
        gptags::tag!("Hex.Sleap"); gptags::tag!("Hex.Nap"); gptags::query!("not not"); gptags::tags::hex::NOPE;
        gptags::Tag::from_name("Hex.Curze");
    }"#;
    let mut editor = Editor::new(game());
    editor.write("src/main.rs", source);
    assert!(editor.problems("src/main.rs", 1)[0].starts_with("[Hex.Curze]"));
    let mut alone = Editor::with(game(), json!({ "initializationOptions": { "compilerProblems": true } }));
    alone.write("src/main.rs", source);
    alone.problems("src/main.rs", 5);
}
