//! Makes `.tagbin` files.

use crate::{Error, ErrorKind, Workspace, has_errors};
use gptags_build::load;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{merge, tagbin};
use std::path::PathBuf;

impl Workspace {
    /// The registered tags, with their types and redirects, as a `.tagbin`.
    pub fn compile(&self) -> Result<Vec<u8>, Error> {
        write(self.valid_vocabulary()?)
    }
}

/// A `.tagbin` of some files alone, as for a mod: their types and redirects may name tags that only the game has.
pub fn compile(paths: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let files: Vec<_> = paths.iter().map(|path| load::read_file(&path.display().to_string(), path)).collect();
    if let Some(draft) = files.iter().find(|file| !file.registered) {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("{} is a draft", draft.path()),
            "set \"registered\": true in it",
        ));
    }
    match merge::part(&files) {
        (vocabulary, errors) if !has_errors(&errors) => write(&vocabulary),
        (_, errors) => Err(Error::new(ErrorKind::Broken, "the files have errors", "repair them first").with(errors)),
    }
}

fn write(vocabulary: &Vocabulary) -> Result<Vec<u8>, Error> {
    if *vocabulary == Vocabulary::default() {
        return Err(Error::new(ErrorKind::NotFound, "there are no registered tags to build", ""));
    }
    Ok(tagbin::write(vocabulary)?)
}
