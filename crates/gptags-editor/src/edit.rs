//! The edits that the page asks for, and the check that each is based on the files as they are.

use crate::refusal::Refusal;
use gptags_format::diagnostic::Kind;
use gptags_format::value::{self, ValueType};
use gptags_project::{Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, Version, Workspace};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Edit {
    Add { name: String, file: String },
    Rename { from: String, to: String, merge: bool },
    Remove { name: String, shipped: bool },
    KeepOnly { name: String, file: String },
    MoveToFile { name: String, file: String },
    Comment { name: String, text: String },
    Type { name: String, r#type: String },
    Register { file: String, registered: bool },
    CreateFile { file: String },
    MoveFile { from: String, to: String },
    RemoveFile { file: String, shipped: bool },
}

impl Edit {
    /// A plan that changes something and could be written now.
    pub fn plan(&self, workspace: &Workspace) -> Result<Plan, Refusal> {
        let plan = match self {
            Self::Add { name, file } => {
                workspace.check_unlisted(name)?;
                let plan = workspace.add(&[NewTag::new(name)], Some(file))?;
                check_exists(workspace, file)?;
                plan
            }
            Self::Rename { from, to, merge } => {
                let mut options = RenameOptions::default();
                options.merge = *merge;
                workspace.rename(from, to, &options).map_err(|error| match error.kind {
                    ErrorKind::Exists => {
                        Refusal::needs_consent(format!("{}; choose another name, or merge the two", error.message))
                    }
                    _ => error.into(),
                })?
            }
            Self::Remove { name, shipped } => {
                let mut options = RemoveOptions::default();
                options.force = *shipped;
                workspace.remove(&[name], &options)?
            }
            Self::KeepOnly { name, file } => workspace.keep_one_listing(name, file)?,
            Self::MoveToFile { name, file } => {
                let plan = workspace.move_listing(name, None, file)?;
                check_exists(workspace, file)?;
                plan
            }
            Self::Comment { name, text } => workspace.set_comment(name, text)?,
            Self::Type { name, r#type } => {
                let declared = value::parse_type(r#type).map_err(Error::from)?;
                workspace.set_type(name, Some(declared).filter(|&declared| declared != ValueType::default()))?
            }
            Self::Register { file, registered } => workspace.set_registered(file, *registered)?,
            Self::CreateFile { file } => workspace.create_file(file, true)?,
            Self::MoveFile { from, to } => workspace.move_file(from, to)?,
            Self::RemoveFile { file, shipped } => workspace.delete_file(file, *shipped)?,
        };
        if plan.changes().is_empty() {
            return Err(Refusal::new("the files are like that already, so there is nothing to change"));
        }
        plan.check_writable()?;
        Ok(plan)
    }

    /// The names that it gives to tags that exist.
    pub fn new_names(&self) -> Vec<String> {
        if let Self::Rename { to, .. } = self { vec![to.clone()] } else { Vec::new() }
    }

    /// What it did, for the notice and the undo button.
    pub fn summary(&self) -> String {
        match self {
            Self::Add { name, .. } => format!("Added `{name}`"),
            Self::Rename { from, to, merge: true } => format!("Merged `{from}` into `{to}`"),
            Self::Rename { from, to, .. } => format!("Renamed `{from}` to `{to}`"),
            Self::Remove { name, .. } => format!("Removed `{name}`"),
            Self::KeepOnly { name, file } => format!("Kept `{name}` only in {file}"),
            Self::MoveToFile { name, file } => format!("Moved `{name}` to {file}"),
            Self::Comment { name, .. } => format!("Changed the comment of `{name}`"),
            Self::Type { name, r#type } => format!("Set the type of `{name}` to `{type}`"),
            Self::Register { file, registered: true } => format!("Registered {file}"),
            Self::Register { file, registered: false } => format!("Made {file} a draft"),
            Self::CreateFile { file } => format!("Created {file}"),
            Self::MoveFile { from, to } => format!("Moved {from} to {to}"),
            Self::RemoveFile { file, .. } => format!("Deleted {file}"),
        }
    }
}

/// The page offers only files that exist, so one that the edit would create has gone since.
fn check_exists(workspace: &Workspace, file: &str) -> Result<(), Refusal> {
    let gone = |_| Refusal::stale(format!("nothing was written: {file} has gone since you chose it; choose another"));
    workspace.file(file).map(drop).map_err(gone)
}

/// Whether source or data files would no longer build or load.
pub(crate) fn breaks(plan: &Plan) -> bool {
    plan.notes().iter().any(|note| note.kind == Kind::StillUsed)
}

/// Refuses a plan that must not be written unseen.
pub(crate) fn check_harmless(plan: &Plan) -> Result<(), Refusal> {
    if breaks(plan) {
        return Err(Refusal::needs_consent(
            "this would break source or data files; look at its preview first".to_owned(),
        ));
    }
    Ok(())
}

/// A version as text, since a JavaScript number cannot hold 64 bits.
pub(crate) fn version_text(version: Version) -> String {
    format!("{:016x}", version.0)
}

/// What the user saw when deciding on an edit, as a version for each path.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Basis {
    /// The tag files. Those that the edit does not touch may have changed.
    Files(BTreeMap<String, String>),
    /// The changes of a preview. Exactly these are written, or none.
    Preview(BTreeMap<String, String>),
}

impl Basis {
    pub fn of_preview(plan: &Plan) -> Self {
        Self::Preview(previewed(plan))
    }

    pub fn check(&self, plan: &Plan) -> Result<(), Refusal> {
        let (stale, since) = match self {
            Self::Files(seen) => {
                let mut changes = plan.changes().iter();
                let stale = changes.find(|change| {
                    seen.get(&change.path) != change.before.as_deref().map(Version::of).map(version_text).as_ref()
                });
                (stale.map(|change| change.path.clone()), "you began this edit")
            }
            Self::Preview(seen) => {
                let now = previewed(plan);
                (seen.keys().chain(now.keys()).find(|&path| seen.get(path) != now.get(path)).cloned(), "the preview")
            }
        };
        let Some(path) = stale else {
            return if let Self::Files(_) = self { check_harmless(plan) } else { Ok(()) };
        };
        Err(Refusal::stale(format!(
            "nothing was written: {path} has changed since {since}, on disk or in another tab; \
             look at what is shown now, and try again"
        )))
    }
}

fn previewed(plan: &Plan) -> BTreeMap<String, String> {
    plan.changes()
        .iter()
        .map(|change| (change.path.clone(), version_text(Version::of((&change.before, &change.after)))))
        .collect()
}
