//! The server, through real connections to an editor that each test starts on a temporary project.

mod conflicts;
mod game;
mod guards;
mod reading;
mod trial;
#[cfg(windows)]
mod windows;

use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "the browser tests are left out, as they need Node, Chromium and Firefox; run them with .ci/checks/editor.sh"]
fn the_page_in_browsers() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    assert!(Command::new("bash").arg(".ci/checks/editor.sh").current_dir(repository).status().unwrap().success());
}
