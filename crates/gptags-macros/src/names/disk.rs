//! The tag files as they are now. An IDE asks for each use of a macro, so they are parsed again only when they change.

use gptags_build::name_table::NameTable;
use gptags_build::{find, load};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::lock::{self, Lock};
use gptags_format::merge;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Instant, SystemTime};

/// A file in a new place shows only in a walk of the whole project. After one, the next waits this many times as long
/// as it took, so that a project with many assets does not slow the IDE down.
const WALK_PAUSE: u32 = 20;

/// What a build would find now.
pub(super) struct OnDisk {
    pub(super) files: Vec<TagFile>,
    pub(super) table: Arc<NameTable>,
    /// The first error that would fail the build.
    pub(super) error: Option<Diagnostic>,
    /// Whether an error kept part of a file from being read.
    pub(super) may_lack_tags: bool,
}

impl OnDisk {
    fn new(files: Vec<TagFile>, lock: Option<Lock>) -> Self {
        let (vocabulary, mut errors) = merge::project(&files, lock.as_ref());
        errors.retain(Diagnostic::is_error);
        let may_lack_tags = errors.iter().any(|error| error.kind.hides_tags());
        Self { files, table: Arc::new(NameTable::new(&vocabulary)), error: errors.into_iter().next(), may_lack_tags }
    }
}

/// The time and length of each of some paths, or `None` for one that is missing.
#[derive(PartialEq)]
struct Versions(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Versions {
    fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(|path| (path.to_owned(), version(path))).collect())
    }

    fn are_current(&self) -> bool {
        self.0.iter().all(|(path, then)| version(path) == *then)
    }
}

fn version(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

struct Project {
    on_disk: Arc<OnDisk>,
    files: Versions,
    /// The folders that hold tag files, and those above them, where a new one is likely to appear.
    folders: Versions,
    next_walk: Instant,
}

/// The files of the game under `root`.
pub(super) fn project(root: &Path) -> Arc<OnDisk> {
    static PROJECTS: Mutex<BTreeMap<PathBuf, Project>> = Mutex::new(BTreeMap::new());
    let mut projects = PROJECTS.lock().unwrap_or_else(PoisonError::into_inner);
    let start = Instant::now();
    let known = projects.get(root);
    if let Some(known) = known.filter(|known| start < known.next_walk) {
        if known.files.are_current() && known.folders.are_current() {
            return known.on_disk.clone();
        }
    }

    let found = find::find(root);
    let next_walk = Instant::now() + start.elapsed() * WALK_PAUSE;
    let lock = root.join(lock::FILE_NAME);
    let files = Versions::of(found.files.iter().chain([&lock]).map(PathBuf::as_path));
    let parents = found.files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|path| path.starts_with(root));
    let folders = Versions::of(parents.chain(found.tags_folders()).chain([root]).collect::<BTreeSet<_>>());
    let on_disk = match known {
        Some(known) if known.files == files => known.on_disk.clone(),
        _ => Arc::new(OnDisk::new(load::read_files(root, &found), load::read_lock(root))),
    };
    projects.insert(root.to_owned(), Project { on_disk: on_disk.clone(), files, folders, next_walk });
    on_disk
}

/// The file that `vocabulary!` names, in the crate whose macro is being expanded.
pub(super) fn library(name: &str) -> Arc<OnDisk> {
    static LIBRARIES: Mutex<BTreeMap<PathBuf, (Versions, Arc<OnDisk>)>> = Mutex::new(BTreeMap::new());
    let mut libraries = LIBRARIES.lock().unwrap_or_else(PoisonError::into_inner);
    let path = crate::library::path(name);
    if let Some((_, on_disk)) = libraries.get(&path).filter(|(file, _)| file.are_current()) {
        return on_disk.clone();
    }
    let file = Versions::of([path.as_path()]);
    let on_disk = Arc::new(OnDisk::new(vec![load::read_file(name, &path)], None));
    libraries.insert(path, (file, on_disk.clone()));
    on_disk
}
