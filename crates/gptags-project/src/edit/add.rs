//! Adds tags.

use super::describe::Description;
use super::list::Entry;
use super::open_file::{COMMENTS, TAGS, TYPES};
use super::{Edit, plain_path};
use crate::validate::Effect;
use crate::{Declared, Error, ErrorKind, Plan, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::{name, suggest};
use std::collections::{BTreeMap, BTreeSet};

/// The file that a project's first tags go to.
pub(crate) const FIRST_FILE: &str = "tags/game.gptags";

/// A tag to add.
#[derive(Clone, Debug, Default)]
pub struct NewTag {
    /// Its full name.
    pub name: String,
    /// Its comment.
    pub comment: Option<String>,
    /// Its type. A tag that stays a `tag` keeps its family, unless another is given.
    pub declared: Option<Declared>,
    /// Allows an old name of another tag. Saves that hold it from before still load as that other tag, and the plan lists
    /// the uses of the name [to review](Plan::to_review).
    pub reuse: bool,
}

impl NewTag {
    /// A tag without a comment or a type.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Workspace {
    /// Lists tags in `file`, which is created if need be, or each in its [`default_file`](Self::default_file).
    ///
    /// A tag that is listed already (in `file`, if one is named) only gets the comment and type given.
    pub fn add(&self, tags: &[NewTag], file: Option<&str>) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        let file = file.map(plain_path);
        let file = file.as_deref();
        let (mut comments, mut types) = (BTreeMap::new(), BTreeMap::new());
        let mut additions = BTreeMap::<&str, BTreeSet<&str>>::new();
        tags.iter()
            .try_for_each(|tag| if tag.reuse { Ok(name::check(&tag.name)?) } else { self.check_name(&tag.name) })?;
        let reused = Vec::from_iter(tags.iter().filter(|tag| tag.reuse).map(|tag| tag.name.as_str()));
        if !reused.is_empty() {
            edit.free_old_names(&reused)?;
        }
        for tag in tags {
            let listings = self.tags().get(&tag.name).map_or(&[][..], |member| &member.facts.listings);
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
                edit.notes.extend(self.case_clash(&tag.name));
                edit.notes.extend(self.hidden_duplicate(&tag.name));
            }
            if let Some(comment) = &tag.comment {
                comments.insert(tag.name.as_str(), Description::comment(comment, path));
            }
            if let Some(new) = &tag.declared {
                let old = self.tags().get(&tag.name).and_then(|old| old.declared());
                let old = old.filter(|old| old.value_type == new.value_type && new.family.is_none());
                types.insert(tag.name.as_str(), Description::value_type(old.as_ref().or(Some(new)), path));
            }
        }
        for (path, names) in additions {
            edit.file(path)?.edit(TAGS, |tags| tags.insert(names.into_iter().map(Entry::item)));
        }
        edit.describe(COMMENTS, &comments)?;
        edit.describe(TYPES, &types)?;
        // A draft's tag, or its parent, may just have joined the build.
        let mut known = tags.iter().flat_map(|tag| name::lineage(&tag.name)).filter_map(|name| self.tags().get(name));
        if known.any(|tag| !tag.facts.registered) {
            edit.carry_facts(file)?;
        }
        edit.finish(Effect::KeepsTags)
    }

    /// Whether a new tag may have this name: it is legal, and neither it nor a parent is redirected.
    pub fn check_name(&self, name: &str) -> Result<(), Error> {
        name::check(name)?;
        let redirects = &self.vocabulary().redirects;
        name::lineage(name)
            .find(|part| redirects.contains_key(*part))
            .map_or(Ok(()), |old| Err(self.old_name_error(old)))
    }

    /// As [`check_name`](Self::check_name), and refuses a tag that is listed already. An implied parent can be listed.
    pub fn check_unlisted(&self, name: &str) -> Result<(), Error> {
        self.check_name(name)?;
        let Some(listing) = self.tags().get(name).and_then(|tag| tag.facts.listings.first()) else { return Ok(()) };
        Err(Error::new(ErrorKind::Exists, format!("`{name}` is in {} already", self.files()[listing.file].path()), ""))
    }

    /// The registered file that holds the most of a new tag's nearest relatives; else the only registered file; else
    /// `tags/game.gptags`.
    pub fn default_file(&self, name: &str) -> Result<&str, Error> {
        for family in name::lineage(name) {
            let mut counts = BTreeMap::<usize, usize>::new();
            for listing in self.tags().family(family).flat_map(|member| &member.facts.listings) {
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

    /// A warning if a file that cannot be read, as during a merge conflict, seems to list a new name.
    pub fn hidden_duplicate(&self, name: &str) -> Option<Diagnostic> {
        let quoted = format!("\"{name}\"");
        let mut unread = self.broken_files_naming(name).filter(|file| !file.tags.iter().any(|tag| tag.value == name));
        let (file, start) = unread.find_map(|file| Some((file, file.text.as_str().find(&quoted)?)))?;
        let message = format!("{} has an error, and seems to list `{name}` already", file.path());
        let warning = Diagnostic::warning(Kind::Duplicate, message).help("repair that file, then keep one listing");
        Some(warning.at(&file.text, start..start + quoted.len()).about(name))
    }

    /// A warning if a new name, or one of its parents, differs only by case from a tag.
    pub fn case_clash(&self, name: &str) -> Option<Diagnostic> {
        let new = name::lineage(name).take_while(|part| self.tags().get(part).is_none()).last()?;
        let other = self.tags().siblings(new).find(|other| other.eq_ignore_ascii_case(new))?;
        let message = format!("`{new}` and `{other}` differ only by case, and are two tags");
        Some(Diagnostic::warning(Kind::Case, message).about(new))
    }

    /// A note if giving a tag this name would make a new parent. That is legal, but it is also what a slip in a parent's
    /// name looks like, so the help names any like it that exist.
    pub fn new_parent(&self, name: &str) -> Option<Diagnostic> {
        let new = name::lineage(name).skip(1).take_while(|part| self.tags().get(part).is_none()).last()?;
        let help = suggest::advice(new, self.tags().siblings(new), "");
        let message = format!("`{new}` is not a tag yet, so it becomes a new parent");
        Some(Diagnostic::note(Kind::SideEffect, message).help(help).about(new))
    }
}
