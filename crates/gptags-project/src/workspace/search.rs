//! The search of source and data files: what is kept of each, and what a change makes out of date.
//!
//! | Kept for each file | Made again when |
//! |---|---|
//! | its [`Scan`] | its own contents change |
//! | its [`Findings`] | also when the tags, a library, the set of files, or for Rust any Rust file changes |
//!
//! Rust files are read at once, since they depend on each other. Any other file is read when it is first asked about, so
//! `check` never opens those that are not data. A scan can be larger than its file, so beyond [`KEPT_BYTES`] only the
//! findings are kept, and the file is read again when they are out of date.

use super::{Version, Workspace, parse_tag_file};
use crate::settings::Settings;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::text::Text;
use gptags_scan::rust::manifest::{self, Package};
use gptags_scan::rust::program::Program;
use gptags_scan::{FileKind, Findings, Library, Scan, Syntax};
use std::collections::BTreeMap;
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
    pub(super) files: BTreeMap<String, SearchedFile>,
    /// An error for each folder that could not be listed.
    pub(super) walk_errors: Vec<Diagnostic>,
    pub settings: Arc<Settings>,
    pub program: Program,
    pub libraries: Vec<Library>,
}

#[derive(Debug)]
pub(super) struct SearchedFile {
    pub kind: FileKind,
    /// Its time on the disk, from before it was read. `None` if that could not show a change.
    time: Option<SystemTime>,
    length: u64,
    pub keeps_scan: bool,
    pub contents: LazyContents,
}

/// A file, once it has been read. `Ok(None)` if it is not text.
type LazyContents = OnceLock<io::Result<Option<Contents>>>;

#[derive(Debug)]
pub(super) struct Contents {
    pub version: Version,
    /// If this is `None`, the findings are set.
    pub scan: Option<Scan>,
    pub findings: OnceLock<Findings>,
    /// If the findings are only a sample: the same file with all its uses.
    pub whole: Option<Box<LazyContents>>,
}

impl Contents {
    pub fn of_scan(version: Version, scan: Scan) -> Self {
        Self { version, scan: Some(scan), findings: OnceLock::new(), whole: None }
    }
}

impl SearchedFile {
    /// Its contents, if it is text and has been read.
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.get()?.as_ref().ok()?.as_ref()
    }

    fn is_rust(&self) -> bool {
        self.kind.syntax == Syntax::Rust
    }

    /// Whether `check` looks at it.
    pub fn is_checked(&self) -> bool {
        self.is_rust() || self.kind.is_data
    }

    fn forget_findings(&mut self) {
        let is_rust = self.is_rust();
        match self.contents.get_mut() {
            Some(Ok(Some(Contents { scan: Some(_), findings, .. }))) => drop(findings.take()),
            Some(Ok(Some(_))) => drop(self.contents.take()),
            Some(Err(_)) if !is_rust => drop(self.contents.take()),
            _ => {}
        }
    }
}

impl Search {
    /// Walks the project, and takes in the files that are new or may have changed.
    pub(super) fn refresh(&mut self, workspace: &Workspace, names_changed: bool) {
        let manifests = workspace.manifests();
        self.settings = Arc::new(Settings::of_project(&manifests));
        let packages = workspace.packages(&manifests);
        let has_effects = packages.iter().flat_map(|it| it.dependencies.values()).any(|name| name == "gptags-effects");
        let (paths, walk_errors) = workspace.searched_files(&self.settings);
        self.walk_errors = walk_errors;

        let (mut old, mut changed) = (std::mem::take(&mut self.files), Vec::new());
        for (path, syntax) in paths {
            let (is_data, is_library) = (self.settings.is_data(&path, syntax), gptags_scan::is_library(&path));
            let kind = FileKind { syntax, is_data, has_effects: has_effects || is_library, is_library };
            let (time, length) = workspace.stamp(&path);
            let mut file = SearchedFile { kind, time, length, keeps_scan: true, contents: OnceLock::new() };
            let old = old.remove(&path).filter(|old| old.kind == kind);
            let is_unchanged =
                old.as_ref().is_some_and(|old| time.is_some() && (old.time, old.length) == (time, length));
            if let Some(old) = old.filter(|_| is_unchanged || file.is_rust()) {
                file.contents = old.contents;
            }
            if file.is_rust() && !is_unchanged {
                changed.push(path.clone());
            }
            self.files.insert(path, file);
        }
        self.choose_kept_scans();
        if names_changed {
            self.forget_findings();
        }
        self.update_program(workspace, &changed, packages, true);
    }

    fn choose_kept_scans(&mut self) {
        let mut files: Vec<&mut SearchedFile> = self.files.values_mut().filter(|file| !file.is_rust()).collect();
        files.sort_by_key(|file| (!file.kind.is_data, file.length));
        let mut total = 0u64;
        for file in files {
            total = total.saturating_add(file.length);
            file.keeps_scan = total <= KEPT_BYTES;
        }
    }

    /// Takes in new contents of files, when no file has come or gone.
    pub(super) fn read_again(&mut self, workspace: &Workspace, paths: &[String]) {
        let mut rust_files = Vec::new();
        for path in paths {
            let Some(file) = self.files.get_mut(path) else { continue };
            (file.time, file.length) = workspace.stamp(path);
            if file.is_rust() {
                rust_files.push(path.clone());
            } else {
                file.keeps_scan &= file.length <= KEPT_BYTES;
                file.contents.take();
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
        let new = paths.iter().filter(|path| self.scan_rust(workspace, path)).count();
        let outlines = self
            .files
            .iter()
            .filter_map(|(path, it)| Some((path.as_str(), it.contents()?.scan.as_ref()?.outline.clone()?)));
        let (old, now) = (std::mem::take(&mut self.program), Program::new(outlines, packages));
        if new > 0 || (old.files.len(), &old.packages) != (now.files.len(), &now.packages) {
            self.files.values_mut().filter(|file| file.is_rust()).for_each(SearchedFile::forget_findings);
        }
        self.program = now;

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
        let Some(file) = self.files.get_mut(path) else { return false };
        let read = workspace.read_source(path, Syntax::Rust);
        if matches!((&read, file.contents()), (Ok(Some((now, _))), Some(contents)) if *now == contents.version) {
            return false;
        }
        let to_source = |(version, text)| Contents::of_scan(version, Scan::new(&text, file.kind, None));
        file.contents = read.map(|text| text.map(to_source)).into();
        true
    }

    pub(super) fn forget_findings(&mut self) {
        self.files.values_mut().for_each(SearchedFile::forget_findings);
    }

    /// How a searched file is read.
    pub fn kind(&self, path: &str) -> Option<FileKind> {
        self.files.get(path).map(|file| file.kind)
    }

    /// The data files that are libraries of effects.
    pub fn effect_files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(_, file)| file.kind.is_data && file.kind.is_library).map(|(path, _)| path.as_str())
    }

    /// The library that a Rust file belongs to.
    pub fn library_of(&self, path: &str) -> Option<&Library> {
        let package = self.program.files[self.program.find(path)?].package;
        self.libraries.iter().find(|library| library.package == package)
    }
}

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

    /// A file's time, if a change would show in it, and its length.
    fn stamp(&self, path: &str) -> (Option<SystemTime>, u64) {
        if let Some(buffer) = self.buffers.get(path) {
            return (None, buffer.len() as u64);
        }
        let Ok(file) = self.root.join(path).metadata() else { return (None, 0) };
        (file.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TIME_RESOLUTION)), file.len())
    }

    /// Every `Cargo.toml` in the project.
    fn manifests(&self) -> Vec<Text> {
        let paths = self.found.others.iter().filter(|path| path.ends_with("Cargo.toml"));
        paths.filter_map(|path| self.read_manifest(path)).collect()
    }

    /// The project's packages, read from their manifests.
    fn packages(&self, manifests: &[Text]) -> Vec<Package> {
        let above = self.root.ancestors().skip(1).filter_map(|folder| self.read_manifest(&folder.join("Cargo.toml")));
        manifest::packages(manifests, &above.collect::<Vec<_>>())
    }

    fn library(&self, package: usize, path: String) -> Library {
        let (vocabulary, errors) = crate::tags::of_library(parse_tag_file(&path, &self.read(&path)));
        Library { package, path, vocabulary, errors }
    }
}
