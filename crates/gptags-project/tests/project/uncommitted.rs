//! What has changed since the last commit.

use crate::Folder;
use gptags_project::{NewTag, RenameOptions};
use std::process::Command;

const GAME: &str = "tags/game.gptags";
const DRAFT: &str = "tags/draft.gptags";

/// Runs git in the folder above the project's root.
fn git(folder: &Folder, arguments: &str) {
    let settings = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").args(settings).args(arguments.split(' ')).current_dir(folder.0.path()).output();
    assert!(output.unwrap().status.success(), "git {arguments}");
}

fn changes(folder: &Folder) -> Vec<String> {
    folder.open().uncommitted().unwrap().changes.into_iter().map(|(text, _)| text).collect()
}

#[test]
#[cfg_attr(wine, ignore = "runs git")]
fn it_lists_each_change_to_the_files_that_git_follows() {
    let folder = Folder::new(&[
        (GAME, r#"{"registered": true, "tags": ["Item.Axe", "Wet"]}"#),
        (DRAFT, r#"{"registered": false, "tags": ["Dlc"]}"#),
        ("tags/gone.gptags", r#"{"registered": true, "tags": ["Gone"]}"#),
        ("mine/own.gptags", r#"{"registered": true, "tags": ["Mine"]}"#),
        (".gitignore", "mine/\n"),
        (".hidden/other.gptags", r#"{"registered": true, "tags": ["Hidden"]}"#),
    ]);
    assert!(folder.open().uncommitted().unwrap_err().message.contains("not in a git repository"));
    git(&folder, "init");
    assert_eq!(changes(&folder), ["Dlc", "Gone", "Item", "Item.Axe", "Wet"].map(|tag| format!("added `{tag}`")));
    git(&folder, "add --all");
    git(&folder, "commit --message First");
    assert_eq!(changes(&folder), [""; 0]);

    folder.edit(|workspace| workspace.rename("Item", "Gear", &RenameOptions::default()));
    folder.edit(|workspace| workspace.set_comment("Wet", "Drips."));
    folder.edit(|workspace| workspace.add(&[NewTag::new("Dlc.Boss")], Some(DRAFT)));
    folder.edit(|workspace| workspace.set_registered(DRAFT, true));
    folder.edit(|workspace| workspace.delete_file("tags/gone.gptags", false));
    let expected = [
        "removed `Gone`",
        "renamed `Item` to `Gear`",
        "added `Dlc.Boss`",
        "changed the comment of `Wet`",
        "registered tags/draft.gptags",
    ];
    assert_eq!(changes(&folder), expected);
    assert_eq!(Vec::from_iter(folder.open().uncommitted().unwrap().tags), ["Dlc.Boss", "Gear", "Gear.Axe", "Wet"]);

    folder.write(GAME, "{");
    assert!(folder.open().uncommitted().unwrap_err().message.contains("tags/game.gptags cannot be read now"));
}
