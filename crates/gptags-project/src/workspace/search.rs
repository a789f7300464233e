//! The search of source and data files: what is kept of each, and what a change makes out of date.
//!
//! | Kept for each file | Made again when |
//! |---|---|
//! | its [`Scan`] | its own contents change |
//! | its [`Findings`] | also when the tags, a library, the set of files, or a Rust file that it imports from changes |
//!
//! Rust files are read at once, since they depend on each other. Any other file is read when it is first asked about, so
//! `check` never opens those that are not data. A scan can be larger than its file, so beyond [`KEPT_BYTES`] only the
//! findings are kept, and the file is read again when they are out of date.

use super::walk::not_searched;
use super::{SourceText, Version, Workspace, parse_tag_file};
use crate::Error;
use crate::settings::Settings;
use gptags_format::diagnostic::{self, Diagnostic, Severity};
use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_scan::rust::manifest::{self, Package};
use gptags_scan::rust::program::Program;
use gptags_scan::{FileKind, Findings, Library, Names, Scan, Syntax, Use};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

/// Some file systems store times this coarsely, so a file that is younger can change again and keep its time.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

/// The total size of the files, other than Rust, whose scans are kept. The smallest files come first.
const KEPT_BYTES: u64 = 8 << 20;

#[derive(Debug, Default)]
pub(crate) struct Search {
    /// Every file that the walk found, by path.
    files: BTreeMap<String, Entry>,
    /// An error for each folder that could not be listed.
    walk_errors: Vec<Diagnostic>,
    pub settings: Arc<Settings>,
    pub program: Program,
    pub libraries: Vec<Library>,
}

#[derive(Debug)]
struct Entry {
    kind: FileKind,
    /// Its time on the disk, from before it was read. `None` if that could not show a change.
    time: Option<SystemTime>,
    length: u64,
    keeps_scan: bool,
    /// `Ok(None)` if it is not text.
    source: OnceLock<io::Result<Option<Source>>>,
}

#[derive(Debug)]
struct Source {
    version: Version,
    /// If this is `None`, the findings are set.
    scan: Option<Scan>,
    findings: OnceLock<Findings>,
}

impl Entry {
    /// Its source, if it is text and has been read.
    fn source(&self) -> Option<&Source> {
        self.source.get()?.as_ref().ok()?.as_ref()
    }

    fn is_rust(&self) -> bool {
        self.kind.syntax == Syntax::Rust
    }

    /// Whether `check` looks at it.
    fn is_checked(&self) -> bool {
        self.is_rust() || self.kind.is_data
    }

    fn forget_findings(&mut self) {
        match self.source.get_mut() {
            Some(Ok(Some(Source { scan: Some(_), findings, .. }))) => drop(findings.take()),
            Some(Ok(Some(_))) => drop(self.source.take()),
            _ => {}
        }
    }
}

impl Search {
    /// Walks the project, and takes in the files that are new or may have changed.
    pub(super) fn refresh(&mut self, workspace: &Workspace, names_changed: bool) {
        let manifest = workspace.read_manifest(&workspace.root.join("Cargo.toml"));
        self.settings = Arc::new(manifest.map(Settings::parse).unwrap_or_default());
        let packages = workspace.packages();
        let has_effects = packages.iter().flat_map(|it| it.dependencies.values()).any(|name| name == "gptags-effects");
        let (paths, walk_errors) = workspace.searched_files(&self.settings);
        self.walk_errors = walk_errors;

        let (mut old, mut changed) = (std::mem::take(&mut self.files), Vec::new());
        for (path, syntax) in paths {
            let kind = FileKind { syntax, is_data: self.settings.is_data(&path, syntax), has_effects };
            let (time, length) = workspace.stamp(&path);
            let mut entry = Entry { kind, time, length, keeps_scan: true, source: OnceLock::new() };
            let old = old.remove(&path).filter(|old| old.kind == kind);
            let is_unchanged =
                old.as_ref().is_some_and(|old| time.is_some() && (old.time, old.length) == (time, length));
            if let Some(old) = old.filter(|_| is_unchanged || entry.is_rust()) {
                entry.source = old.source;
            }
            if entry.is_rust() && !is_unchanged {
                changed.push(path.clone());
            }
            self.files.insert(path, entry);
        }
        self.choose_kept_scans();
        if names_changed {
            self.forget_findings();
        }
        self.update_program(workspace, &changed, packages, true);
    }

    fn choose_kept_scans(&mut self) {
        let mut entries: Vec<&mut Entry> = self.files.values_mut().filter(|entry| !entry.is_rust()).collect();
        entries.sort_by_key(|entry| (!entry.kind.is_data, entry.length));
        let mut total = 0u64;
        for entry in entries {
            total = total.saturating_add(entry.length);
            entry.keeps_scan = total <= KEPT_BYTES;
        }
    }

    /// Takes in new contents of files, when no file has come or gone.
    pub(super) fn read_again(&mut self, workspace: &Workspace, paths: &[String]) {
        let mut rust_files = Vec::new();
        for path in paths {
            let Some(entry) = self.files.get_mut(path) else { continue };
            (entry.time, entry.length) = workspace.stamp(path);
            if entry.is_rust() {
                rust_files.push(path.clone());
            } else {
                entry.keeps_scan &= entry.length <= KEPT_BYTES;
                entry.source.take();
            }
        }
        let has_library = paths.iter().any(|path| self.libraries.iter().any(|library| library.path == *path));
        if has_library || !rust_files.is_empty() {
            self.update_program(workspace, &rust_files, self.program.packages.clone(), has_library);
        }
    }

    /// Reads some Rust files, and joins all of them again.
    fn update_program(
        &mut self,
        workspace: &Workspace,
        paths: &[String],
        packages: Vec<Package>,
        read_libraries: bool,
    ) {
        let changed: Vec<&String> = paths.iter().filter(|path| self.scan_rust(workspace, path)).collect();
        let outlines = self
            .files
            .iter()
            .filter_map(|(path, it)| Some((path.as_str(), it.source()?.scan.as_ref()?.outline.clone()?)));
        let program = Program::new(outlines, packages);
        let same_structure = program.has_structure_of(&self.program);
        let changed: BTreeSet<usize> = changed.into_iter().filter_map(|path| program.find(path)).collect();
        let is_outdated = |findings: &Findings| !findings.depends_on.is_disjoint(&changed);
        for entry in self.files.values_mut().filter(|entry| entry.is_rust()) {
            if !same_structure || entry.source().and_then(|source| source.findings.get()).is_some_and(is_outdated) {
                entry.forget_findings();
            }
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

    /// Reads a Rust file, and scans it unless its contents are as before. Returns whether they are new.
    fn scan_rust(&mut self, workspace: &Workspace, path: &str) -> bool {
        let Some(entry) = self.files.get_mut(path) else { return false };
        let read = workspace.read_source(path, Syntax::Rust);
        if matches!((&read, entry.source()), (Ok(Some((now, _))), Some(source)) if *now == source.version) {
            return false;
        }
        let to_source = |(version, text)| Source {
            version,
            scan: Some(Scan::new(&text, entry.kind, None)),
            findings: OnceLock::new(),
        };
        entry.source = read.map(|text| text.map(to_source)).into();
        true
    }

    pub(super) fn forget_findings(&mut self) {
        self.files.values_mut().for_each(Entry::forget_findings);
    }

    /// How a searched file is read.
    pub fn kind(&self, path: &str) -> Option<FileKind> {
        self.files.get(path).map(|entry| entry.kind)
    }

    /// The library that a Rust file belongs to.
    pub fn library_of(&self, path: &str) -> Option<&Library> {
        let package = self.program.files[self.program.find(path)?].package;
        self.libraries.iter().find(|library| library.package == package)
    }
}

/// What is known of one searched file: its version and its findings, `None` if it is not text, or why it cannot be read.
type Searched<'a> = Result<Option<(Version, &'a Findings)>, &'a io::Error>;

impl Workspace {
    /// The first call walks the project and reads every Rust file.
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

    pub(crate) fn names(&self) -> Names<'_> {
        let (tags, paths) = (self.tags(), self.found.others.iter().chain(&self.found.folders));
        let file_names = paths.filter_map(|path| path.file_name()?.to_str()).collect();
        Names::new(tags.tree(), &tags.built, &tags.constants, &self.search().libraries, file_names)
    }

    /// Searches some files, unless that is done already.
    fn searched<'a>(
        &'a self,
        entries: impl IntoIterator<Item = (&'a String, &'a Entry)>,
    ) -> impl Iterator<Item = (&'a str, Searched<'a>)> {
        let (program, names) = (&self.search().program, LazyCell::new(|| self.names()));
        entries.into_iter().map(move |(path, entry)| {
            let to_source = |(version, text)| match entry.keeps_scan {
                true => Source { version, scan: Some(Scan::new(&text, entry.kind, None)), findings: OnceLock::new() },
                false => {
                    let findings = Scan::new(&text, entry.kind, Some(&names)).findings(path, &names, program);
                    Source { version, scan: None, findings: findings.into() }
                }
            };
            let source = entry.source.get_or_init(|| Ok(self.read_source(path, entry.kind.syntax)?.map(to_source)));
            let with_findings = |Source { version, scan, findings }: &'a Source| {
                let find = || scan.as_ref().map(|scan| scan.findings(path, &names, program)).unwrap_or_default();
                (*version, findings.get_or_init(find))
            };
            (path.as_str(), source.as_ref().map(|source| source.as_ref().map(with_findings)))
        })
    }

    fn searched_one(&self, path: &str) -> Option<(Version, &Findings)> {
        self.searched(self.search().files.get_key_value(path)).next()?.1.ok()?
    }

    /// Each searched file's path from the root and what it says about tags, sorted by path.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Findings)> {
        self.searched(&self.search().files).filter_map(|(path, searched)| Some((path, searched.ok()??.1)))
    }

    /// What the file at a path from the root says about tags, if it is searched and is text.
    pub fn findings_of(&self, path: &str) -> Option<&Findings> {
        self.searched_one(path).map(|(_, findings)| findings)
    }

    pub(super) fn searched_version(&self, path: &str) -> Option<Version> {
        self.searched_one(path).map(|(version, _)| version)
    }

    /// Whether the strings in the file at a path from the root are checked and rewritten as tags and rules.
    pub fn is_data(&self, path: &str) -> bool {
        self.search().kind(path).is_some_and(|kind| kind.is_data)
    }

    /// The findings of the Rust and data files, and the problems of the search itself: with the settings, and with those
    /// files and the folders that cannot be read.
    pub(crate) fn checked_findings(&self) -> (Vec<(&str, &Findings)>, Vec<Diagnostic>) {
        let search = self.search();
        let (mut all, mut problems) = (Vec::new(), [&search.settings.errors[..], &search.walk_errors].concat());
        if problems.is_empty() && !search.files.values().any(|entry| entry.kind.is_data) {
            problems.extend(search.settings.no_data_warning());
        }
        for (path, searched) in self.searched(search.files.iter().filter(|(_, entry)| entry.is_checked())) {
            match searched {
                Ok(found) => all.extend(found.map(|(_, findings)| (path, findings))),
                Err(cause) => problems.push(not_searched(path, cause)),
            }
        }
        (all, problems)
    }

    /// Every use in every searched file, with that file's path, in reading order.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (&str, &Use)> {
        self.findings().flat_map(|(path, findings)| findings.uses.iter().map(move |found| (path, found)))
    }

    /// A warning for each file and folder that could not be searched, and for each setting that could not be read.
    pub fn unsearched(&self) -> Vec<Diagnostic> {
        let search = self.search();
        let files = self.searched(&search.files).filter_map(|(path, found)| Some(not_searched(path, found.err()?)));
        let all = search.settings.errors.iter().chain(&search.walk_errors).cloned().chain(files);
        all.map(|error| Diagnostic { severity: Severity::Warning, ..error }).collect()
    }

    /// Reads a searched file again, since its text is not kept. It is refused if the file has changed since the search.
    pub(crate) fn source_text(&self, path: &str) -> Result<SourceText, Error> {
        let version = self.searched_version(path);
        let bytes = self.read(path).ok().filter(|bytes| version == Some(Version::of(bytes)));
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

    /// A file's time, if a change would show in it, and its length.
    fn stamp(&self, path: &str) -> (Option<SystemTime>, u64) {
        if let Some(buffer) = self.buffers.get(path) {
            return (None, buffer.len() as u64);
        }
        let Ok(file) = self.root.join(path).metadata() else { return (None, 0) };
        (file.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TIME_RESOLUTION)), file.len())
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
