//! What cargo watches to know when the tables are stale.
//!
//! Cargo watches a folder only recursively, and takes a missing path as always changed. So the list has only paths
//! that exist, and no folder that holds Rust source or build output.

use crate::find::{Found, TAGS_FOLDER};
use gptags_format::lock;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const STAMP: &str = "stamp";

/// The paths to watch for a project, with the stamp and the lookout made ready in `out_dir`.
pub(crate) fn paths(root: Option<&Path>, found: &Found, out_dir: &Path) -> io::Result<Vec<PathBuf>> {
    // Cargo rewrites paths under OUT_DIR when a project is copied, which is what makes the copy read its own files.
    let stamp = out_dir.join(STAMP);
    File::create(&stamp)?.set_modified(long_ago())?;
    let mut paths = vec![stamp];
    let Some(root) = root else { return Ok(paths) };
    let is_quiet = |folder: &&PathBuf| {
        let is_rust = |file: &&PathBuf| file.extension().is_some_and(|extension| extension == "rs");
        let mut busy = found.others.iter().filter(is_rust).map(PathBuf::as_path).chain([out_dir]);
        !busy.any(|path| path.starts_with(folder))
    };
    paths.extend(found.folders.iter().filter(|folder| folder.ends_with(TAGS_FOLDER)).filter(is_quiet).cloned());
    paths.extend(found.files.iter().chain(&found.markers).cloned());
    paths.extend([root.join("Cargo.toml"), root.join(lock::FILE_NAME)].into_iter().filter(|path| path.exists()));
    // Without the lookout the build is still right, only slower to notice; some file systems have no links.
    paths.extend(lookout(root, out_dir).ok());
    Ok(paths)
}

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

/// A folder of dangling links to what the root does not have yet. Cargo passes over such a link until it resolves.
#[cfg(unix)]
fn lookout(root: &Path, out_dir: &Path) -> io::Result<PathBuf> {
    let folder = out_dir.join("lookout");
    fs::create_dir_all(&folder)?;
    // What arrives may keep an old time, so the link's own must be later than the start of this run. File times move
    // in ticks of up to 10 ms.
    std::thread::sleep(Duration::from_millis(12));
    for name in [TAGS_FOLDER, lock::FILE_NAME] {
        let (link, target) = (folder.join(name), root.join(name));
        let _ = fs::remove_file(&link);
        if !target.exists() {
            std::os::unix::fs::symlink(target, link)?;
        }
    }
    File::open(&folder)?.set_modified(long_ago())?;
    Ok(folder)
}

#[cfg(not(unix))]
fn lookout(_root: &Path, _out_dir: &Path) -> io::Result<PathBuf> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Makes the next build of every profile read the project again, by bumping the time of the root's `Cargo.toml`.
/// Tools call it when they create a file.
pub fn touch_manifest(root: &Path) -> io::Result<()> {
    File::options().write(true).open(root.join("Cargo.toml"))?.set_modified(SystemTime::now())
}

/// Makes the next build that uses `out_dir` read the project again, also when the root has no `Cargo.toml`.
pub fn remove_stamp(out_dir: &Path) -> io::Result<()> {
    fs::remove_file(out_dir.join(STAMP))
}
