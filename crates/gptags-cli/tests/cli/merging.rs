//! The merge driver, as git runs it.

use crate::sandbox::{BINARY, Ran, Sandbox};
use std::path::Path;
use std::process::Command;

pub fn git(game: &Sandbox, line: &str) -> Ran {
    let path = std::env::var_os("PATH").unwrap();
    let path = [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    command.args(line.split(' ')).current_dir(game.path("")).env("PATH", std::env::join_paths(path).unwrap());
    game.output(&mut command)
}

pub fn commit(game: &Sandbox) {
    assert_eq!([git(game, "add -A").code, git(game, "commit -qm Change").code], [0, 0]);
}

/// A game with a lock, in a repository that `init` has set up.
pub fn repository() -> Sandbox {
    let mut game = Sandbox::game();
    assert_eq!(git(&game, "init -q -b ours").code, 0);
    game.ok("init");
    game.ok("lock");
    commit(&game);
    game
}

/// Runs some commands on each of two branches, and merges them.
fn merged(ours: &[&str], theirs: &[&str]) -> (Sandbox, Ran) {
    let mut game = repository();
    for (switch, lines) in [("checkout -qb theirs", theirs), ("checkout -q ours", ours)] {
        git(&game, switch);
        lines.iter().for_each(|line| drop(game.ok(line)));
        commit(&game);
    }
    let ran = git(&game, "merge --no-edit theirs");
    (game, ran)
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn init_sets_the_driver_up_once_in_each_clone() {
    let mut game = Sandbox::game();
    git(&game, "init -q");
    game.write(".gitattributes", "*.png binary\r\ngptags.lock merge=union");
    assert!(game.looks("init -n").stderr.contains("Would set the merge driver"));
    game.ok("init");
    assert_eq!(game.read(".gitattributes"), "*.png binary\r\ngptags.lock merge=union\r\n*.gptags merge=gptags\r\n");
    assert!(game.looks("init").stderr.contains("Unchanged"));
    git(&game, "config --unset merge.gptags.driver");
    assert!(game.ok("init").stderr.contains("Set the merge driver"));
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn changes_to_neighbouring_lines_merge() {
    let (mut game, ran) = merged(
        &["add Zone.Cave -t bool -c Dark.", "mv Hex Charm", "lock"],
        &["add Zone.Bog -t f32 -c Wet.", "add Hex.Mute -c Hush.", "mv Boss Chief", "mv Hex.Curse Hex.Jinx", "lock"],
    );
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    game.looks("check --deny-warnings");
    game.show("tags/game.gptags");
    insta::assert_snapshot!(game.transcript[game.transcript.find("$ cat").unwrap()..]);
    assert!(
        ["Zone.Bog f32\nZone.Cave bool\n", "Charm u64\n", "Chief u64\n"]
            .iter()
            .all(|it| game.read("gptags.lock").contains(it))
    );
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn two_types_for_one_tag_stay_a_conflict() {
    let (game, ran) =
        merged(&["add Stat.Mana -t f32", "add Ours", "lock"], &["add Stat.Mana -t i32", "add Theirs", "lock"]);
    assert_eq!(ran.code, 1);
    assert!(
        ran.stderr.contains(r#"the type of `Stat.Mana` is "f32" on our side and "i32" on theirs"#),
        "{}",
        ran.stderr
    );
    let (tags, lock) = (game.read("tags/game.gptags"), game.read("gptags.lock"));
    let marked = "<<<<<<< ours\n    \"Stat.Mana\": \"f32\"\n=======\n    \"Stat.Mana\": \"i32\"\n>>>>>>> theirs\n";
    assert!(tags.contains(marked) && tags.matches("<<<<<<<").count() == 1 && tags.contains("Theirs"), "{tags}");
    assert!(
        lock.contains("<<<<<<< ours\nStat.Mana f32\n=======\nStat.Mana i32\n>>>>>>> theirs\nTheirs u64\n"),
        "{lock}"
    );
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn a_broken_file_is_merged_by_its_lines() {
    let mut game = Sandbox::bare();
    game.write("base", "{\n1\n2\n3\n").write("ours", "{\none\n2\n3\n").write("theirs", "{\n1\n2\nthree\n");
    assert!(game.ok("merge-driver base ours theirs a.gptags").stderr.contains("line by line"));
    assert_eq!(game.read("ours"), "{\none\n2\nthree\n");
}
