//! A copy of the tag files as the build script read them, for the macros to compare with the disk.
//!
//! Cargo goes by times, so it misses a file that arrives with an old one. The record holds bytes rather than hashes,
//! because macros are compiled without optimisation, where comparing is much faster than hashing.

use crate::find::{self, Found};
use crate::load;
use gptags_format::order;
use std::path::Path;
use std::{fs, io};

const FILE_NAME: &str = "record";

/// Writes the record. Call it before the files are read for the tables, so that a change in between shows as one.
pub fn write(root: &Path, found: &Found, out_dir: &Path) -> io::Result<()> {
    fs::write(out_dir.join(FILE_NAME), Vec::from_iter(entries(root, found).into_iter().map(|entry| entry.1)).concat())
}

/// The name of a tag file that was added, changed or deleted since the record was written.
///
/// There is none if the record or the root cannot be seen, as when the compiler runs on another machine.
pub fn changed_file(root: &Path, out_dir: &Path) -> Option<String> {
    let record = fs::read(out_dir.join(FILE_NAME)).ok().filter(|_| root.is_dir())?;
    let mut rest = record.as_slice();
    for (name, entry) in entries(root, &find::find(root)) {
        match rest.strip_prefix(entry.as_slice()) {
            Some(after) => rest = after,
            // Cargo does not notice a new file outside the `tags` folders, and a draft there changes nothing.
            None if first_name(rest).as_ref() != Some(&name)
                && !load::read_file(&name, &root.join(&name)).registered => {}
            // Both lists are sorted, so the name that comes first is the one that the other list lacks.
            None => return first_name(rest).into_iter().chain([name]).min(),
        }
    }
    first_name(rest)
}

/// Each file's part of the record, by name: its name, a NUL, its length, a NUL and its bytes.
fn entries(root: &Path, found: &Found) -> Vec<(String, Vec<u8>)> {
    let mut entries = Vec::new();
    // Each folder is walked by itself, since the project's walk may have read it under another name.
    let in_tags_folders = found.tags_folders().flat_map(|folder| find::find(folder).files);
    let elsewhere = found.files.iter().filter(|file| !found.tags_folders().any(|folder| file.starts_with(folder)));
    for path in in_tags_folders.chain(elsewhere.cloned()) {
        let (name, bytes) = (find::relative(root, &path), load::read_bytes(&path).unwrap_or_default());
        let entry = [format!("{name}\0{}\0", bytes.len()).into_bytes(), bytes].concat();
        entries.push((name, entry));
    }
    order::sort_by(&mut entries, &Ord::cmp);
    entries.dedup();
    entries
}

fn first_name(record: &[u8]) -> Option<String> {
    let end = record.iter().position(|&byte| byte == 0)?;
    Some(String::from_utf8_lossy(&record[..end]).into_owned())
}
