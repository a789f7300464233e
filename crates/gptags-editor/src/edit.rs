//! The edits that the page asks for.

use crate::fixes;
use crate::refusal::Refusal;
use gptags_format::diagnostic::Kind;
use gptags_format::value::{self, FAMILY_PREFIX, ValueType};
use gptags_project::{
    CommentChoice, Error, ErrorKind, NewTag, Plan, RemoveOptions, RenameOptions, RetypeOptions, SplitOptions, Workspace,
};
use serde::Deserialize;
use std::fmt;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Edit {
    Add {
        name: String,
        file: Option<String>,
        comment: Option<String>,
        r#type: Option<String>,
        #[serde(default)]
        reuse: bool,
    },
    AddAll {
        tags: Vec<Listed>,
        file: String,
        r#type: Option<String>,
    },
    Copy {
        from: String,
        to: String,
    },
    Rename {
        from: String,
        to: String,
        merge: bool,
        redirect: Option<bool>,
    },
    RenameAll {
        renames: Vec<(String, String)>,
        merge: bool,
        redirect: Option<bool>,
    },
    Remove {
        #[serde(flatten)]
        tags: Names,
        shipped: bool,
    },
    MoveToFile {
        #[serde(flatten)]
        tags: Names,
        file: String,
        comments: Option<Comments>,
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
        #[serde(flatten)]
        tags: Names,
        r#type: String,
    },
    /// Changes a type so that saves are converted.
    Retype {
        #[serde(flatten)]
        tags: Names,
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
}

/// One line of a pasted list.
#[derive(Deserialize)]
pub(crate) struct Listed {
    name: String,
    comment: Option<String>,
}

/// The tags that an edit is about.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a `name`, or a list of `names`")]
pub(crate) enum Names {
    One { name: String },
    Several { names: Vec<String> },
}

impl Names {
    fn all(&self) -> Vec<&str> {
        match self {
            Self::One { name } => vec![name],
            Self::Several { names } => names.iter().map(String::as_str).collect(),
        }
    }
}

impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&subject(&self.all()))
    }
}

fn subject(names: &[&str]) -> String {
    if let [name] = names { format!("`{name}`") } else { format!("{} tags", names.len()) }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Comments {
    Moved,
    Target,
    Both,
}

impl From<Comments> for CommentChoice {
    fn from(comments: Comments) -> Self {
        match comments {
            Comments::Moved => Self::Moved,
            Comments::Target => Self::Target,
            Comments::Both => Self::Both,
        }
    }
}

impl Edit {
    /// A plan that changes something and could be written now.
    pub fn plan(&self, workspace: &Workspace) -> Result<Plan, Refusal> {
        let plan = self.ask(workspace)?;
        // The page offers only files that exist, so one that the edit would create has gone since.
        if let Self::Add { file: Some(file), .. } | Self::AddAll { file, .. } | Self::MoveToFile { file, .. } = self
            && workspace.file(file).is_err()
        {
            return Err(Refusal::stale(format!(
                "nothing was written: {file} has gone since you chose it; choose another"
            )));
        }
        if plan.changes().is_empty() {
            return Err(Refusal::new("the files are like that already, so there is nothing to change"));
        }
        plan.check_writable()?;
        Ok(plan)
    }

    fn ask(&self, workspace: &Workspace) -> Result<Plan, Refusal> {
        Ok(match self {
            Self::Add { name, file, comment, r#type, reuse } => {
                let mut tag = new_tag(name, comment.as_deref(), r#type.as_deref())?;
                tag.reuse = *reuse;
                if !reuse {
                    workspace.check_unlisted(name)?;
                }
                workspace.add(&[tag], file.as_deref())?
            }
            Self::AddAll { tags, file, r#type } => {
                let tags = tags.iter().map(|tag| new_tag(&tag.name, tag.comment.as_deref(), r#type.as_deref()));
                workspace.add(&tags.collect::<Result<Vec<_>, _>>()?, Some(file))?
            }
            Self::Copy { from, to } => workspace.copy_family(from, to)?,
            Self::Rename { from, to, merge, redirect } => {
                workspace.rename(from, to, &rename_options(*merge, *redirect)).map_err(offer_merge)?
            }
            Self::RenameAll { renames, merge, redirect } => {
                let pairs = Vec::from_iter(renames.iter().map(|(from, to)| (from.as_str(), to.as_str())));
                workspace.rename_all(&pairs, &rename_options(*merge, *redirect)).map_err(offer_merge)?
            }
            Self::Remove { tags, shipped } => {
                let mut options = RemoveOptions::default();
                options.force = *shipped;
                workspace.remove(&tags.all(), &options)?
            }
            Self::MoveToFile { tags, file, comments } => {
                workspace.move_listings(&tags.all(), None, file, comments.map(Into::into))?
            }
            Self::KeepOnly { name, file } => workspace.keep_one_listing(name, file)?,
            Self::Comment { name, text } => workspace.set_comment(name, text)?,
            Self::Type { tags, r#type } => match parse_type(r#type)? {
                (ValueType::Tag, family) => workspace.set_families(&tags.all(), family.as_deref()),
                (other, _) => workspace.set_types(&tags.all(), unless_default(other)),
            }
            .map_err(offer_retype)?,
            Self::Retype { tags, r#type, drop_values } => {
                let (value_type, family) = parse_type(r#type)?;
                let mut options = RetypeOptions::default();
                (options.drop_values, options.family) = (*drop_values, family);
                workspace.retype(&tags.all(), value_type, &options)?
            }
            Self::Split { name, child, drop_values } => {
                let mut options = SplitOptions::default();
                options.drop_values = *drop_values;
                workspace.split(name, child, &options)?
            }
            Self::Meta { name, key, value } => workspace.set_meta(name, key, value.as_deref())?,
            Self::RemoveRedirect { old, shipped } => workspace.remove_redirect(old, *shipped)?,
            Self::Scope { scope, declared } => {
                let others = workspace.vocabulary().scopes.iter().filter(|other| *other != scope);
                workspace.set_scopes(&Vec::from_iter(others.chain(declared.then_some(scope)).map(String::as_str)))?
            }
            Self::Fix { place, title } => fixes::plan(workspace, place, title)?,
            Self::Register { file, registered } => workspace.set_registered(file, *registered)?,
            Self::CreateFile { file } => workspace.create_file(file, true)?,
            Self::MoveFile { from, to } => workspace.move_file(from, to)?,
            Self::RemoveFile { file, shipped } => workspace.delete_file(file, *shipped)?,
        })
    }

    /// A name that it makes, whose parent the user typed and may have mistyped.
    pub fn new_name(&self) -> Option<&str> {
        match self {
            Self::Rename { to, .. } | Self::Copy { to, .. } => Some(to),
            Self::RenameAll { renames, .. } => renames.first().map(|(_, to)| to.as_str()),
            _ => None,
        }
    }

    /// Whether the redirects that are new in a file are its doing, and have not only come from another file.
    pub fn writes_redirects(&self) -> bool {
        matches!(self, Self::Rename { .. } | Self::RenameAll { .. } | Self::Fix { .. })
    }

    /// What it did, for the notice and the undo button.
    pub fn summary(&self) -> String {
        match self {
            Self::Add { name, .. } => format!("Added `{name}`"),
            Self::AddAll { tags, .. } => {
                format!("Added {}", subject(&Vec::from_iter(tags.iter().map(|tag| &*tag.name))))
            }
            Self::Copy { from, to } => format!("Duplicated `{from}` as `{to}`"),
            Self::Rename { from, to, merge: true, .. } => format!("Merged `{from}` into `{to}`"),
            Self::Rename { from, to, .. } => format!("Renamed `{from}` to `{to}`"),
            Self::RenameAll { renames, .. } => {
                format!("Moved {}", subject(&Vec::from_iter(renames.iter().map(|(from, _)| &**from))))
            }
            Self::Remove { tags, .. } => format!("Removed {tags}"),
            Self::MoveToFile { tags, file, .. } => format!("Moved {tags} to {file}"),
            Self::KeepOnly { name, file } => format!("Kept `{name}` only in {file}"),
            Self::Comment { name, .. } => format!("Changed the comment of `{name}`"),
            Self::Type { tags, r#type } => format!("Set the type of {tags} to `{type}`"),
            Self::Retype { tags, r#type, .. } => format!("Changed the type of {tags} to `{type}`"),
            Self::Split { name, child, .. } => format!("Split `{name}` into `{child}`"),
            Self::Meta { name, key, value: Some(_) } => format!("Set the {key} of `{name}`"),
            Self::Meta { name, key, value: None } => format!("Removed the {key} of `{name}`"),
            Self::RemoveRedirect { old, .. } => format!("Deleted the redirect of `{old}`"),
            Self::Scope { scope, declared: true } => format!("Added the scope `{scope}`"),
            Self::Scope { scope, declared: false } => format!("Removed the scope `{scope}`"),
            Self::Fix { title, .. } => format!("Fixed: {title}"),
            Self::Register { file, registered: true } => format!("Registered {file}"),
            Self::Register { file, registered: false } => format!("Made {file} a draft"),
            Self::CreateFile { file } => format!("Created {file}"),
            Self::MoveFile { from, to } => format!("Moved {from} to {to}"),
            Self::RemoveFile { file, .. } => format!("Deleted {file}"),
        }
    }
}

/// A type as a file writes it, and the family that it names.
fn parse_type(text: &str) -> Result<(ValueType, Option<String>), Error> {
    match text.strip_prefix(FAMILY_PREFIX) {
        Some(family) => Ok((ValueType::Tag, Some(family.to_owned()))),
        None => Ok((value::parse_type(text)?, None)),
    }
}

/// The default type needs no declaration.
fn unless_default(value_type: ValueType) -> Option<ValueType> {
    (value_type != ValueType::default()).then_some(value_type)
}

fn new_tag(name: &str, comment: Option<&str>, value_type: Option<&str>) -> Result<NewTag, Error> {
    let (value_type, family) = value_type.map(parse_type).transpose()?.unwrap_or_default();
    let mut tag = NewTag::new(name);
    (tag.comment, tag.value_type, tag.family) = (comment.map(str::to_owned), unless_default(value_type), family);
    Ok(tag)
}

fn rename_options(merge: bool, redirect: Option<bool>) -> RenameOptions {
    let mut options = RenameOptions::default();
    (options.merge, options.redirect) = (merge, redirect);
    options
}

fn offer_merge(error: Error) -> Refusal {
    match error.kind {
        ErrorKind::Exists => {
            Refusal::needs_consent(format!("{}; choose another name, or merge the two", error.message))
        }
        _ => error.into(),
    }
}

/// The page then offers the edit that converts saves.
fn offer_retype(error: Error) -> Refusal {
    let has_shipped = error.problems.iter().any(|problem| problem.kind == Kind::Lock);
    if has_shipped { Refusal::needs_consent(error.message) } else { error.into() }
}
