//! Reads and checks a project: the one verdict that the build and the tools share.

use crate::find::{self, Found};
use gptags_format::document::Document;
use gptags_format::fault::{Fault, Kind, Place};
use gptags_format::limits;
use gptags_format::lock::{self, Lock};
use gptags_format::merge::{self, Merged, Scope};
use std::io;
use std::path::Path;

/// A project's files, read and merged.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// Every `.gptags` file, drafts too, each named by its path from the root.
    pub documents: Vec<Document>,
    /// The lock, if there is one.
    pub lock: Option<Lock>,
    /// The registered files as one. Its faults, which include the lock's, are all that would fail the build.
    pub merged: Merged,
}

impl Loaded {
    /// Reads the files that a walk of `root` found, and the lock.
    pub fn read(root: &Path, found: &Found) -> Self {
        let documents = found.files.iter().map(|path| read_document(&find::relative(root, path), path)).collect();
        Self::new(documents, parse_lock(limits::read_file(&root.join(lock::FILE_NAME))))
    }

    /// Merges and checks files that are read already.
    pub fn new(documents: Vec<Document>, lock: Option<Lock>) -> Self {
        let mut merged = merge::merge(&documents, Scope::Whole);
        if let Some(lock) = &lock {
            // A file that could not be read would make every tag in it look as if it had vanished.
            let unread =
                |fault: &Fault| matches!(fault.kind, Kind::Unreadable | Kind::Syntax | Kind::Field | Kind::Limit);
            let broken = if merged.faults.iter().any(unread) { Vec::new() } else { lock.check(&merged) };
            merged.faults.extend(lock.faults.iter().cloned().chain(broken));
        }
        Self { documents, lock, merged }
    }
}

/// The lock, given what came of reading its file.
pub fn parse_lock(read: io::Result<Vec<u8>>) -> Option<Lock> {
    match read {
        Ok(bytes) => Some(Lock::parse(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => Some(Lock { faults: vec![unreadable(lock::FILE_NAME, &error)], ..Lock::default() }),
    }
}

/// Reads one file, which faults call `name`.
pub fn read_document(name: &str, path: &Path) -> Document {
    match limits::read_file(path) {
        Ok(bytes) => Document::parse(name, &bytes),
        Err(error) => Document::unreadable(unreadable(name, &error)),
    }
}

/// The fault for a file that could not be opened or read.
pub fn unreadable(name: &str, error: &io::Error) -> Fault {
    let help = "check that it exists and that you may read it";
    Place::start_of(name).fault(Kind::Unreadable, format!("the file cannot be read: {error}"), help)
}
