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
