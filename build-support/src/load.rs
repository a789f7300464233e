//! Reads a project's tag files and its lock from the disk.

use crate::find::{self, Found};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::limits;
use gptags_format::lock::{self, Lock};
use std::path::Path;
use std::{fs, io};

/// Every tag file that a walk of `root` found, drafts too, each named by its path from the root.
pub fn read_files(root: &Path, found: &Found) -> Vec<TagFile> {
    found.files.iter().map(|path| read_file(&find::relative(root, path), path)).collect()
}

/// Reads one tag file. Diagnostics call it `name`.
pub fn read_file(name: &str, path: &Path) -> TagFile {
    match read_bytes(path) {
        Ok(bytes) => TagFile::parse(name, &bytes),
        Err(error) => TagFile::unreadable(unreadable(name, &error)),
    }
}

/// The project's lock, if it has one.
pub fn read_lock(root: &Path) -> Option<Lock> {
    match read_bytes(&root.join(lock::FILE_NAME)) {
        Ok(bytes) => Some(Lock::parse(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => Some(Lock::unreadable(unreadable(lock::FILE_NAME, &error))),
    }
}

/// The bytes of a file, as many as [`limits::read_capped`] takes.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    limits::read_capped(fs::File::open(path)?)
}

/// The error for a file that could not be opened or read.
pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Kind::Unreadable, format!("the file cannot be read: {error}"))
        .help("check that it exists and that you may read it")
        .in_file(name)
}
