//! The edits that the page asks for.

use crate::fixes;
use crate::rejection::Rejection;
use crate::session::State;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_project::{
    CommentChoice, Declared, Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, Workspace,
};
use serde::Deserialize;
use std::collections::HashSet;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Edit {
    /// Adds those of the tags that are new, and leaves the others as they are.
    Add {
        tags: Vec<Listed>,
        file: Option<String>,
        r#type: Option<String>,
        #[serde(default)]
        reuse: bool,
    },
    Copy {
        from: String,
        to: String,
    },
    Rename {
        renames: Vec<(String, String)>,
        merge: bool,
        redirect: Option<bool>,
    },
    Remove {
        names: Vec<String>,
        shipped: bool,
    },
    MoveToFile {
        names: Vec<String>,
        file: String,
        comments: Option<CommentChoice>,
    },
    KeepOnly {
        name: String,
        file: String,
    },
    Comment {
        name: String,
        text: String,
    },
    /// Declares a type, and leaves saves as they are.
    Type {
        names: Vec<String>,
        r#type: String,
    },
    /// Changes a type so that saves are converted.
    Retype {
        names: Vec<String>,
        r#type: String,
        drop_values: bool,
    },
    Split {
        name: String,
        child: String,
        drop_values: bool,
    },
    Meta {
        name: String,
        key: String,
        value: Option<String>,
    },
    RemoveRedirect {
        old: String,
        shipped: bool,
    },
    Scope {
        scope: String,
        declared: bool,
    },
    Fix {
        place: String,
        title: String,
    },
    Register {
        file: String,
        registered: bool,
    },
    CreateFile {
        file: String,
    },
    MoveFile {
        from: String,
        to: String,
    },
    RemoveFile {
        file: String,
        shipped: bool,
    },
    /// Takes a step back. That is a step too, and taking it back is redo.
    Revert {
        step: u64,
    },
}

/// A tag to add.
#[derive(Deserialize)]
pub(crate) struct Listed {
    name: String,
    comment: Option<String>,
}

/// An edit that changes something, and could be written now.
pub(crate) struct Planned {
    pub plan: Plan,
    /// What it does, for the notice and the undo button.
    pub summary: String,
    /// For its preview, beside the plan's own notes.
    pub remarks: Vec<Diagnostic>,
}

impl Edit {
    pub fn plan(&self, state: &State) -> Result<Planned, Rejection> {
        let mut remarks = Vec::new();
        let (plan, summary) = self.ask(state, &mut remarks)?;
        // The page offers only files that exist, so one that the edit would create has gone since.
        if let Self::Add { file: Some(file), .. } | Self::MoveToFile { file, .. } = self
            && state.workspace.file(file).is_err()
        {
            return Err(Rejection::stale(format!(
                "nothing was written: {file} has gone since you chose it; choose another"
            )));
        }
        if plan.changes().is_empty() {
            return Err(Rejection::new("the files are like that already, so there is nothing to change"));
        }
        plan.check_writable()?;
        Ok(Planned { plan, summary, remarks })
    }

    fn ask(&self, state: &State, remarks: &mut Vec<Diagnostic>) -> Result<(Plan, String), Rejection> {
        let workspace = &state.workspace;
        Ok(match self {
            Self::Add { tags, file, r#type, reuse } => {
                let declared = r#type.as_deref().map_or(Ok(None), unless_default)?;
                let tags = tags.iter().map(|Listed { name, comment }| NewTag {
                    name: name.clone(),
                    comment: comment.clone(),
                    declared: declared.clone(),
                    reuse: *reuse,
                });
                let tags = only_new(workspace, tags.collect(), remarks)?;
                let names = Vec::from_iter(tags.iter().map(|tag| &tag.name));
                (workspace.add(&tags, file.as_deref())?, format!("Added {}", subject(&names)))
            }
            Self::Copy { from, to } => {
                remarks.extend(workspace.new_parent(to));
                (workspace.copy_family(from, to)?, format!("Duplicated `{from}` as `{to}`"))
            }
            Self::Rename { renames, merge, redirect } => {
                remarks.extend(renames.first().and_then(|(_, to)| workspace.new_parent(to)));
                rename(workspace, renames, &RenameOptions { merge: *merge, redirect: *redirect })?
            }
            Self::Remove { names, shipped } => {
                let options = RemoveOptions { force: *shipped, ..RemoveOptions::default() };
                (workspace.remove(&borrowed(names), &options)?, format!("Removed {}", subject(names)))
            }
            Self::MoveToFile { names, file, comments } => (
                workspace.move_listings(&borrowed(names), None, file, *comments)?,
                format!("Moved {} to {file}", subject(names)),
            ),
            Self::KeepOnly { name, file } => {
                (workspace.keep_one_listing(name, file)?, format!("Kept `{name}` only in {file}"))
            }
            Self::Comment { name, text } => {
                (workspace.set_comment(name, text)?, format!("Changed the comment of `{name}`"))
            }
            Self::Type { names, r#type } => {
                let plan = workspace.set_type(&borrowed(names), unless_default(r#type)?.as_ref())?;
                (plan, format!("Set the type of {} to `{type}`", subject(names)))
            }
            Self::Retype { names, r#type, drop_values } => {
                let plan = workspace.retype(&borrowed(names), &Declared::parse(r#type)?, *drop_values)?;
                (plan, format!("Changed the type of {} to `{type}`", subject(names)))
            }
            Self::Split { name, child, drop_values } => {
                (workspace.split(name, child, &[], *drop_values)?, format!("Split `{name}` into `{child}`"))
            }
            Self::Meta { name, key, value } => {
                let verb = if value.is_some() { "Set" } else { "Removed" };
                (workspace.set_meta(name, key, value.as_deref())?, format!("{verb} the {key} of `{name}`"))
            }
            Self::RemoveRedirect { old, shipped } => {
                (workspace.remove_redirect(old, *shipped)?, format!("Deleted the redirect of `{old}`"))
            }
            Self::Scope { scope, declared } => {
                let verb = if *declared { "Added" } else { "Removed" };
                (workspace.declare_scope(scope, *declared)?, format!("{verb} the scope `{scope}`"))
            }
            Self::Fix { place, title } => (fixes::plan(workspace, place, title)?, format!("Fixed: {title}")),
            Self::Register { file, registered } => {
                let summary = if *registered { format!("Registered {file}") } else { format!("Made {file} a draft") };
                (workspace.set_registered(file, *registered)?, summary)
            }
            Self::CreateFile { file } => (workspace.create_file(file, true)?, format!("Created {file}")),
            Self::MoveFile { from, to } => (workspace.move_file(from, to)?, format!("Moved {from} to {to}")),
            Self::RemoveFile { file, shipped } => (workspace.delete_file(file, *shipped)?, format!("Deleted {file}")),
            Self::Revert { step } => {
                let (applied, summary) = state.steps.get(*step)?;
                (workspace.undo(applied).map_err(explain_conflict)?, summary.clone())
            }
        })
    }

    /// Whether the redirects that are new in a file are its doing, and have not only come from another file.
    pub fn writes_redirects(&self) -> bool {
        matches!(self, Self::Rename { .. } | Self::Fix { .. })
    }
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn subject(names: &[impl AsRef<str>]) -> String {
    if let [name] = names { format!("`{}`", name.as_ref()) } else { format!("{} tags", names.len()) }
}

/// The default type needs no declaration.
fn unless_default(written: &str) -> Result<Option<Declared>, Error> {
    Ok(Some(Declared::parse(written)?).filter(|declared| *declared != Declared::default()))
}

/// Leaves out repeats, and with a remark each tag that exists. An implied parent stays if it would only be listed.
fn only_new(
    workspace: &Workspace,
    mut tags: Vec<NewTag>,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Vec<NewTag>, Rejection> {
    let mut seen = HashSet::new();
    tags.retain(|tag| seen.insert(tag.name.clone()));
    tags.retain(|new| {
        let Some(old) = workspace.tags().get(&new.name) else { return true };
        let retypes = new.declared.as_ref().is_some_and(|new| Some(new.value_type) != old.value_type());
        let message = match old.facts.listings.first() {
            Some(listing) => format!("`{}` is in {} already", old.name, workspace.files()[listing.file].path()),
            None if retypes || (new.comment.is_some() && old.comment().is_some()) => {
                format!("`{}` is a parent already", old.name)
            }
            None => return true,
        };
        remarks.push(Diagnostic::note(Kind::SideEffect, format!("{message}, and stays as it is")));
        false
    });
    match &remarks[..] {
        _ if !tags.is_empty() => Ok(tags),
        [only] => Err(Rejection::new(format!("{}; select it to change its type or its comment", only.message))),
        _ => Err(Rejection::new("all of these tags exist already")),
    }
}

fn rename(
    workspace: &Workspace,
    renames: &[(String, String)],
    options: &RenameOptions,
) -> Result<(Plan, String), Rejection> {
    let pairs = Vec::from_iter(renames.iter().map(|(from, to)| (from.as_str(), to.as_str())));
    let (plan, summary) = match pairs[..] {
        [(from, to)] if options.merge => (workspace.rename(from, to, options), format!("Merged `{from}` into `{to}`")),
        [(from, to)] => (workspace.rename(from, to, options), format!("Renamed `{from}` to `{to}`")),
        _ => (workspace.rename_all(&pairs, options), format!("Moved {} tags", pairs.len())),
    };
    let instead = if pairs.len() == 1 { "choose another name" } else { "rename one of them first" };
    let offer_merge = |error: Error| match error.kind {
        ErrorKind::Exists => Rejection::needs_consent(format!("{}; {instead}, or tick Merge", error.message)),
        _ => error.into(),
    };
    Ok((plan.map_err(offer_merge)?, summary))
}

fn explain_conflict(mut error: Error) -> Error {
    if error.kind == ErrorKind::Conflict {
        error.help = "going on would wipe out a later change, made on disk or in another tab".to_owned();
    }
    error
}
