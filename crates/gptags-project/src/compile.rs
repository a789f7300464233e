//! Makes `.tagbin` files.

use crate::error::{Error, ErrorKind};
use crate::project::{Project, faults_in};
use gptags_build::load::{self, Loaded};
use gptags_format::merge::{self, Scope};
use gptags_format::tagbin;
use gptags_format::vocabulary::Vocabulary;
use std::path::PathBuf;

impl Project {
    /// The registered tags, with their types and redirects, as a `.tagbin`.
    pub fn compile(&self) -> Result<Vec<u8>, Error> {
        write(&self.sound()?.vocabulary)
    }
}

/// A `.tagbin` of some files alone, as for a mod: their types and redirects may name tags that only the game has.
pub fn compile(paths: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let documents: Vec<_> = paths.iter().map(|path| load::read_document(&path.display().to_string(), path)).collect();
    if let Some(draft) = documents.iter().find(|document| !document.registered) {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("{} is a draft", draft.path()),
            "set \"registered\": true in it",
        ));
    }
    let loaded = Loaded { merged: merge::merge(&documents, Scope::Part), documents, lock: None };
    match faults_in(&loaded, &loaded.merged.faults) {
        faults if faults.is_empty() => write(&loaded.merged.vocabulary),
        faults => Err(Error::new(ErrorKind::Broken, "the files have faults", "repair them first").with(faults)),
    }
}

fn write(vocabulary: &Vocabulary) -> Result<Vec<u8>, Error> {
    if *vocabulary == Vocabulary::default() {
        return Err(Error::new(ErrorKind::NotFound, "there are no registered tags to build", ""));
    }
    tagbin::write(vocabulary).map_err(|damage| Error::new(ErrorKind::Invalid, damage.message, ""))
}
