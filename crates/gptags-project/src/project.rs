//! A snapshot of a game's tag files.

use crate::error::{Error, ErrorKind, legal};
use crate::hierarchy::{Hierarchy, Node};
use crate::problem::Problem;
use gptags_build::find::{self, Found};
use gptags_build::load::{self, Loaded};
use gptags_format::document::Document;
use gptags_format::fault::Fault;
use gptags_format::lock::{self, Lock};
use gptags_format::merge::Merged;
use gptags_format::{limits, suggest};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A game's tag files and lock, as they were when it was opened.
#[derive(Debug)]
pub struct Project {
    root: PathBuf,
    found: Found,
    loaded: Loaded,
    /// What the tag files and the lock held, by path.
    bytes: HashMap<String, Vec<u8>>,
    hierarchy: OnceLock<Hierarchy>,
}

impl Project {
    /// Reads the files that the build reads under `root` (see [`Root::locate`](crate::Root::locate)). A broken file is
    /// no error here: it is among the [`problems`](Self::problems).
    pub fn open(root: &Path) -> Result<Self, Error> {
        let Some(root) = std::path::absolute(root).ok().filter(|root| root.is_dir()) else {
            let message = format!("{} is not a folder", root.display());
            return Err(Error::new(ErrorKind::NoProject, message, "name the game's root folder"));
        };
        let found = find::find(&root);
        let mut bytes = HashMap::new();
        let mut read = |name: &str, path: &Path| {
            limits::read_file(path).map(|read| bytes.entry(name.to_owned()).insert_entry(read).get().clone())
        };
        let documents = (found.files.iter().map(|path| (find::relative(&root, path), path)))
            .map(|(name, path)| match read(&name, path) {
                Ok(bytes) => Document::parse(&name, &bytes),
                Err(error) => Document::unreadable(load::unreadable(&name, &error)),
            })
            .collect();
        let lock = load::parse_lock(read(lock::FILE_NAME, &root.join(lock::FILE_NAME)));
        Ok(Self { loaded: Loaded::new(documents, lock), root, found, bytes, hierarchy: OnceLock::new() })
    }

    /// The absolute path of the root.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the walk of the root found, for a file watcher.
    pub fn found(&self) -> &Found {
        &self.found
    }

    /// Every `.gptags` file, drafts and broken ones too. One with any `faults` of its own is never edited.
    pub fn files(&self) -> &[Document] {
        &self.loaded.documents
    }

    /// What a tag file or the lock held when it was read.
    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.bytes.get(path).map(Vec::as_slice)
    }

    /// The lock, if there is one.
    pub fn lock(&self) -> Option<&Lock> {
        self.loaded.lock.as_ref()
    }

    /// What the build bakes: the registered files as one.
    pub fn merged(&self) -> &Merged {
        &self.loaded.merged
    }

    /// The tags of all files, drafts too.
    pub fn hierarchy(&self) -> &Hierarchy {
        self.hierarchy.get_or_init(|| Hierarchy::new(&self.loaded))
    }

    /// A tag of any file, or an error that suggests the nearest.
    pub fn tag(&self, name: &str) -> Result<&Node, Error> {
        legal(name)?;
        self.hierarchy().get(name).ok_or_else(|| {
            let help = match self.merged().resolve(name) {
                Some(index) => format!("it was renamed to `{}`", self.merged().vocabulary.name(index)),
                None => suggest::advice(name, self.hierarchy().names(), "`cargo gptags tree` shows those that exist"),
            };
            let broken =
                self.files().iter().filter(|file| file.text.as_str().contains(name)).flat_map(|file| &file.faults);
            Error::new(ErrorKind::NotFound, format!("`{name}` is not a tag"), help).with(self.faults(broken))
        })
    }

    /// The tag file at a path from the root.
    pub fn file(&self, path: &str) -> Result<&Document, Error> {
        self.files().iter().find(|file| file.path() == path).ok_or_else(|| {
            let help = suggest::advice(path, self.files().iter().map(Document::path), "check its path");
            Error::new(ErrorKind::NotFound, format!("{path} is not one of the project's tag files"), help)
        })
    }

    /// [`merged`](Self::merged), unless the build would fail.
    pub fn sound(&self) -> Result<&Merged, Error> {
        if self.merged().faults.is_empty() {
            return Ok(self.merged());
        }
        let error = Error::new(ErrorKind::Broken, "the project's tags have faults", "repair them first");
        Err(error.with(self.faults(&self.merged().faults)))
    }

    pub(crate) fn faults<'a>(&self, faults: impl IntoIterator<Item = &'a Fault>) -> Vec<Problem> {
        faults_in(&self.loaded, faults)
    }
}

/// Whether the build's walk of `root` would miss a file at this path from it.
pub(crate) fn is_passed_over(root: &Path, path: &str) -> bool {
    let mut parts = Path::new(path).ancestors().filter(|part| !part.as_os_str().is_empty());
    path.split('/').any(|part| part.starts_with('.')) || parts.any(|part| find::is_skipped(&root.join(part)))
}

/// Faults as errors, each with its line.
pub(crate) fn faults_in<'a>(loaded: &Loaded, faults: impl IntoIterator<Item = &'a Fault>) -> Vec<Problem> {
    let texts = loaded.documents.iter().map(|file| &file.text).chain(loaded.lock.as_ref().map(|lock| &lock.text));
    let texts: HashMap<&str, _> = texts.map(|text| (text.path(), text)).collect();
    faults.into_iter().map(|fault| Problem::from_fault(fault, texts.get(fault.place.path.as_str()).copied())).collect()
}
