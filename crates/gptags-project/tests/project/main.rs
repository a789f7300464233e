//! Plans and edits, through the library. The commands' own tests are in `gptags-cli`.

mod changes;
mod completion;
mod facts;
mod files;
mod fixes;
mod half_typed;
mod merging;
mod model;
mod plans;
mod properties;
mod releases;
mod rename_all;
mod uncommitted;
#[cfg(windows)]
mod windows;

use gptags_project::{Declared, Error, Plan, Workspace};
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// A project in a temporary folder, with room beside it.
struct Folder(TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("game").join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Makes an edit that must be accepted.
    #[track_caller]
    fn edit(&self, edit: impl FnOnce(&Workspace) -> Result<Plan, Error>) {
        drop(self.applied(edit));
    }

    /// As [`edit`](Self::edit), and returns the plan.
    #[track_caller]
    fn applied(&self, edit: impl FnOnce(&Workspace) -> Result<Plan, Error>) -> Plan {
        let plan = edit(&self.open()).unwrap();
        plan.apply().unwrap();
        plan
    }

    /// Only a lock says what has shipped. What counts as shipped without one is tested through the commands.
    fn open(&self) -> Workspace {
        let mut workspace = Workspace::open(&self.path("")).unwrap();
        workspace.assume_unshipped();
        workspace
    }
}

/// Gives one tag a type, as a file writes it.
fn set_type(workspace: &Workspace, tag: &str, written: Option<&str>) -> Result<Plan, Error> {
    workspace.set_type(&[tag], written.map(|it| Declared::parse(it).unwrap()).as_ref())
}
