//! What an edit would write, for the user to agree to.

use crate::basis::Basis;
use crate::details::{line_at, shortened};
use crate::edit::{Edit, Planned};
use crate::rejection::{Rejection, sentence};
use crate::session::State;
use gptags_build::find::is_tag_file;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_project::{Change, Workspace, line_diff};
use serde_json::{Value, json};
use similar::{DiffOp, DiffTag};
use std::collections::BTreeSet;
use std::path::Path;

const LONGEST_BLOCK: usize = 20;

/// Of each long list only the start is sent, and the rest is counted, until the page asks for the `whole`.
pub(crate) fn preview(state: &State, edit: &Edit, whole: bool) -> Result<Value, Rejection> {
    let most = |at_first: usize| if whole { usize::MAX } else { at_first };
    let (most_files, most_lines, most_uses, most_remarks) = (most(100), most(60), most(200), most(20));
    let Planned { plan, remarks, .. } = &edit.plan(state)?;
    let renamed = plan.changes().iter().filter(|_| edit.writes_redirects());
    let redirects = Vec::from_iter(renamed.flat_map(|change| new_redirects(&state.workspace, change)));
    let is_use = |note: &&Diagnostic| matches!(note.kind, Kind::StillUsed | Kind::NotRewritten | Kind::Meaning);
    let (mut uses, mut remarks): (Vec<_>, Vec<_>) =
        remarks.iter().chain(plan.notes()).partition(|note| is_use(note) && note.place.is_some());
    uses.sort_by_key(|note| note.kind != Kind::StillUsed);
    // Why a use needs a look is said once, and not for each.
    let mut said = BTreeSet::new();
    let reasons = plan.to_review().filter(|note| note.place.is_some() && said.insert(&note.message));
    let reasons = Vec::from_iter(reasons.map(|note| Diagnostic { place: None, ..note.clone() }));
    remarks.extend(&reasons);
    // Source and data come first, since the user knows what will happen to the tag files.
    let mut changes: Vec<&Change> = plan.changes().iter().collect();
    changes.sort_by_key(|change| is_tag_file(Path::new(&change.path)));
    let lines = uses.iter().take(most_uses).filter_map(|note| Some(line_at(note.place.as_ref()?, &note.message)));
    Ok(json!({
        "basis": Basis::of_preview(plan),
        "redirects": Vec::from_iter(redirects.iter().take(most_remarks)),
        "moreRedirects": redirects.len().saturating_sub(most_remarks),
        "remarks": Vec::from_iter(remarks.iter().copied().take(most_remarks).map(remark)),
        "moreRemarks": remarks.len().saturating_sub(most_remarks),
        "leftovers": { "total": uses.len(), "usages": Vec::from_iter(lines) },
        "breaks": plan.breaks().next().is_some(),
        "files": Vec::from_iter(changes.iter().take(most_files).map(|change| changed_lines(change, most_lines))),
        "moreFiles": changes.len().saturating_sub(most_files),
    }))
}

fn remark(note: &Diagnostic) -> Value {
    let place = note.place.as_ref().map(|place| format!("{}:{}", place.path, place.line));
    json!({ "text": sentence(note), "place": place })
}

fn new_redirects(workspace: &Workspace, change: &Change) -> Vec<(String, String)> {
    let pairs = |file: &TagFile| -> BTreeSet<_> {
        file.redirects.iter().map(|(old, new)| (old.value.clone(), new.value.clone())).collect()
    };
    let Some(after) = change.after.as_ref().filter(|_| is_tag_file(Path::new(&change.path))) else { return Vec::new() };
    let before = workspace.file(&change.path).map(pairs).unwrap_or_default();
    pairs(&TagFile::parse(&change.path, after)).difference(&before).cloned().collect()
}

fn changed_lines(change: &Change, most: usize) -> Value {
    let (before, after) = change.texts().unwrap_or_default();
    let diff = line_diff(&before, &after);
    let (old, new) = (diff.old_slices(), diff.new_slices());
    let (mut lines, mut total) = (Vec::new(), 0);
    for (_, removed, added) in diff.ops().iter().map(DiffOp::as_tag_tuple).filter(|op| op.0 != DiffTag::Equal) {
        let (gone, come) = (&old[removed.clone()], &new[added.clone()]);
        total += gone.len() + come.len();
        // A long block alternates between old and new lines, so that its start shows both.
        let step = if gone.len() + come.len() > LONGEST_BLOCK { 1 } else { LONGEST_BLOCK };
        for first in (0..gone.len().max(come.len())).step_by(step) {
            for (added, start, own, other) in [(false, removed.start, gone, come), (true, added.start, come, gone)] {
                let offsets = (first..own.len()).take(step.min(most - lines.len()));
                lines.extend(offsets.map(|offset| {
                    let text = where_it_differs(own[offset].trim_end(), other.get(offset).unwrap_or(&""));
                    json!({ "added": added, "line": start + offset + 1, "text": text })
                }));
            }
        }
    }
    let action = match (&change.before, &change.after) {
        (None, _) => "created",
        (_, None) => "deleted",
        _ => "changed",
    };
    json!({ "path": change.path, "action": action, "lines": lines, "more": total - lines.len() })
}

/// A line, or of a very long one the part where it begins to differ from its counterpart.
fn where_it_differs(line: &str, other: &str) -> String {
    const FAR: usize = 200;
    const LEAD: usize = 40;
    let same = line.chars().zip(other.chars()).take_while(|(ours, theirs)| ours == theirs).count();
    match line.char_indices().nth(same.saturating_sub(LEAD)) {
        Some((start, _)) if same > FAR => format!("…{}", shortened(&line[start..])),
        _ => shortened(line),
    }
}
