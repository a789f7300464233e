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
    let help = if is_open_elsewhere(error) {
        "close the program that has it open"
    } else {
        "check that it exists and that you may read it"
    };
    Diagnostic::error(Kind::Unreadable, format!("the file cannot be read: {error}")).help(help).in_file(name)
}

/// Whether Windows refused because another program has the file open, or has locked a part of it.
fn is_open_elsewhere(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}
