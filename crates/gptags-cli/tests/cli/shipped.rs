//! Without a lock, no command or merge makes a save of an earlier commit load wrong.

use crate::merging::{commit, git};
use crate::sandbox::Sandbox;
use gptags_format::file::TagFile;
use gptags_format::history::{Loader, Meaning};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::collections::BTreeMap;

const FILE: &str = "tags/game.gptags";

/// A committed game that has the merge driver and no lock.
fn repository(tags: &[&str]) -> Sandbox {
    let mut game = Sandbox::game();
    game.tags(FILE, tags);
    assert_eq!(git(&game, "init -q -b ours").code, 0);
    game.ok("init");
    commit(&game);
    game
}

fn vocabulary(game: &Sandbox) -> Vocabulary {
    gptags_format::merge::project(&[TagFile::parse(FILE, game.read(FILE).as_bytes())], None).0
}

/// The tag that a saved meaning loads as, and the type in which its bits are read.
fn loaded(tags: &Vocabulary, saved: &Meaning) -> Option<(String, ValueType)> {
    Loader::new(tags).load(saved).map(|to| (tags.name(to.tag).to_owned(), to.saved_type))
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn a_committed_tag_keeps_its_type_and_its_names() {
    let mut game = repository(&["Item.Gold"]);
    assert!(game.fails("add Item.Gold --type f32").stderr.contains("`cargo gptags retype Item.Gold f32`"));
    game.fails("rm Item.Gold");
    game.fails("mv Item.Gold Item.Coin --no-redirect");
    game.looks("add Item.Gold --type f32 --unshipped -n");

    // What no commit has is free to change.
    let before = game.read(FILE);
    for line in ["add Item.Gem", "add Item.Gem --type f32", "mv Item.Gem Item.Ruby --no-redirect", "rm Item.Ruby"] {
        game.ok(line);
    }
    assert_eq!(game.json(FILE)["tags"], serde_json::from_str::<serde_json::Value>(&before).unwrap()["tags"]);

    game.ok("mv Item.Gold Item.Coin");
    commit(&game);
    let between = vocabulary(&game).current("Item.Coin");
    game.ok("mv Item.Coin Item.Gold");
    assert_eq!(loaded(&vocabulary(&game), &between), Some(("Item.Gold".to_owned(), ValueType::U64)));
}

#[test]
fn without_git_every_listed_tag_has_shipped() {
    let mut game = Sandbox::game();
    for line in ["add Boss --type f32", "rm Boss", "mv Boss Chief --no-redirect"] {
        assert!(game.fails(line).stderr.contains("--unshipped"), "{line}");
        game.looks(&format!("{line} --unshipped -n"));
    }
}

#[test]
fn a_retired_name_that_is_added_again_is_another_tag() {
    let mut game = Sandbox::game();
    let old = vocabulary(&game).current("Hex.Curse");
    game.ok("rm Hex.Curse --force");
    game.ok("add Hex.Curse");
    let tags = vocabulary(&game);
    assert_eq!(loaded(&tags, &old), None);
    assert_eq!(loaded(&tags, &tags.current("Hex.Curse")), Some(("Hex.Curse".to_owned(), ValueType::U64)));
}

#[test]
fn the_lock_notices_a_drop_that_was_added_by_hand() {
    let mut game = Sandbox::game();
    game.ok("retype Boss i32");
    game.ok("lock");
    game.write(FILE, game.read(FILE).replace(r#"{ "type": "u64" }"#, r#"{ "type": "u64", "drop": true }"#));
    assert!(game.fails("check").stderr.contains("Boss"));
}

fn branches(game: &mut Sandbox, ours: &str, theirs: &str) {
    for (switch, line) in [("checkout -qb theirs", theirs), ("checkout -q ours", ours)] {
        git(game, switch);
        game.ok(line);
        commit(game);
    }
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn a_rename_does_not_merge_with_a_retype_into_a_wrong_number() {
    for (ours, theirs) in [("mv Gold Coin", "retype Gold f32"), ("retype Gold f32", "mv Gold Coin")] {
        let mut game = repository(&["Axe", "Gold", "Zed"]);
        branches(&mut game, ours, theirs);
        let ran = git(&game, "merge --no-edit theirs");
        assert_eq!(ran.code, 1, "{}", game.read(FILE));
        assert!(ran.stderr.contains("`Coin` is saved as u64"), "{}", ran.stderr);
        game.fails("check");
    }
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn git_merges_by_itself_where_the_driver_is_not_installed() {
    let mut game = repository(&["Axe"]);
    branches(&mut game, "add Bow", "add Club");
    let driver = git(&game, "config merge.gptags.driver").stdout.replace("cargo-gptags", "no-such-program");
    let mut set = std::process::Command::new("git");
    assert_eq!(
        game.output(set.current_dir(game.path("")).args(["config", "merge.gptags.driver", driver.trim()])).code,
        0
    );
    assert_eq!(git(&game, "-c merge.conflictStyle=diff3 merge --no-edit theirs").code, 1);
    let text = game.read(FILE);
    assert!(["<<<<<<<", "|||||||", "Bow", "Club"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn git_is_asked_through_its_filters_and_about_any_file_name() {
    let mut game = Sandbox::game();
    git(&game, "init -q -b ours");
    game.ok("init");
    git(&game, "config filter.mirror.clean rev");
    git(&game, "config filter.mirror.smudge rev");
    game.write("tags/.gitattributes", "*.gptags filter=mirror\n").tags("-x.gptags", &["Axe"]);
    commit(&game);
    git(&game, "tag v1");
    assert!(git(&game, "show v1:tags/game.gptags").stdout.contains("ssoB"));
    branches(&mut game, "add Bow --file ./-x.gptags", "add Club --file ./-x.gptags");
    assert_eq!(git(&game, "merge --no-edit theirs").code, 0);
    let changes = game.looks("diff v1").stdout;
    assert!(changes.contains("Bow") && changes.contains("Club") && !changes.contains("Boss"), "{changes}");
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn check_finds_what_a_clean_merge_does_to_saves() {
    for (ours, theirs, said) in [
        ("mv P.a Fire", "add Fire --file tags/more.gptags", "renames `P.a` to `Fire`, and the other has"),
        ("mv P.a Q.a", "mv P.b R.b", "warning: in saves of a merged branch, `P`"),
    ] {
        let mut game = repository(&["P.a", "P.b"]);
        branches(&mut game, ours, theirs);
        assert_eq!(git(&game, "merge --no-edit theirs").code, 0);
        let problems = game.fails("check -D").stderr;
        assert!(problems.contains(said), "{problems}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn the_tags_of_a_branch_that_is_being_merged_have_shipped() {
    let mut game = repository(&["A"]);
    branches(&mut game, "add Axe", "mv A B");
    git(&game, "merge --no-commit theirs");
    let theirs = vocabulary(&game).current("B");
    game.ok("mv B A");
    assert_eq!(loaded(&vocabulary(&game), &theirs), Some(("A".to_owned(), ValueType::U64)));
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn a_tag_that_was_deleted_by_hand_or_is_a_librarys_keeps_its_type() {
    let mut game = repository(&["Axe", "Gold"]);
    game.write("climb.gptags", r#"{ "registered": false, "tags": ["Climb.Stamina"] }"#);
    game.write("src/lib.rs", r#"gptags::vocabulary!("climb.gptags");"#);
    commit(&game);
    game.tags(FILE, &["Axe"]);
    for line in ["add Gold -t f32", "add Climb.Stamina -t f32 -f climb.gptags", "mv Climb.Stamina Grip --no-redirect"] {
        assert!(game.fails(line).stderr.contains("saves would load wrong"), "{line}");
    }
    game.looks("rm Climb.Stamina --force -n");
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn diff_covers_a_librarys_file_and_no_other_draft() {
    let mut game = repository(&["Axe"]);
    game.write("climb.gptags", r#"{ "registered": false, "tags": ["Climb.Grip", "Climb.Stamina"] }"#);
    game.write("ideas.gptags", r#"{ "registered": false, "tags": ["Idea"] }"#);
    game.write("src/lib.rs", r#"gptags::vocabulary!("climb.gptags");"#);
    commit(&game);
    game.write("ideas.gptags", r#"{ "registered": false, "tags": [] }"#);
    game.ok("mv Climb.Grip Climb.Hold");
    let renamed = game.looks("diff HEAD").stdout;
    assert!(renamed.contains("`Climb.Hold`") && !renamed.contains("Idea"), "{renamed}");
    game.write("climb.gptags", r#"{ "registered": false, "tags": ["Climb.Grip"] }"#);
    assert!(game.fails("diff HEAD").stderr.contains("`Climb.Stamina` loads as no tag"));
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn a_child_that_was_added_beside_its_parents_rename_can_follow_it() {
    let mut game = repository(&["A.X"]);
    branches(&mut game, "mv A B", "add A.T --file tags/more.gptags");
    assert_eq!(git(&game, "merge --no-edit theirs").code, 0);
    game.fails("check");
    game.ok("mv A.T B.T");
    game.looks("check -D");
}

#[test]
fn a_mod_is_checked_against_its_game() {
    let mut game = Sandbox::game();
    game.ok("build --out ../game.tagbin");
    game.tags("../pets/pets.gptags", &["Pet.Owl"]);
    for against in [".", "../game.tagbin"] {
        game.write("../pets/owl.json", r#"["Pet.Owl and Hex.Sleep"]"#);
        game.looks(&format!("check -D --root ../pets --game {against}"));
        game.write("../pets/owl.json", r#"["Pet.Owl and Hex.Slep"]"#);
        assert!(game.fails(&format!("check --root ../pets --game {against}")).stderr.contains("`Hex.Slep`"));
    }
}

/// What one commit saves. A tag is followed by its comment, which no other tag has and which every edit keeps.
fn saves(game: &Sandbox) -> Vec<(String, Meaning, ValueType)> {
    let tags = vocabulary(game);
    tags.comments.iter().map(|(name, mark)| (mark.clone(), tags.current(name), tags.value_type(name))).collect()
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn after_random_edits_and_merges_every_commits_saves_load_right() {
    const NAMES: [&str; 6] = ["A", "B", "C", "D.x", "D.y", "E.x"];
    let mut counts = BTreeMap::<&str, usize>::new();
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = repository(&["Kept"]);
        let mut marks = (0..).map(|number| format!("m{number}"));
        for name in ["A", "B", "D.x"] {
            game.ok(&format!("add {name} -c {}", marks.next().unwrap()));
        }
        commit(&game);
        git(&game, "branch theirs");
        let (mut saved, mut on) = ([saves(&game), saves(&game)], 0);
        let mut steps = Vec::new();
        for _ in 0..45 {
            let [one, other] = [(); 2].map(|()| NAMES[random.usize(..NAMES.len())]);
            let ty = ["u64", "i32", "f32"][random.usize(..3)];
            let is_there = vocabulary(&game).find(one).is_some();
            let line = match random.usize(..12) {
                0..=2 if is_there => format!("add {one} -t {ty}"),
                0 => format!("add {one} -t {ty} -c {}", marks.next().unwrap()),
                1 | 2 => format!("add {one} -t {ty} -c {} --reuse", marks.next().unwrap()),
                3 | 4 => format!("mv {one} {other}"),
                5 => format!("mv {one} {other} --no-redirect"),
                6 | 7 => format!("retype {one} {ty}"),
                8 => format!("rm {one}{}", ["", " --force"][random.usize(..2)]),
                9 | 10 => {
                    on = 1 - on;
                    steps.push(format!("checkout {on}"));
                    git(&game, ["checkout -q ours", "checkout -q theirs"][on]);
                    continue;
                }
                _ => ["merge --no-edit theirs", "merge --no-edit ours"][on].to_owned(),
            };
            let outcome = if line.starts_with("merge") {
                let is_clean = git(&game, &line).code == 0;
                if is_clean {
                    let others = saved[1 - on].clone();
                    saved[on].extend(others);
                } else {
                    git(&game, "merge --abort");
                }
                if is_clean { "merged" } else { "conflicted" }
            } else if game.output(&mut game.command(&line)).code == 0 {
                git(&game, "commit -qam Change");
                "made"
            } else {
                "refused"
            };
            *counts.entry(outcome).or_default() += 1;
            steps.push(format!("{line}: {outcome}"));
            let tags = vocabulary(&game);
            saved[on].extend(saves(&game));
            for (mark, meaning, ty) in &saved[on] {
                let today = tags.comments.iter().find(|(_, it)| *it == mark).map(|(name, _)| (name.clone(), *ty));
                assert_eq!(loaded(&tags, meaning), today, "{meaning}, seed {seed}: {steps:#?}\n{}", game.read(FILE));
            }
        }
    }
    assert!(counts.len() == 4 && counts["made"] > 40, "{counts:?}");
}
