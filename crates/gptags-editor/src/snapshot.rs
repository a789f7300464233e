//! The whole project, in the form that the page draws.

use crate::edit::version;
use crate::session::Reading;
use gptags_build::find;
use gptags_format::document::Document;
use gptags_format::value::ValueType;
use gptags_format::{lock, name};
use gptags_project::{Node, Problem, Project, Severity, Usages};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

/// More would not be read, and would slow the page.
const MOST_PROBLEMS: usize = 500;

#[derive(PartialEq, Serialize)]
pub(crate) struct TagFile {
    path: String,
    version: String,
    registered: bool,
    broken: bool,
    /// Why it cannot be edited.
    locked: Option<&'static str>,
    tags: usize,
}

pub(crate) fn files(project: &Project) -> Vec<TagFile> {
    let describe = |file: &Document| TagFile {
        path: file.path().to_owned(),
        version: version(project.bytes(file.path()).unwrap_or_default()),
        registered: file.registered,
        broken: !file.faults.is_empty(),
        locked: why_locked(project.root(), file),
        tags: file.tags.len(),
    };
    project.files().iter().map(describe).collect()
}

/// Only to warn ahead: it is the plan that refuses to write such a file.
fn why_locked(root: &Path, file: &Document) -> Option<&'static str> {
    let path = root.join(file.path());
    let real = path.canonicalize().ok().zip(root.canonicalize().ok());
    if !file.faults.is_empty() {
        Some("This file has a fault, so the editor leaves it untouched. Repair it in a text editor.")
    } else if real.is_some_and(|(path, root)| !path.starts_with(root)) {
        Some("A link leads to this file, which lies outside the project. Edit it in its own project.")
    } else if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        Some("This file is read-only. Check it out, or make it writable.")
    } else {
        None
    }
}

/// The hierarchy in pre-order, one array a property: a third of the bytes of an object a tag.
#[derive(Default, Serialize)]
struct Columns<'a> {
    leaves: Vec<&'a str>,
    /// -1 for a root.
    parents: Vec<isize>,
    files: Vec<Vec<usize>>,
    comments: BTreeMap<usize, &'a str>,
    types: BTreeMap<usize, &'static str>,
}

impl<'a> Columns<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let mut columns = Self::default();
        for (index, node) in nodes.iter().enumerate() {
            columns.leaves.push(name::leaf(&node.name));
            columns.parents.push(node.parent.map_or(-1, usize::cast_signed));
            columns.files.push(node.listings.iter().map(|listing| listing.file).collect());
            columns.comments.extend(node.comment.as_deref().map(|comment| (index, comment)));
            columns.types.extend(node.value_type.map(|declared| (index, declared.name())));
        }
        columns
    }
}

#[derive(Serialize)]
struct ShownProblem {
    error: bool,
    text: String,
    /// Empty for a problem of the whole project.
    path: String,
    place: String,
    excerpt: Option<String>,
    tag: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Problems {
    errors: usize,
    warnings: usize,
    /// Errors first.
    listed: Vec<ShownProblem>,
}

impl Problems {
    /// What `cargo gptags check` finds outside the tag files. That takes a search, so it is no part of a snapshot.
    pub fn of_sources(project: &Project, usages: &Usages) -> Self {
        let is_source = |path: &str| path != lock::FILE_NAME && !find::is_tag_file(Path::new(path));
        let mut problems = project.check(usages, &[]);
        problems.retain(|problem| problem.place.as_ref().is_some_and(|place| is_source(&place.path)));
        problems.extend_from_slice(usages.unread());
        Self::new(problems)
    }

    fn new(mut problems: Vec<Problem>) -> Self {
        problems.sort_by_key(|problem| problem.severity);
        let errors = problems.partition_point(|problem| problem.severity == Severity::Error);
        let warnings = problems.len() - errors;
        let show = |problem: Problem| ShownProblem {
            error: problem.severity == Severity::Error,
            text: sentence(&problem),
            place: problem.place.as_ref().map(ToString::to_string).unwrap_or_default(),
            path: problem.place.map(|place| place.path).unwrap_or_default(),
            excerpt: problem.excerpt.map(|excerpt| excerpt.line.trim().to_owned()),
            tag: problem.tag,
        };
        Self { errors, warnings, listed: problems.into_iter().take(MOST_PROBLEMS).map(show).collect() }
    }
}

/// A problem's message and help.
pub(crate) fn sentence(Problem { message, help, .. }: &Problem) -> String {
    match help.as_str() {
        "" => message.clone(),
        _ if help.contains("with --") => format!("{message}; {help} on the command line"),
        _ => format!("{message}; {help}"),
    }
}

#[derive(Serialize)]
pub(crate) struct Snapshot<'a> {
    revision: u64,
    name: String,
    root: String,
    /// The default first.
    types: Vec<&'static str>,
    files: &'a [TagFile],
    tags: Columns<'a>,
    problems: Problems,
    fault: Option<&'a str>,
}

impl<'a> Snapshot<'a> {
    pub fn new(Reading { revision, project, files, fault }: &'a Reading) -> Self {
        let root = project.root();
        Self {
            revision: *revision,
            name: root.file_name().unwrap_or(root.as_os_str()).display().to_string(),
            root: root.display().to_string(),
            types: ValueType::ALL.iter().map(|known| known.name()).collect(),
            files,
            tags: Columns::new(project.hierarchy().nodes()),
            problems: Problems::new(project.problems()),
            fault: fault.as_deref(),
        }
    }
}
