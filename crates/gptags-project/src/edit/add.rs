//! Adds tags.

use super::Edit;
use super::file::TAGS;
use super::list::Entry;
use crate::error::{Error, ErrorKind, legal};
use crate::plan::Plan;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::project::Project;
use gptags_format::name;
use gptags_format::value::ValueType;
use std::collections::{BTreeMap, BTreeSet};

/// The file that a project's first tags go to.
pub(crate) const FIRST_FILE: &str = "tags/game.gptags";

/// A tag to add.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewTag {
    /// Its full name.
    pub name: String,
    /// Its comment.
    pub comment: Option<String>,
    /// Its type.
    pub value_type: Option<ValueType>,
}

impl NewTag {
    /// A tag without a comment or a type.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Project {
    /// Lists tags in `file`, which is created if need be, or each in its [`default_file`](Self::default_file).
    ///
    /// A tag that is listed already (in `file`, if one is named) only gets the comment and type given.
    pub fn add(&self, tags: &[NewTag], file: Option<&str>) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        let mut additions = BTreeMap::<&str, BTreeSet<&str>>::new();
        for tag in tags {
            self.check_name(&tag.name)?;
            let listings = self.hierarchy().get(&tag.name).map_or(&[][..], |node| &node.listings);
            let mut listed = listings.iter().map(|listing| &self.files()[listing.file]);
            let holder = listed.clone().find(|holder| file.map_or(holder.registered, |file| holder.path() == file));
            let path = match (holder, file) {
                (Some(holder), _) => holder.path(),
                (None, Some(file)) => file,
                (None, None) => self.default_file(&tag.name)?,
            };
            if let Some(other) = holder.or_else(|| listed.next()) {
                let also = if holder.is_some() { "already" } else { "as well" };
                edit.note(&tag.name, format!("`{}` is listed in {} {also}", tag.name, other.path()), "");
            }
            if holder.is_none() {
                edit.file_or_new(path)?;
                additions.entry(path).or_default().insert(&tag.name);
                edit.notes.extend(self.case_twin(&tag.name));
            }
            if let Some(comment) = &tag.comment {
                edit.set_comment(&tag.name, comment, path)?;
            }
            if let Some(ty) = tag.value_type {
                edit.set_type(&tag.name, Some(ty), path)?;
            }
        }
        for (path, names) in additions {
            edit.file(path)?.edit(TAGS, |tags| tags.insert(names.into_iter().map(Entry::item)));
        }
        edit.finish()
    }

    /// Whether a new tag may have this name: it is legal, and neither it nor a parent is redirected.
    pub fn check_name(&self, name: &str) -> Result<(), Error> {
        legal(name)?;
        let redirects = &self.merged().vocabulary.redirects;
        name::lineage(name).find(|part| redirects.contains_key(*part)).map_or(Ok(()), |old| Err(self.old_name(old)))
    }

    /// The registered file that holds the most of a new tag's nearest relatives; else the only registered file; else
    /// `tags/game.gptags`.
    pub fn default_file(&self, name: &str) -> Result<&str, Error> {
        for family in name::lineage(name) {
            let mut counts = BTreeMap::<usize, usize>::new();
            for listing in self.hierarchy().family(family).iter().flat_map(|node| &node.listings) {
                *counts.entry(listing.file).or_default() += 1;
            }
            let files = counts.into_iter().rev().map(|(file, count)| (&self.files()[file], count));
            if let Some((file, _)) = files.filter(|(file, _)| file.registered).max_by_key(|(_, count)| *count) {
                return Ok(file.path());
            }
        }
        let paths: Vec<&str> = self.files().iter().filter(|file| file.registered).map(|file| file.path()).collect();
        match paths[..] {
            [only] => Ok(only),
            _ if paths.contains(&FIRST_FILE) || self.file(FIRST_FILE).is_err() => Ok(FIRST_FILE),
            _ => {
                let message = format!("no registered file has relatives of `{name}`, and {FIRST_FILE} is a draft");
                Err(Error::new(ErrorKind::Invalid, message, "name the file"))
            }
        }
    }

    /// A warning if a new name, or one of its parents, differs only by case from a tag.
    pub fn case_twin(&self, name: &str) -> Option<Problem> {
        let hierarchy = self.hierarchy();
        let new = name::lineage(name).take_while(|part| hierarchy.find(part).is_none()).last()?;
        let siblings = hierarchy.children(name::parent(new).and_then(|parent| hierarchy.find(parent)));
        let twin = siblings.map(|index| &hierarchy.nodes()[index].name).find(|twin| twin.eq_ignore_ascii_case(new))?;
        let message = format!("`{new}` and `{twin}` differ only by case, and are two tags");
        Some(Problem::new(Severity::Warning, ProblemKind::Case, message, "").about(new))
    }
}
