//! The search of source and data files: what is kept of each, and what a change makes out of date.
//!
//! | Kept for each file | Made again when |
//! |---|---|
//! | its [`Scan`] | its own contents change |
//! | its [`Findings`] | also when the tags, a library, the set of files, or a Rust file that it imports from changes |

use super::{SourceText, Version, Workspace, holds_tags, parse_tag_file};
use crate::Error;
use gptags_build::find;
use gptags_format::diagnostic::{self, Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_scan::rust::manifest::{self, Package};
use gptags_scan::rust::program::Program;
use gptags_scan::{Findings, Library, Names, Scan, Syntax, Use};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

/// Some file systems store times this coarsely, so a file that is younger can change again and keep its time.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct Search {
    /// Every file that the walk found, by path.
    files: BTreeMap<String, Entry>,
    pub program: Program,
    pub libraries: Vec<Library>,
}

#[derive(Debug)]
struct Entry {
    /// Its time and length on the disk when it was read. `None` if those could not show a change.
    stamp: Option<(SystemTime, u64)>,
    /// `Ok(None)` if it is not text.
    source: io::Result<Option<Source>>,
}

#[derive(Debug)]
struct Source {
    version: Version,
    scan: Scan,
    findings: OnceLock<Findings>,
}

impl Search {
    /// Walks the project, and reads the files that are new or may have changed.
    pub(super) fn refresh(&mut self, workspace: &Workspace, names_changed: bool) {
        let mut old = std::mem::take(&mut self.files);
        let mut changed = Vec::new();
        for path in workspace.searched_paths() {
            let entry = old.remove(&path);
            if entry.as_ref().is_none_or(|entry| entry.stamp.is_none() || entry.stamp != workspace.stamp(&path)) {
                changed.push(path.clone());
            }
            self.files.insert(path, entry.unwrap_or(Entry { stamp: None, source: Ok(None) }));
        }
        if names_changed {
            self.forget_findings();
        }
        self.update(workspace, &changed, workspace.packages(), true);
    }

    pub(super) fn read_again(&mut self, workspace: &Workspace, paths: &[String]) {
        let is_library = |path: &String| self.libraries.iter().any(|library| library.path == *path);
        self.update(workspace, paths, self.program.packages.clone(), paths.iter().any(is_library));
    }

    fn update(&mut self, workspace: &Workspace, paths: &[String], packages: Vec<Package>, read_libraries: bool) {
        let changed: Vec<&String> = paths.iter().filter(|path| self.scan(workspace, path)).collect();
        let outlines = self.sources().filter_map(|(path, source)| Some((path, source.scan.outline.clone()?)));
        let program = Program::new(outlines, packages);
        if program.has_structure_of(&self.program) {
            let changed: Vec<usize> = changed.into_iter().filter_map(|path| program.find(path)).collect();
            self.forget_findings_if(|findings| changed.iter().any(|file| findings.depends_on.contains(file)));
        } else {
            self.forget_findings();
        }
        self.program = program;

        let wanted = self.program.library_files();
        let known = self.libraries.iter().map(|library| (library.package, library.path.clone()));
        if read_libraries || !known.eq(wanted.iter().cloned()) {
            let libraries: Vec<_> =
                wanted.into_iter().map(|(package, path)| workspace.library(package, path)).collect();
            if libraries != self.libraries {
                self.libraries = libraries;
                self.forget_findings();
            }
        }
    }

    /// Reads a file, and scans it unless its contents are as before. Returns whether they are new.
    fn scan(&mut self, workspace: &Workspace, path: &str) -> bool {
        let Some((entry, syntax)) = self.files.get_mut(path).zip(Syntax::of(Path::new(path))) else { return false };
        entry.stamp = workspace.stamp(path);
        entry.source = match workspace.read_source(path, syntax) {
            Ok(Some(SourceText { bytes, text, .. })) => {
                let version = Version::of(&bytes);
                if entry.source().is_some_and(|source| source.version == version) {
                    return false;
                }
                Ok(Some(Source { version, scan: Scan::new(&text, syntax), findings: OnceLock::new() }))
            }
            unread => unread.map(|_| None),
        };
        true
    }

    pub(super) fn forget_findings(&mut self) {
        self.forget_findings_if(|_| true);
    }

    fn forget_findings_if(&mut self, is_outdated: impl Fn(&Findings) -> bool) {
        for source in self.files.values_mut().filter_map(|entry| entry.source.as_mut().ok()?.as_mut()) {
            if source.findings.get().is_some_and(&is_outdated) {
                source.findings.take();
            }
        }
    }

    fn sources(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.files.iter().filter_map(|(path, entry)| Some((path.as_str(), entry.source()?)))
    }

    pub(super) fn version(&self, path: &str) -> Option<Version> {
        Some(self.files.get(path)?.source()?.version)
    }

    /// The library that a Rust file belongs to.
    pub fn library_of(&self, path: &str) -> Option<&Library> {
        let package = self.program.files[self.program.find(path)?].package;
        self.libraries.iter().find(|library| library.package == package)
    }
}

impl Entry {
    fn source(&self) -> Option<&Source> {
        self.source.as_ref().ok()?.as_ref()
    }
}

impl Workspace {
    /// The first call reads every source and data file.
    pub(crate) fn search(&self) -> &Search {
        self.search.get_or_init(|| {
            let mut search = Search::default();
            std::thread::scope(|scope| {
                // The tags are needed next, and take about as long.
                scope.spawn(|| self.tags());
                search.refresh(self, false);
            });
            search
        })
    }

    /// Each searched file's path from the root and what it says about tags, sorted by path.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Findings)> {
        let (search, tags) = (self.search(), self.tags());
        let names = LazyCell::new(|| {
            let paths = self.found.others.iter().chain(&self.found.folders);
            let file_names = paths.filter_map(|path| path.file_name()?.to_str()).collect();
            Names::new(tags.tree(), &tags.built, &tags.constants, &search.libraries, file_names)
        });
        search.sources().map(move |(path, source)| {
            (path, source.findings.get_or_init(|| source.scan.findings(path, &names, &search.program)))
        })
    }

    /// Every use in every searched file, with that file's path, in reading order.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (&str, &Use)> {
        self.findings().flat_map(|(path, findings)| findings.uses.iter().map(move |found| (path, found)))
    }

    /// A warning for each file that could not be searched.
    pub fn unsearched(&self) -> Vec<Diagnostic> {
        let failures =
            self.search().files.iter().filter_map(|(path, entry)| Some((path, entry.source.as_ref().err()?)));
        failures
            .map(|(path, cause)| Diagnostic::warning(Kind::NotSearched, format!("{path} was not searched: {cause}")))
            .collect()
    }

    /// Reads a searched file again, since its text is not kept. It is refused if the file has changed since the search.
    pub(crate) fn source_text(&self, path: &str) -> Result<SourceText, Error> {
        let bytes = self.read(path).ok().filter(|bytes| self.search().version(path) == Some(Version::of(bytes)));
        bytes.and_then(|bytes| SourceText::decode(path, bytes)).ok_or_else(|| Error::conflict(path, "has changed"))
    }

    /// Gives diagnostics that have a span in some searched file their line and column, and puts them in reading order.
    pub(crate) fn with_places(&self, mut unplaced: Vec<(&str, Diagnostic)>) -> Vec<Diagnostic> {
        unplaced.sort_by_key(|(path, _)| *path);
        let mut placed = Vec::new();
        for in_file in unplaced.chunk_by(|a, b| a.0 == b.0) {
            let source = self.source_text(in_file[0].0);
            placed.extend(in_file.iter().map(|(path, found)| match &source {
                Ok(source) => found.clone().at(&source.text, found.span.clone()),
                Err(_) => found.clone().in_file(path),
            }));
        }
        diagnostic::sort(&mut placed);
        placed
    }

    /// The files to search: those that neither the build skips nor git ignores.
    fn searched_paths(&self) -> Vec<String> {
        let walk = ignore::WalkBuilder::new(&self.root)
            .follow_links(true)
            .ignore(false)
            .filter_entry(|entry| !(entry.path().is_dir() && find::is_skipped(entry.path())))
            .build();
        // The build's own walk warns of folders that cannot be listed.
        let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let paths = files.map(|entry| find::relative(&self.root, entry.path())).chain(self.unsaved_files().cloned());
        paths.filter(|path| !holds_tags(path) && Syntax::of(Path::new(path)).is_some()).collect()
    }

    fn stamp(&self, path: &str) -> Option<(SystemTime, u64)> {
        let file = self.root.join(path).metadata().ok().filter(|_| !self.buffers.contains_key(path))?;
        let time = file.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TIME_RESOLUTION))?;
        Some((time, file.len()))
    }

    /// The project's packages, read from their manifests.
    pub(crate) fn packages(&self) -> Vec<Package> {
        let own = self.found.others.iter().filter(|path| path.ends_with("Cargo.toml"));
        let own: Vec<_> = own.filter_map(|path| self.read_manifest(path)).collect();
        let above = self.root.ancestors().skip(1).filter_map(|folder| self.read_manifest(&folder.join("Cargo.toml")));
        manifest::packages(&own, &above.collect::<Vec<_>>())
    }

    fn library(&self, package: usize, path: String) -> Library {
        // `vocabulary!` reads its file even if that is a draft.
        let file = TagFile { registered: true, ..parse_tag_file(&path, &self.read(&path)) };
        let (vocabulary, errors) = merge::project([&file], None);
        Library { package, path, vocabulary, errors }
    }
}
