//! gptags as a git dependency.

use crate::{Game, checkout, copy_folder, manifest};
use std::fs;
use std::path::PathBuf;

/// A git repository with the checkout's files, which cargo has cloned. Dropping it deletes cargo's clones.
pub struct Repository {
    name: String,
    /// What follows `gptags =` in a manifest that depends on it.
    pub source: String,
}

impl Repository {
    /// Makes the repository in a folder below `parent`, which is a path from the game's root.
    pub fn new(game: &Game, parent: &str) -> Self {
        // Cargo names its clones after the repository, so this must be unique.
        let name = game.path("..").file_name().unwrap().to_string_lossy().to_lowercase();
        let folder = game.at(&format!("{parent}/{name}"));
        let source = format!("{{ git = {:?} }}", format!("file://{}", folder.root().display()));
        let repository = Self { name, source };
        copy_folder(checkout(), folder.root(), |name| !["target", ".git", "node_modules"].contains(&name));
        // Offline, cargo clones nothing. Fetching this crate, which needs no registry, makes it clone the repository.
        folder.write("bait/Cargo.toml", manifest("bait", "[workspace]")).write("bait/src/lib.rs", "");
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
        for arguments in [&["init"][..], &["add", "."], &["commit", "--no-verify", "-m", "All"]] {
            folder.outcome(folder.command("git").args(identity).args(arguments)).success();
        }
        let fetcher = game.at("../fetcher");
        fetcher.main("").write("Cargo.toml", manifest("fetcher", &format!("bait = {}", repository.source)));
        fetcher.outcome(fetcher.cargo_command(&["fetch"]).env("CARGO_NET_OFFLINE", "false")).success();
        repository
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        let default = || std::env::home_dir().unwrap_or_default().join(".cargo");
        let home = std::env::var_os("CARGO_HOME").map_or_else(default, PathBuf::from);
        let clones = ["git/db", "git/checkouts"].iter().flat_map(|kind| fs::read_dir(home.join(kind))).flatten();
        for clone in clones.flatten() {
            if clone.file_name().to_string_lossy().starts_with(&format!("{}-", self.name)) {
                let _ = fs::remove_dir_all(clone.path());
            }
        }
    }
}
