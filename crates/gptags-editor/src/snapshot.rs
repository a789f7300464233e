//! The whole project, in the form that the page draws.

use crate::basis::version_text;
use crate::rejection::sentence;
use crate::session::State;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::name;
use gptags_format::value::ValueType;
use gptags_project::{Tags, Workspace, has_errors};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// More would not be read, and would slow the page.
const MOST_PROBLEMS: usize = 500;

pub(crate) fn files(workspace: &Workspace) -> Value {
    let describe = |file: &TagFile| {
        json!({
            "path": file.path(),
            "version": workspace.version(file.path()).map(version_text).unwrap_or_default(),
            "registered": file.registered,
            "broken": has_errors(&file.diagnostics),
            "locked": workspace.why_not_editable(file),
            "tags": file.tags.len(),
        })
    };
    workspace.files().iter().map(describe).collect()
}

/// The tags, each parent before its children. One array for each property is a third the size of one object for each tag.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Columns<'a> {
    leaves: Vec<&'a str>,
    /// -1 for a root.
    parents: Vec<isize>,
    /// The index of the file of each listing.
    files: Vec<Vec<usize>>,
    comments: BTreeMap<usize, &'a str>,
    types: BTreeMap<usize, String>,
    old_names: BTreeMap<usize, &'a [String]>,
}

impl<'a> Columns<'a> {
    fn new(tags: &'a Tags) -> Self {
        let mut columns = Self::default();
        for (index, tag) in tags.iter().enumerate() {
            columns.leaves.push(name::leaf(tag.name));
            columns.parents.push(tag.parent.map_or(-1, usize::cast_signed));
            columns.files.push(tag.facts.listings.iter().map(|listing| listing.file).collect());
            columns.comments.extend(tag.comment().map(|comment| (index, comment)));
            columns.types.extend(tag.declared().map(|declared| (index, declared.to_string())));
            if !tag.facts.old_names.is_empty() {
                columns.old_names.insert(index, &tag.facts.old_names);
            }
        }
        columns
    }
}

/// The counts of some problems, and the first of them, errors first.
pub(crate) fn problems(workspace: &Workspace, mut problems: Vec<Diagnostic>) -> Value {
    problems.sort_by_key(|problem| problem.severity);
    let errors = problems.partition_point(Diagnostic::is_error);
    let listed = problems.iter().take(MOST_PROBLEMS).map(|problem| {
        let (place, is_fixable) = (problem.place.as_ref(), workspace.may_have_fix(problem));
        json!({
            "error": problem.is_error(),
            "fixable": is_fixable,
            "text": if is_fixable { sentence(problem) } else { problem.advice_text() },
            "path": problem.path().unwrap_or_default(),
            "place": place.map(ToString::to_string).unwrap_or_default(),
            "line": place.map_or(1, |place| place.line),
            "excerpt": place.and_then(|place| Some(place.excerpt.as_ref()?.line.trim())),
            "tag": problem.tag,
        })
    });
    json!({ "errors": errors, "warnings": problems.len() - errors, "listed": Vec::from_iter(listed) })
}

pub(crate) fn project(State { revision, workspace, files, error, .. }: &State) -> Value {
    let root = workspace.root();
    json!({
        "revision": revision,
        "name": root.file_name().unwrap_or(root.as_os_str()).to_string_lossy(),
        "root": root.to_string_lossy(),
        // The default first.
        "types": Vec::from_iter(ValueType::ALL.iter().map(|known| known.name())),
        "scopes": workspace.vocabulary().scopes,
        "files": files,
        "tags": Columns::new(workspace.tags()),
        "problems": problems(workspace, workspace.problems().to_vec()),
        "fault": error,
    })
}
