//! The [`Workspace`]: a project's files as they are now, and how it follows changes to them.

mod findings;
mod rename_all;
mod search;
mod source;
mod walk;

pub(crate) use source::SourceText;

use crate::shipped::Baseline;
use crate::tags::{Tag, Tags};
use crate::{Error, ErrorKind};
use gptags_build::find::{self, Found};
use gptags_build::load;
use gptags_format::file::TagFile;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, suggest};
use search::Search;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Identifies a file's contents: equal contents have equal versions, within one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version(pub u64);

impl Version {
    /// The version of some contents.
    pub fn of(contents: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        contents.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// A game's files, from disk or from unsaved buffers, and all that the tools know about them.
///
/// Answers are worked out when they are first needed, and kept until a file that they depend on changes. The workspace
/// does not watch the disk: its owner calls [`files_changed`](Self::files_changed) or [`refresh`](Self::refresh).
#[derive(Debug, Default)]
pub struct Workspace {
    root: PathBuf,
    found: Found,
    /// Unsaved text, which counts in place of the disk's.
    buffers: BTreeMap<String, String>,
    files: Vec<TagFile>,
    lock: Option<Lock>,
    /// The contents of the tag files and the lock.
    bytes: BTreeMap<String, Vec<u8>>,
    tags: OnceLock<Tags>,
    search: OnceLock<Search>,
    pub(crate) baseline: Baseline,
}

impl Workspace {
    /// Reads the tag files that the build reads under `root` (see [`Root::locate`](crate::Root::locate)). A broken file is
    /// no error here: it is among the [`problems`](Self::problems).
    pub fn open(root: &Path) -> Result<Self, Error> {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        let mut workspace = Self { root, ..Self::default() };
        workspace.refresh()?;
        workspace.baseline.at_start = workspace.bytes.clone();
        Ok(workspace)
    }

    /// Walks the project again, and takes in whatever has come, gone or changed. It fails only if the root is gone.
    pub fn refresh(&mut self) -> Result<(), Error> {
        if !self.root.is_dir() {
            let message = format!("{} is not a folder", self.root.display());
            return Err(Error::new(ErrorKind::NoProject, message, "name the game's root folder"));
        }
        let (now, then) = (find::find(&self.root), std::mem::take(&mut self.found));
        let names_changed = (&now.others, &now.folders) != (&then.others, &then.folders);
        if let Some(tags) = self.tags.get_mut().filter(|_| now.warnings != then.warnings) {
            tags.problems.take();
        }
        self.found = now;
        self.read_tag_files();
        self.update_search(|search, workspace| search.refresh(workspace, names_changed));
        Ok(())
    }

    /// Takes in files that were written, created or deleted. Paths are absolute, or start from the root.
    pub fn files_changed(&mut self, paths: &[impl AsRef<Path>]) -> Result<(), Error> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| self.root.join(path)).collect();
        let is_known = |path: &PathBuf| {
            path.is_file() && (self.found.files.contains(path) || self.found.others.binary_search(path).is_ok())
        };
        if !paths.iter().all(|path| is_known(path) && !path.ends_with("Cargo.toml")) {
            return self.refresh();
        }
        self.read_again(&paths.iter().map(|path| find::relative(&self.root, path)).collect::<Vec<_>>());
        Ok(())
    }

    /// Uses unsaved text for the file at a path from the root, or with `None` goes back to the disk.
    ///
    /// A plan for such a file is based on the buffer, so it can be applied only once that is saved.
    pub fn set_buffer(&mut self, path: &str, text: Option<String>) -> Result<(), Error> {
        let is_open = text.is_some();
        let was_open = match text {
            Some(text) => self.buffers.insert(path.to_owned(), text).is_some(),
            None => self.buffers.remove(path).is_some(),
        };
        if was_open && is_open && !path.ends_with("Cargo.toml") {
            self.read_again(&[path.to_owned()]);
            return Ok(());
        }
        self.files_changed(&[path])
    }

    /// Takes in new contents of files, when no file has come or gone.
    fn read_again(&mut self, paths: &[String]) {
        if paths.iter().any(|path| holds_tags(path)) {
            self.read_tag_files();
        }
        self.update_search(|search, workspace| search.read_again(workspace, paths));
    }

    /// Brings the search of source and data files up to date, if there has been one.
    fn update_search(&mut self, update: impl FnOnce(&mut Search, &Self)) {
        if let Some(mut search) = self.search.take() {
            update(&mut search, self);
            self.search = search.into();
        }
    }

    /// Reads the tag files and the lock, and parses those whose contents have changed.
    fn read_tag_files(&mut self) {
        let mut paths: Vec<String> = self.found.files.iter().map(|path| find::relative(&self.root, path)).collect();
        paths.extend(self.unsaved_files().filter(|path| find::is_tag_file(Path::new(path))).cloned());
        paths.sort_by(|a, b| Path::new(a).cmp(Path::new(b)));
        let mut old_files: BTreeMap<_, _> = self.files.drain(..).map(|file| (file.path().to_owned(), file)).collect();
        let old_bytes = std::mem::take(&mut self.bytes);
        let mut changed = false;
        for path in paths {
            let (read, old) = (self.read(&path), old_files.remove(&path));
            let unchanged = old.filter(|_| read.as_ref().is_ok_and(|bytes| old_bytes.get(&path) == Some(bytes)));
            changed |= unchanged.is_none();
            self.files.push(unchanged.unwrap_or_else(|| parse_tag_file(&path, &read)));
            self.bytes.extend(read.ok().map(|bytes| (path, bytes)));
        }
        match self.read(LOCK) {
            Ok(bytes) => {
                if old_bytes.get(LOCK) != Some(&bytes) {
                    self.lock = Some(Lock::parse(&bytes));
                    changed = true;
                }
                self.bytes.insert(LOCK.to_owned(), bytes);
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => changed |= self.lock.take().is_some(),
            Err(cause) => {
                self.lock = Some(Lock::unreadable(load::unreadable(LOCK, &cause)));
                changed = true;
            }
        }
        if changed || !old_files.is_empty() {
            self.tags.take();
            self.search.get_mut().into_iter().for_each(Search::forget_findings);
        }
    }

    /// The buffers of files that are not on the disk yet, but will be part of the project.
    fn unsaved_files(&self) -> impl Iterator<Item = &String> {
        self.buffers.keys().filter(|path| !self.root.join(path).exists() && !is_skipped(&self.root, path))
    }

    /// What a file holds now: its buffer, or else what is on the disk.
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.buffers.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => load::read_bytes(&self.root.join(path)),
        }
    }

    /// The absolute path of the root.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the build's walk of the root found, for a file watcher.
    pub fn found(&self) -> &Found {
        &self.found
    }

    /// Every `.gptags` file, drafts and broken ones too. One with an error of its own is never edited.
    pub fn files(&self) -> &[TagFile] {
        &self.files
    }

    /// The lock, if there is one.
    pub fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref()
    }

    /// The contents of a tag file or the lock.
    pub(crate) fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.bytes.get(path).map(Vec::as_slice)
    }

    /// The version of a tag file, the lock or a searched file, on which the workspace's answers are based.
    pub fn version(&self, path: &str) -> Option<Version> {
        if holds_tags(path) { self.bytes(path).map(Version::of) } else { self.searched_version(path) }
    }

    /// The tags of all files, drafts too.
    pub fn tags(&self) -> &Tags {
        self.tags.get_or_init(|| Tags::new(&self.files, self.lock()))
    }

    /// What the build bakes: the registered files as one. With errors in them, it holds all that could be read.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.tags().built
    }

    /// The [`vocabulary`](Self::vocabulary), unless the build would fail.
    pub fn valid_vocabulary(&self) -> Result<&Vocabulary, Error> {
        if self.tags().errors.is_empty() {
            return Ok(self.vocabulary());
        }
        let error = Error::new(ErrorKind::Broken, "the project's tags have errors", "repair them first");
        Err(error.with(self.tags().errors.clone()))
    }

    /// A tag of any file, or an error that suggests the nearest.
    pub fn tag(&self, name: &str) -> Result<Tag<'_>, Error> {
        name::check(name)?;
        self.tags().get(name).ok_or_else(|| {
            let help = match self.vocabulary().resolve(name) {
                Some(index) => format!("it was renamed to `{}`", self.vocabulary().name(index)),
                None => suggest::advice(name, self.tags().tree().names(), "`cargo gptags tree` shows those that exist"),
            };
            let naming = self.files.iter().filter(|file| file.text.as_str().contains(name));
            Error::new(ErrorKind::NotFound, format!("`{name}` is not a tag"), help)
                .with(naming.flat_map(|file| file.diagnostics.clone()))
        })
    }

    /// The tag file at a path from the root.
    pub fn file(&self, path: &str) -> Result<&TagFile, Error> {
        self.files.iter().find(|file| file.path() == path).ok_or_else(|| {
            let help = suggest::advice(path, self.files.iter().map(TagFile::path), "check its path");
            Error::new(ErrorKind::NotFound, format!("{path} is not one of the project's tag files"), help)
        })
    }
}

fn parse_tag_file(path: &str, read: &io::Result<Vec<u8>>) -> TagFile {
    match read {
        Ok(bytes) => TagFile::parse(path, bytes),
        Err(cause) => TagFile::unreadable(load::unreadable(path, cause)),
    }
}

/// Whether a path from the root is that of a tag file or the lock.
pub(crate) fn holds_tags(path: &str) -> bool {
    path == LOCK || find::is_tag_file(Path::new(path))
}

/// Whether the build's walk of `root` would miss a file at this path from it.
pub(crate) fn is_skipped(root: &Path, path: &str) -> bool {
    let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
    path.split('/').any(|part| part.starts_with('.')) || parts.any(|part| find::is_skipped(&root.join(part)))
}
