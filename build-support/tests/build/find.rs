//! Which folder is the game, and which of its files are read.

use gptags_build::watch::record;
use gptags_build::{find, root};
use std::fs;
use std::path::Path;

pub fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

pub fn found(root: &Path) -> Vec<String> {
    find::find(root).files.iter().map(|path| find::relative(root, path)).collect()
}

#[test]
fn only_the_games_own_files_are_read() {
    let folder = tempfile::Builder::new().prefix(".hidden").tempdir().unwrap();
    let root = folder.path();
    let kept = ["UPPER.GPTAGS", "a.gptags", "deep/er/still/b.gptags", "submodule/c.gptags", "target/d.gptags"];
    let passed = [".#a.gptags", ".git/a.gptags", "a.gptags.bak", "a.gptags~", "web/node_modules/x/a.gptags"];
    kept.iter().chain(&passed).for_each(|path| write(root, path, ""));
    write(root, "submodule/.git", "gitdir: ../.git/modules/submodule\n");
    write(root, "folder.gptags/notes.txt", "");
    let markers = [
        ("CACHEDIR.TAG", ""),
        (".rustc_info.json", ""),
        (".cargo-lock", ""),
        (".cargo-checksum.json", ""),
        (".gptagsignore", ""),
        ("crates/gptags-macros/Cargo.toml", ""),
        (".git", "gitdir: /game/.git/worktrees/other\n"),
        (".git", "gitdir: C:\\game\\.git\\worktrees\\other\r\n"),
    ];
    for (nth, (marker, text)) in markers.into_iter().enumerate() {
        write(root, &format!("skipped{nth}/{marker}"), text);
        write(root, &format!("skipped{nth}/tags/a.gptags"), "");
        assert_eq!(found(&root.join(format!("skipped{nth}"))), ["tags/a.gptags"], "a root is never skipped");
    }
    assert_eq!(found(root), kept);
    assert_eq!(find::find(root).markers, [root.join("skipped4/.gptagsignore")]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_a_loop_ends_and_what_cannot_be_read_is_a_fault() {
    use gptags_build::load;
    use gptags_format::merge;
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let root = &folder.path().join("game");
    write(folder.path(), "design/a.gptags", "{}");
    write(root, "gptags.lock/file", "");
    for (link, target) in [("tags", "../design"), ("loop", "."), ("lost.gptags", "nowhere"), (".#a.gptags", "me@host")]
    {
        symlink(target, root.join(link)).unwrap();
    }
    assert_eq!(found(root), ["lost.gptags", "tags/a.gptags"]);
    let (_, faults) = merge::project(&load::read_files(root, &find::find(root)), load::read_lock(root).as_ref());
    insta::assert_snapshot!(faults.iter().map(|fault| format!("{fault}\n")).collect::<String>());
}

#[test]
#[cfg(unix)]
fn a_folder_is_read_once_and_under_its_own_name() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let root = &folder.path().join("game");
    write(root, "z/deep/own.gptags", "");
    write(folder.path(), "outside/inner/far.gptags", "");
    for (link, target) in [("a", "z/deep"), ("b", "../outside/inner"), ("c", "../outside"), ("tags", "z")] {
        symlink(target, root.join(link)).unwrap();
    }
    assert_eq!(found(root), ["b/far.gptags", "z/deep/own.gptags"]);
    let found = find::find(root);
    assert_eq!(found.aliases, ["a", "c/inner", "tags"].map(|alias| root.join(alias)));
    assert_eq!(Vec::from_iter(found.tags_folders()), [root.join("tags")]);
}

#[test]
fn the_record_names_a_file_that_was_added_changed_or_deleted() {
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (root, out) = (folder.path(), out.path());
    let noticed = |change: &dyn Fn()| {
        record::write(root, &find::find(root), out).unwrap();
        assert_eq!(record::changed_file(root, out), None);
        change();
        record::changed_file(root, out)
    };
    let files = ["tags/m.gptags", "tags/z.gptags", "new/tags/deep/a.gptags", "data/n.gptags"];
    for (path, text) in
        [r#"{"registered": true}"#, "two", ""].into_iter().flat_map(|text| files.map(|path| (path, text)))
    {
        assert_eq!(noticed(&|| write(root, path, text)).as_deref(), Some(path));
    }
    assert_eq!(noticed(&|| write(root, "draft.gptags", r#"{"registered": false}"#)), None);
    for path in ["tags/notes.txt", "tags/.hidden.gptags", "tags/m.gptags"] {
        assert_eq!(noticed(&|| write(root, path, "")), None, "{path}");
    }
    for path in files {
        assert_eq!(noticed(&|| fs::remove_file(root.join(path)).unwrap()).as_deref(), Some(path));
    }
}

#[test]
fn the_root_is_the_setting_or_else_the_nearest_manifest_above_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let (top, game) = (folder.path(), folder.path().join("game"));
    let out = game.join("target/debug/build/gptags-1/out");
    assert_eq!(root::locate(None, &out), Ok(None));
    write(top, "Cargo.toml", "");
    write(&game, "Cargo.toml", "");
    assert_eq!(root::locate(None, &out), Ok(Some(game.clone())));
    assert_eq!(root::locate(Some(top.join(".").as_ref()), &out).unwrap().unwrap().as_os_str(), top);
    assert!(root::locate(Some(top.join("Cargo.toml").as_ref()), &out).unwrap_err().contains("not a folder"));
    assert!(root::contains(&game.join(".."), &game) && !root::contains(&game, &top.join("game2")));
}
