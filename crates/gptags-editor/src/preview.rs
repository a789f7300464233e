//! What an edit would write, for the user to agree to.

use crate::details::{Line, Usages, shortened};
use crate::edit::{Basis, Edit};
use crate::refusal::Refusal;
use crate::snapshot::sentence;
use gptags_build::find::is_tag_file;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_project::{Change, Workspace, line_diff};
use serde::Serialize;
use similar::{DiffOp, DiffTag};
use std::collections::BTreeSet;
use std::path::Path;

// Anything beyond these limits is counted, but not shown.
const MOST_FILES: usize = 100;
const MOST_LINES: usize = 60;
const MOST_REMARKS: usize = 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Preview {
    basis: Basis,
    /// Old name and new name of each redirect that is written.
    redirects: Vec<(String, String)>,
    warnings: Vec<String>,
    /// Uses that the edit leaves behind.
    leftovers: Usages,
    files: Vec<FileChange>,
    more_files: usize,
}

impl Preview {
    pub fn new(workspace: &Workspace, edit: &Edit) -> Result<Self, Refusal> {
        let plan = edit.plan(workspace)?;
        let is_use = |note: &&Diagnostic| matches!(note.kind, Kind::StillUsed | Kind::NotRewritten);
        let (uses, remarks): (Vec<_>, Vec<_>) =
            plan.notes().iter().partition(|note| is_use(note) && note.place.is_some());
        let mut warnings: Vec<String> = remarks.iter().take(MOST_REMARKS).map(|note| sentence(note)).collect();
        if remarks.len() > MOST_REMARKS {
            warnings.push(format!("and {} more remarks", remarks.len() - MOST_REMARKS));
        }
        // Source and data come first, since the user knows what will happen to the tag files.
        let mut changes: Vec<&Change> = plan.changes().iter().collect();
        changes.sort_by_key(|change| is_tag_file(Path::new(&change.path)));
        let renamed = plan.changes().iter().filter(|_| matches!(edit, Edit::Rename { .. }));
        Ok(Self {
            basis: Basis::of_preview(&plan),
            redirects: renamed.flat_map(|change| new_redirects(workspace, change)).take(MOST_REMARKS).collect(),
            warnings,
            leftovers: Usages::new(uses.into_iter().filter_map(Line::of_problem)),
            files: changes.into_iter().take(MOST_FILES).map(FileChange::new).collect(),
            more_files: plan.changes().len().saturating_sub(MOST_FILES),
        })
    }
}

fn new_redirects(workspace: &Workspace, change: &Change) -> Vec<(String, String)> {
    let pairs = |file: &TagFile| -> BTreeSet<_> {
        file.redirects.iter().map(|(old, new)| (old.value.clone(), new.value.clone())).collect()
    };
    let Some(after) = change.after.as_ref().filter(|_| is_tag_file(Path::new(&change.path))) else { return Vec::new() };
    let before = workspace.file(&change.path).map(pairs).unwrap_or_default();
    pairs(&TagFile::parse(&change.path, after)).difference(&before).cloned().collect()
}

#[derive(Serialize)]
struct FileChange {
    path: String,
    action: &'static str,
    lines: Vec<ChangedLine>,
    more: usize,
}

#[derive(Serialize)]
struct ChangedLine {
    added: bool,
    line: usize,
    text: String,
}

impl FileChange {
    fn new(change: &Change) -> Self {
        let (before, after) = change.texts().unwrap_or_default();
        let diff = line_diff(&before, &after);
        let (old, new) = (diff.old_slices(), diff.new_slices());
        let (mut lines, mut total) = (Vec::new(), 0);
        for (_, removed, added) in diff.ops().iter().map(DiffOp::as_tag_tuple).filter(|op| op.0 != DiffTag::Equal) {
            let (gone, come) = (&old[removed.clone()], &new[added.clone()]);
            for (added, start, own, other) in [(false, removed.start, gone, come), (true, added.start, come, gone)] {
                total += own.len();
                lines.extend(own.iter().enumerate().take(MOST_LINES - lines.len()).map(|(offset, text)| ChangedLine {
                    added,
                    line: start + offset + 1,
                    text: where_it_differs(text.trim_end(), other.get(offset).unwrap_or(&"")),
                }));
            }
        }
        let action = match (&change.before, &change.after) {
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "changed",
        };
        Self { path: change.path.clone(), action, more: total - lines.len(), lines }
    }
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
