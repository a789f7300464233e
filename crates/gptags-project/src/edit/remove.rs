//! Removes tags and files, and all that would be left pointing at nothing.

use super::Edit;
use super::file::{COMMENTS, REDIRECTS, TAGS, TYPES};
use crate::error::Error;
use crate::hierarchy::Node;
use crate::plan::Plan;
use crate::problem::{self, Problem, ProblemKind, Severity};
use crate::project::Project;
use crate::scan::{Form, Usages};
use gptags_format::document::Document;
use gptags_format::name;
use std::collections::{BTreeMap, BTreeSet};

/// How to remove tags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RemoveOptions {
    /// Only from this file. A tag that another file has too lives on.
    pub file: Option<String>,
    /// Only the tag's own listing: with children it stays, as an implied parent.
    pub keep_children: bool,
    /// Also tags that have shipped, which then leave the lock.
    pub force: bool,
}

/// What is left of a tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Life {
    Gone,
    Draft,
    Registered,
}

impl Project {
    /// Removes tags and all under them, with their comments, their types and the redirects that lead to them. The
    /// plan's notes show what still uses them.
    pub fn remove(&self, tags: &[&str], options: &RemoveOptions) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        let in_scope = |file: &Document| options.file.as_ref().is_none_or(|only| only == file.path());
        let named =
            |key: &str| tags.iter().any(|&tag| key == tag || (!options.keep_children && name::is_under(key, tag)));
        for tag in tags {
            self.listed_in(tag, options.file.as_deref())?;
            for file in self.files_naming(tag).filter(|file| in_scope(file)) {
                edit.file(file.path())?.edit(TAGS, |list| list.take(named));
            }
        }
        let usages = self.usages();
        let mut life = self.life(|file, node| in_scope(file) && named(&node.name));
        for parent in tags.iter().flat_map(|tag| name::lineage(tag).skip(1)).filter(|parent| !named(parent)) {
            let Some((index, home)) = self.hierarchy().find(parent).zip(self.home(parent)) else { continue };
            let was = Life::in_file(home);
            if let Some(reason) = (life[index] < was).then(|| self.anchor(parent, &usages)).flatten() {
                edit.keep_parent(parent, home.path(), reason)?;
                for index in name::lineage(parent).filter_map(|name| self.hierarchy().find(name)) {
                    life[index] = life[index].max(was);
                }
            }
        }
        edit.clean_up(&life, None, options.force)?;
        edit.still_used(&life, &usages);
        edit.finish_with(&usages, None)
    }

    /// Deletes a tag file, and so the tags that no other has. What it says of tags that live on moves to their files.
    pub fn delete_file(&self, path: &str, force: bool) -> Result<Plan, Error> {
        let mut edit = Edit::new(self);
        edit.file(path)?;
        let (life, usages) = (self.life(|file, _| file.path() == path), self.usages());
        edit.clean_up(&life, Some(path), force)?;
        edit.files.insert(path.to_owned(), None);
        edit.still_used(&life, &usages);
        edit.finish_with(&usages, None)
    }

    /// What is left of each tag of the hierarchy without some listings.
    fn life(&self, dropped: impl Fn(&Document, &Node) -> bool) -> Vec<Life> {
        let nodes = self.hierarchy().nodes();
        let mut life = vec![Life::Gone; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let kept =
                node.listings.iter().map(|listing| &self.files()[listing.file]).filter(|file| !dropped(file, node));
            life[index] = kept.map(Life::in_file).fold(life[index], Life::max);
            if let Some(parent) = node.parent {
                life[parent] = life[parent].max(life[index]);
            }
        }
        life
    }
}

impl Life {
    fn in_file(file: &Document) -> Self {
        if file.registered { Self::Registered } else { Self::Draft }
    }
}

impl Edit<'_> {
    fn still_used(&mut self, life: &[Life], usages: &Usages) {
        let hierarchy = self.project.hierarchy();
        let mut notes = Vec::new();
        for (file, hit, tag) in usages.all().filter(|(_, hit, _)| hit.form != Form::Mention) {
            let Some(index) = tag.and_then(|tag| hierarchy.find(tag)) else { continue };
            let node = &hierarchy.nodes()[index];
            if life[index] < if node.registered { Life::Registered } else { Life::Draft } {
                let message =
                    format!("`{}` {} used here", node.name, if hit.certain { "is still" } else { "may still be" });
                notes.push(usages.problem(
                    file,
                    hit,
                    Problem::new(Severity::Warning, ProblemKind::StillUsed, message, ""),
                ));
            }
        }
        problem::sort(&mut notes);
        self.notes.extend(notes);
    }

    /// Takes comments, types and redirects out of the files where they can no longer be: those of a tag that is gone
    /// are dropped, and the others follow their tag.
    fn clean_up(&mut self, life: &[Life], deleted: Option<&str>, force: bool) -> Result<(), Error> {
        let project = self.project;
        let (hierarchy, merged) = (project.hierarchy(), project.merged());
        let index_of =
            |name: &str| hierarchy.find(merged.resolve(name).map_or(name, |index| merged.vocabulary.name(index)));
        let unbaked =
            |name: &str| merged.resolve(name).and(index_of(name)).is_some_and(|index| life[index] < Life::Registered);
        self.retire(unbaked, force)?;
        for file in project.files() {
            let doomed = deleted == Some(file.path());
            let keys: [(&str, Vec<(&str, &str)>); 3] = [
                (COMMENTS, file.comments.iter().map(|(tag, _)| (&*tag.value, &*tag.value)).collect()),
                (TYPES, file.types.iter().map(|(tag, _)| (&*tag.value, &*tag.value)).collect()),
                (REDIRECTS, file.redirects.iter().map(|(old, new)| (&*old.value, &*new.value)).collect()),
            ];
            for (field, keys) in keys {
                let leaves = |tag: &str| index_of(tag).filter(|&index| doomed || life[index] < Life::in_file(file));
                let leaving: BTreeMap<&str, usize> =
                    keys.into_iter().filter_map(|(key, tag)| Some((key, leaves(tag)?))).collect();
                if leaving.is_empty() {
                    continue;
                }
                let mut heirs = BTreeMap::<&str, Vec<_>>::new();
                for entry in self.file(file.path())?.edit(field, |list| list.take(|key| leaving.contains_key(key))) {
                    let index = leaving[entry.key.as_str()];
                    // What a draft says must not reach the build by the way.
                    let fits = |heir: &&Document| {
                        heir.path() != file.path() && Life::in_file(heir) == life[index].min(Life::in_file(file))
                    };
                    let heir = hierarchy.nodes()[index].files.iter().map(|&index| &project.files()[index]).find(fits);
                    match heir {
                        Some(heir) => heirs.entry(heir.path()).or_default().push(entry),
                        None if field == REDIRECTS => {
                            self.note(&entry.key, format!("the redirect of `{}` goes too", entry.key), "");
                        }
                        None => {}
                    }
                }
                for (heir, mut entries) in heirs {
                    self.file(heir)?.edit(field, |list| {
                        let there: BTreeSet<&str> = list.entries.iter().map(|entry| entry.key.as_str()).collect();
                        entries.retain(|entry| !there.contains(entry.key.as_str()));
                        list.insert(entries);
                    });
                }
            }
        }
        Ok(())
    }
}
