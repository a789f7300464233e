//! What the searched files say about tags. A file is read when it is first asked about.
//!
//! A large data file can name the same few tags a million times. Most questions need only to know which names it has, so
//! a [sample](Scan::sample) is kept of it, and all its uses only if it has a name that was asked about.

use super::search::{Contents, SearchedFile};
use super::walk::not_searched;
use super::{SourceText, Version, Workspace};
use crate::{Error, Tags};
use gptags_format::diagnostic::{self, Diagnostic, Severity};
use gptags_format::text::Text;
use gptags_scan::{Findings, Names, Scan, Use};
use std::cell::LazyCell;
use std::io;
use std::sync::OnceLock;

/// What is known of one searched file: its version and its findings, `None` if it is not text, or why it cannot be read.
type Searched<'a> = Result<Option<(Version, &'a Findings)>, &'a io::Error>;

/// A file with a zero byte is binary or in an unknown encoding, so it is not searched. That is said if it names a tag.
fn without_text(version: Version, text: &Text, names: &Names<'_>) -> io::Result<Contents> {
    if !names.any_in(&text.as_str().replace('\0', "")) {
        return Ok(Contents { version, scan: None, findings: Findings::default().into(), whole: None });
    }
    let at = text.as_str().find('\0').unwrap_or(0);
    Err(io::Error::other(format!(
        "it names a tag, but has a zero byte on line {}; remove that, or if the file is UTF-16, save it as UTF-8",
        text.place(at..at).line
    )))
}

impl Workspace {
    pub(crate) fn names(&self) -> Names<'_> {
        self.names_of(self.tags())
    }

    /// The names that the project would have with these tags.
    pub(crate) fn names_of<'a>(&'a self, tags: &'a Tags) -> Names<'a> {
        let paths = self.found.others.iter().chain(&self.found.folders);
        let file_names = paths.filter_map(|path| path.file_name()?.to_str()).collect();
        Names::new(tags.tree(), &tags.built, &tags.constants, &tags.game, &self.search().libraries, file_names)
    }

    /// Searches some files, unless that is done already. Where there is a sample, `needs_all` tells from it whether all
    /// uses are needed in its place.
    fn searched<'a>(
        &'a self,
        files: impl IntoIterator<Item = (&'a String, &'a SearchedFile)>,
        needs_all: impl Fn(&Findings) -> bool,
    ) -> impl Iterator<Item = (&'a str, Searched<'a>)> {
        let (program, names) = (&self.search().program, LazyCell::new(|| self.names()));
        files.into_iter().map(move |(path, file)| {
            let read = |may_sample: bool| {
                let Some((version, text)) = self.read_source(path, file.kind.syntax)? else { return Ok(None) };
                if text.as_str().contains('\0') {
                    return without_text(version, &text, &names).map(Some);
                }
                if file.keeps_scan && may_sample {
                    return Ok(Some(Contents::of_scan(version, Scan::new(&text, file.kind, None))));
                }
                let scan = match may_sample {
                    true => Scan::sample(&text, file.kind, &names),
                    false => Scan::new(&text, file.kind, Some(&names)),
                };
                let findings = scan.findings(path, &names, program).into();
                Ok(Some(Contents { version, scan: None, findings, whole: (!scan.is_whole()).then(Box::default) }))
            };
            let findings = |source: &'a Contents| {
                let find = || source.scan.as_ref().map(|scan| scan.findings(path, &names, program)).unwrap_or_default();
                source.findings.get_or_init(find)
            };
            let mut source = file.contents.get_or_init(|| read(true));
            if let Ok(Some(sample @ Contents { whole: Some(whole), .. })) = source
                && needs_all(findings(sample))
            {
                source = OnceLock::get_or_init(whole, || read(false));
            }
            (path.as_str(), source.as_ref().map(|source| source.as_ref().map(|it| (it.version, findings(it)))))
        })
    }

    fn searched_one(&self, path: &str) -> Option<(Version, &Findings)> {
        self.searched(self.search().files.get_key_value(path), |_| true).next()?.1.ok()?
    }

    /// Each searched file's path from the root and what it says about tags, sorted by path.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Findings)> {
        self.findings_for(|_| true)
    }

    /// As [`findings`](Self::findings), but of a large file that has no wanted name, only the first use of each name is
    /// sure to be there. `is_wanted` may look only at a use's name and tag.
    pub(crate) fn findings_for(&self, is_wanted: impl Fn(&Use) -> bool) -> impl Iterator<Item = (&str, &Findings)> {
        let all = self.searched(&self.search().files, move |sample| sample.uses.iter().any(&is_wanted));
        all.filter_map(|(path, searched)| Some((path, searched.ok()??.1)))
    }

    /// What the file at a path from the root says about tags, if it is searched and is text.
    pub fn findings_of(&self, path: &str) -> Option<&Findings> {
        self.searched_one(path).map(|(_, findings)| findings)
    }

    /// The errors that a searched file would have with other names.
    pub(crate) fn errors_with(&self, path: &str, names: &Names<'_>) -> Vec<Diagnostic> {
        let Some(file) = self.search().files.get(path).filter(|file| file.is_checked()) else { return Vec::new() };
        let errors = |scan: &Scan| scan.findings(path, names, &self.search().program).errors;
        match file.contents().and_then(|source| source.scan.as_ref()) {
            Some(scan) => errors(scan),
            None => {
                let read = self.read_source(path, file.kind.syntax).ok().flatten();
                read.map_or_else(Vec::new, |(_, text)| errors(&Scan::sample(&text, file.kind, names)))
            }
        }
    }

    pub(super) fn searched_version(&self, path: &str) -> Option<Version> {
        self.searched_one(path).map(|(version, _)| version)
    }

    /// Whether the strings in the file at a path from the root are checked and rewritten as tags and rules.
    pub fn is_data(&self, path: &str) -> bool {
        self.search().kind(path).is_some_and(|kind| kind.is_data)
    }

    /// The findings of the Rust and data files, and the problems of the search itself: with the settings, and with those
    /// files and the folders that cannot be read. `is_wanted` is as for [`findings_for`](Self::findings_for).
    pub(crate) fn checked_findings(
        &self,
        is_wanted: impl Fn(&Use) -> bool,
    ) -> (Vec<(&str, &Findings)>, Vec<Diagnostic>) {
        let search = self.search();
        let (mut all, mut problems) = (Vec::new(), [&search.settings.errors[..], &search.walk_errors].concat());
        if problems.is_empty() && !search.files.values().any(|file| file.kind.is_data) {
            problems.extend(search.settings.no_data_warning());
        }
        problems.extend_from_slice(&search.settings.warnings);
        let checked = search.files.iter().filter(|(_, file)| file.is_checked());
        for (path, searched) in self.searched(checked, |sample| sample.uses.iter().any(&is_wanted)) {
            match searched {
                Ok(found) => all.extend(found.map(|(_, findings)| (path, findings))),
                Err(cause) => problems.push(not_searched(path, cause)),
            }
        }
        (all, problems)
    }

    /// The uses in [`findings_for`](Self::findings_for): all that are wanted, among others.
    pub(crate) fn uses_for(&self, is_wanted: impl Fn(&Use) -> bool) -> impl Iterator<Item = (&str, &Use)> {
        self.findings_for(is_wanted).flat_map(|(path, findings)| findings.uses.iter().map(move |found| (path, found)))
    }

    /// A warning for each file and folder that could not be searched, and for each setting that could not be read.
    pub fn unsearched(&self) -> Vec<Diagnostic> {
        let search = self.search();
        let files = self.searched(&search.files, |_| false);
        let files = files.filter_map(|(path, found)| Some(not_searched(path, found.err()?)));
        let settings = search.settings.errors.iter().chain(&search.settings.warnings);
        let all = settings.chain(&search.walk_errors).cloned().chain(files);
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
}
