//! The fixes for problems.

use crate::Folder;

const TAGS: &str = r#"{"registered": true, "tags": ["Hex.Curse", "Hex.Sleep"], "redirects": {"Hex.Nap": "Hex.Sleep"}}"#;

/// Tries each fix of a project's only problem, and gives its title and what the first file then holds.
fn outcomes(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let mut outcomes = Vec::new();
    loop {
        let folder = Folder::new(&[&[("tags/game.gptags", TAGS)], files].concat());
        let mut workspace = folder.open();
        let [problem] = &workspace.check(&[])[..] else { panic!("{:?}", workspace.check(&[])) };
        assert!(workspace.may_have_fix(problem));
        let Some(fix) = workspace.fixes(problem).into_iter().nth(outcomes.len()) else { return outcomes };
        workspace.apply(&workspace.fix(&fix).unwrap()).unwrap();
        assert_eq!(workspace.check(&[]), [], "{}", fix.title);
        outcomes.push((fix.title, folder.read(files[0].0)));
    }
}

fn titles(files: &[(&str, &str)]) -> Vec<String> {
    outcomes(files).into_iter().map(|(title, _)| title).collect()
}

#[test]
fn an_unknown_name_is_corrected_or_created() {
    let [near, created] = &outcomes(&[("a.json", r#"["é", "not Hex.Sleap"]"#)])[..] else { panic!() };
    assert_eq!((&*near.0, &*near.1), ("Use `Hex.Sleep`", r#"["é", "not Hex.Sleep"]"#));
    assert_eq!((&*created.0, &*created.1), ("Create `Hex.Sleap`", r#"["é", "not Hex.Sleap"]"#));
    let typed = r#"{"registered": true, "types": {"Hex.Curze": "f32"}}"#;
    assert_eq!(titles(&[("b.gptags", typed)]), ["Use `Hex.Curse`", "Create `Hex.Curze`"]);
}

#[test]
fn an_old_name_gets_the_new_one() {
    let expected = ("Write the new name `Hex.Sleep`".to_owned(), r#"["Hex.Sleep"]"#.to_owned());
    assert_eq!(outcomes(&[("a.json", r#"["Hex.Nap"]"#)]), [expected]);
}

#[test]
fn a_draft_is_registered_and_twins_are_merged() {
    let draft = r#"{"registered": false, "tags": ["Hex.Idea"]}"#;
    assert_eq!(titles(&[("a.json", r#"["Hex.Idea"]"#), ("b.gptags", draft)]), ["Register b.gptags"]);
    let twin = r#"{"registered": true, "tags": ["Ice", "ICE"]}"#;
    assert_eq!(titles(&[("b.gptags", twin)]), ["Merge `Ice` into `ICE`", "Merge `ICE` into `Ice`"]);
}

#[test]
fn duplicates_are_kept_in_one_file_singly_or_all_at_once() {
    let one = r#"{"registered": true, "tags": ["Hex.Curse"]}"#;
    let expected = ["Keep `Hex.Curse` only in b.gptags", "Keep `Hex.Curse` only in tags/game.gptags"];
    assert_eq!(titles(&[("b.gptags", one)]), expected);

    let both = r#"{"registered": true, "tags": ["Hex.Curse", "Hex.Sleep", "Own"]}"#;
    let folder = Folder::new(&[("tags/game.gptags", TAGS), ("b.gptags", both)]);
    let workspace = folder.open();
    let fix = workspace.fixes(&workspace.check(&[])[0]).pop().unwrap();
    assert_eq!(fix.title, "Keep all 2 duplicates in tags/game.gptags, and not in b.gptags");
    folder.edit(|workspace| workspace.fix(&fix));
    assert_eq!(folder.json("b.gptags")["tags"], serde_json::json!(["Own"]));
    assert_eq!(folder.open().check(&[]), []);
}

#[test]
fn a_git_conflict_keeps_both_sides() {
    let conflicted = "{\"registered\": true, \"tags\": [\n<<<<<<< a\n\"Axe\"\n=======\n\"Bow\"\n>>>>>>> b\n]}\n";
    let [(title, text)] = &outcomes(&[("b.gptags", conflicted)])[..] else { panic!() };
    assert_eq!(title, "Keep both sides");
    assert!(text.contains("Axe") && text.contains("Bow"), "{text}");
}
