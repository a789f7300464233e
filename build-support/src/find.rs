//! Which files under a root belong to the game.

use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The extension of a tag file.
pub const EXTENSION: &str = "gptags";
/// The file that hides its folder from gptags.
pub const IGNORE_FILE: &str = ".gptagsignore";
/// The name of the folders in which the build notices new files.
pub const TAGS_FOLDER: &str = "tags";

/// A folder that holds one of these is build output, a vendored crate or a checkout of gptags itself.
const FOREIGN: [&str; 5] =
    ["CACHEDIR.TAG", ".rustc_info.json", ".cargo-lock", ".cargo-checksum.json", "crates/gptags-macros"];

/// What a walk of a project found. All paths are absolute and sorted.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The `.gptags` files.
    pub files: Vec<PathBuf>,
    /// Every other file of the project.
    pub others: Vec<PathBuf>,
    /// Every folder of the project, the root first.
    pub folders: Vec<PathBuf>,
    /// The `.gptagsignore` files that hid a folder.
    pub markers: Vec<PathBuf>,
    /// The folders that are not the game's, and were not entered. Hidden ones are not listed.
    pub skipped: Vec<PathBuf>,
    /// A message for each folder that could not be listed.
    pub warnings: Vec<String>,
}

/// Walks a project. Links are followed, each folder at most once on a path.
pub fn find(root: &Path) -> Found {
    let mut found = Found::default();
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(next) = walk.next() {
        match next {
            Ok(entry) if entry.file_type().is_dir() => {
                if entry.depth() == 0 || found.enters(&entry) {
                    found.folders.push(entry.into_path());
                } else {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if is_hidden(entry.path()) || !entry.file_type().is_file() => {}
            Ok(entry) if is_tag_file(entry.path()) => found.files.push(entry.into_path()),
            Ok(entry) => found.others.push(entry.into_path()),
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), _) if error.depth() > 0 && is_hidden(path) => {}
                // A dangling link: reading it gives the fault.
                (Some(path), Some(_)) if is_tag_file(path) => found.files.push(path.to_owned()),
                (Some(path), Some(cause)) if path.is_dir() => {
                    found.warnings.push(format!("{} was not searched for tags: {cause}", path.display()));
                }
                _ => {}
            },
        }
    }
    found
}

impl Found {
    fn enters(&mut self, entry: &DirEntry) -> bool {
        let folder = entry.path();
        if is_hidden(folder) {
            return false;
        }
        let skipped = is_skipped(folder);
        if skipped {
            self.markers.extend(Some(folder.join(IGNORE_FILE)).filter(|marker| marker.exists()));
            self.skipped.push(folder.to_owned());
        }
        !skipped
    }
}

/// Whether a path has the extension of a tag file, in any case.
pub fn is_tag_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a walk passes over this folder, if it is below the root. It need not exist.
pub fn is_skipped(folder: &Path) -> bool {
    is_hidden(folder)
        || folder.ends_with("node_modules")
        || FOREIGN.iter().chain([&IGNORE_FILE]).any(|marker| folder.join(marker).exists())
        || is_worktree(folder)
}

/// A worktree is a second copy of the game. A submodule has a `.git` file too, but is part of it.
fn is_worktree(folder: &Path) -> bool {
    std::fs::read_to_string(folder.join(".git"))
        .is_ok_and(|link| link.trim_end().rsplit(['/', '\\']).nth(1) == Some("worktrees"))
}

/// A file's path from the root with `/` between its parts: its name in messages, and as a source.
pub fn relative(root: &Path, path: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
