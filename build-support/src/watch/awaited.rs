//! Watches paths that do not exist yet.
//!
//! Cargo takes a missing path as always changed, and the game would be compiled again by every build. But in a folder
//! that it watches, it passes over a dangling link, and counts the link's own time once the target exists.

use crate::find::{Found, TAGS_FOLDER};
use filetime::FileTime;
use gptags_format::lock;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Every build looks at every link, so only this many folders, those nearest the root, get one.
const MOST_FOLDERS: usize = 1000;

/// How far ahead a link is dated. What arrives may keep an old time, so the link's own must be later than this run,
/// also after an archive or a Docker layer has rounded both to whole seconds.
const AHEAD: Duration = Duration::from_secs(3);

/// Makes a folder of links to the lock and the `tags` folders that the project lacks, for cargo to watch.
pub(super) fn link(root: &Path, found: &Found, out_dir: &Path) -> io::Result<PathBuf> {
    let links = out_dir.join("awaited");
    if links.exists() {
        fs::remove_dir_all(&links)?;
    }
    fs::create_dir(&links)?;

    let mut folders: Vec<&PathBuf> = found.folders.iter().collect();
    folders.sort_by_cached_key(|folder| folder.components().count());
    let mut targets: Vec<PathBuf> = folders.iter().take(MOST_FOLDERS).map(|folder| folder.join(TAGS_FOLDER)).collect();
    // A Bevy game keeps its tags in `assets`, which a Docker layer of only the dependencies does not have yet.
    let manifests = found.others.iter().filter(|file| file.ends_with("Cargo.toml"));
    targets.extend(manifests.map(|manifest| manifest.with_file_name("assets").join(TAGS_FOLDER)));
    targets.push(root.join(lock::FILE_NAME));

    let time = FileTime::from_system_time(SystemTime::now() + AHEAD);
    for (nth, target) in targets.iter().filter(|target| !target.exists()).enumerate() {
        let link = links.join(nth.to_string());
        std::os::unix::fs::symlink(target, &link)?;
        filetime::set_symlink_file_times(&link, time, time)?;
    }
    File::open(&links)?.set_modified(super::long_ago())?;
    Ok(links)
}
