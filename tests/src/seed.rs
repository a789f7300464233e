//! The dependencies of a game, compiled once into the workspace's target folder and copied from there.

use crate::{Game, copy_folder};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Fills a new target folder with all that a game needs but `gptags` itself.
pub(crate) fn plant(target: &Path) {
    static SEED: OnceLock<PathBuf> = OnceLock::new();
    let seed = SEED.get_or_init(grow);
    let lock = File::open(seed.with_extension("lock")).unwrap();
    lock.lock_shared().unwrap();
    copy_folder(seed, target, |name| !is_of("gptags", name) && !is_of("game", name));
}

fn grow() -> PathBuf {
    // A test runs from `target/PROFILE/deps`.
    let seed = std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("game-seed");
    fs::create_dir_all(&seed).unwrap();
    let lock = File::create(seed.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let game = Game::unseeded();
    let mut cargo = game.cargo_command(&["build"]);
    game.outcome(cargo.env("CARGO_TARGET_DIR", &seed).env("GPTAGS_ROOT", game.root())).success();
    seed
}

/// Whether a name in a target folder, such as `libgame-0123456789abcdef.rlib`, belongs to this package.
fn is_of(package: &str, name: &str) -> bool {
    let stem = name.strip_prefix("lib").unwrap_or(name).split('.').next().unwrap();
    stem == package || stem.rsplit_once('-').is_some_and(|(name, hash)| name == package && hash.len() == 16)
}
