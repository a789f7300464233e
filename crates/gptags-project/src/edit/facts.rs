//! A tag's facts travel with it: its comment, type, metadata and history, and the redirects that lead to it.
//!
//! An edit moves or removes only listings, and then calls [`Edit::carry_facts`]. A fact *counts* if its file is registered
//! just when its tag is: the build reads only registered files, and there a fact about a draft's tag is an error.

use super::list::{Entry, List, json};
use super::open_file::{COMMENTS, HISTORY, META, REDIRECTS, SCOPES, TYPES};
use super::{Edit, check_valid};
use crate::{Error, Tag, Tags, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::history::{Earlier, Meaning};
use gptags_format::redirects::Redirects;
use gptags_format::value::FAMILY_PREFIX;
use gptags_format::{merge, name};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// The fields whose keys are renamed with their tags. A history stays under its old name, as a redirect does.
pub(crate) const DESCRIPTIONS: [&str; 3] = [COMMENTS, TYPES, META];

/// One entry of a file that says something about a tag.
#[derive(Clone, Copy)]
pub(crate) struct Fact<'a> {
    pub field: &'static str,
    pub key: &'a str,
    /// The tag, perhaps by an old name. Only for a redirect is it not the key.
    pub tag: &'a str,
}

pub(crate) fn facts(file: &TagFile) -> impl Iterator<Item = Fact<'_>> {
    let comments = file.comments.iter().map(|(tag, _)| (COMMENTS, tag, tag));
    let types = file.types.iter().map(|(tag, _)| (TYPES, tag, tag));
    let meta = file.meta.iter().map(|(tag, ..)| (META, tag, tag));
    let redirects = file.redirects.iter().map(|(old, new)| (REDIRECTS, old, new));
    let histories = file.history.iter().map(|(name, _)| (HISTORY, name, name));
    let all = comments.chain(types).chain(meta).chain(redirects).chain(histories);
    all.map(|(field, key, tag)| Fact { field, key: &key.value, tag: &tag.value })
}

/// A name's entry in the field `history`.
pub(super) fn history_entry(name: &str, entries: &[Earlier]) -> Entry {
    Entry::raw(name, format!("[{}]", Vec::from_iter(entries.iter().map(Earlier::to_string)).join(", ")))
}

/// Whether a comment has every line of another.
pub(super) fn covers(comment: &str, other: &str) -> bool {
    other.lines().all(|line| line.trim().is_empty() || comment.lines().any(|own| own == line))
}

/// One comment that has every line of two.
pub(crate) fn join_comments(first: &str, second: &str) -> String {
    match (covers(first, second), covers(second, first)) {
        (true, _) => first.to_owned(),
        (false, true) => second.to_owned(),
        (false, false) => [first, second].join("\n"),
    }
}

/// Makes one entry of two with the same key. Where they disagree, metadata that `tag` shows now stays, and anything else
/// gives way to the entry that `comes`.
pub(crate) fn join(field: &str, stays: &mut Entry, comes: &Entry, tag: Option<Tag<'_>>) {
    let (ours, theirs) = (stays.text(), comes.text());
    match field {
        COMMENTS if covers(&ours, &theirs) => {}
        COMMENTS => stays.value = json(&join_comments(&ours, &theirs)),
        TYPES if theirs == "tag" && ours.starts_with(FAMILY_PREFIX) => {}
        HISTORY if count_items(&stays.value) >= count_items(&comes.value) => {}
        META => stays.edit_object(|members| {
            let mut added = Vec::new();
            comes.clone().edit_object(|theirs| added = theirs.take(|_| true));
            members.merge(added, |stays, comes| {
                if !tag.is_some_and(|tag| tag.meta().any(|shown| shown == (&stays.key, &stays.text()))) {
                    stays.value.clone_from(&comes.value);
                }
            });
        }),
        _ => stays.value.clone_from(&comes.value),
    }
}

fn count_items(list: &str) -> usize {
    List::parse(list).map_or(0, |list| list.entries.len())
}

/// What becomes of a fact.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Drop,
    Move(&'a str),
    /// The file has become a draft, and may be registered again or be read by `vocabulary!`.
    Copy(&'a str),
}

/// The tag files once an edit has changed the listings.
struct Listed<'a> {
    files: Vec<Cow<'a, TagFile>>,
    tags: Tags,
    /// The file that facts go to if they can.
    preferred: Option<&'a str>,
}

impl Listed<'_> {
    fn has(&self, tag: Tag<'_>, path: &str) -> bool {
        tag.facts.files.iter().any(|&index| self.files[index].path() == path)
    }

    /// The best of the files that have a tag and in which its facts count.
    fn home(&self, tag: Tag<'_>) -> Option<&str> {
        let listing = tag.facts.listings.iter().map(|listing| listing.file);
        let files = listing.chain(tag.facts.files.iter().copied()).map(|index| &self.files[index]);
        let fitting = files.filter(|file| file.registered == tag.facts.registered);
        let best = fitting.min_by_key(|file| (Some(file.path()) != self.preferred, has_errors(&file.diagnostics)));
        best.map(|file| file.path())
    }
}

impl Edit<'_> {
    /// Takes each fact to where its tag has gone, if possible to the `preferred` file, and drops those of a tag that is
    /// gone. Scopes that the build would lose go to a registered file.
    pub(super) fn carry_facts(&mut self, preferred: Option<&str>) -> Result<(), Error> {
        let workspace = self.workspace;
        let files = self.files_now();
        let now = Listed { tags: Tags::new(files.iter().map(|file| &**file), None), files, preferred };
        let deleted = Vec::from_iter(workspace.files().iter().filter(|file| self.is_deleted(file.path())));
        let mut sources: Vec<&TagFile> = now.files.iter().map(|file| &**file).chain(deleted).collect();
        // The drafts' redirects lead on too, but a registered file's come last, and so win.
        sources.sort_by_key(|file| file.registered);
        let redirects = sources.iter().flat_map(|file| &file.redirects);
        let redirects = Redirects::new(redirects.map(|(old, new)| (old.value.clone(), new.value.clone())).collect());
        let meaning = |name: &str| match now.tags.get(name) {
            Some(_) => name.to_owned(),
            None => redirects.follow(name).unwrap_or_default(),
        };

        // An old name that is redirected to a reused name means the tag that had that name then.
        let built = workspace.vocabulary();
        let affected = built.saved_meanings().into_iter().map(|(meaning, _)| meaning.name);
        let through_history =
            BTreeMap::from_iter(affected.filter_map(|old| built.resolve(&old).map(|tag| (old, built.name(tag)))));

        let mut fates = BTreeMap::<(&str, &'static str), BTreeMap<&str, Fate<'_>>>::new();
        for &file in &sources {
            for fact in facts(file) {
                let reused = through_history.get(fact.key).filter(|_| fact.field == REDIRECTS);
                let mut tag = meaning(reused.map_or(fact.tag, |tag| tag));
                if fact.field == HISTORY && workspace.tags().get(&tag).or(now.tags.get(&tag)).is_none() {
                    // The name itself is out of use, so its history belongs to the tag that it became.
                    let entries = file.history.iter().filter(|(name, _)| name.value == fact.key).flat_map(|it| &it.1);
                    let last = entries.filter_map(|entry| entry.value.became.as_ref()).next_back();
                    tag = last.map_or(tag, |successor| meaning(&successor.name));
                }
                if let Some(fate) = self.fate(file, fact.field, &tag, &now)? {
                    fates.entry((file.path(), fact.field)).or_default().insert(fact.key, fate);
                }
            }
        }
        let moves_redirects = fates.keys().any(|(_, field)| *field == REDIRECTS);
        let mut arrivals = BTreeMap::<(&str, &'static str), Vec<Entry>>::new();
        for ((path, field), fates) in fates {
            for entry in self.take_facts(path, field, &fates)? {
                match fates[entry.key.as_str()] {
                    Fate::Move(to) | Fate::Copy(to) => arrivals.entry((to, field)).or_default().push(entry),
                    Fate::Drop if field == REDIRECTS => {
                        self.note(&entry.key, format!("the redirect of `{}` goes too", entry.key), "");
                    }
                    Fate::Drop => {}
                }
            }
        }
        for (home, entry) in self.histories_that_stay(&now, meaning) {
            arrivals.entry((home, HISTORY)).or_default().push(entry);
        }
        for ((path, field), entries) in arrivals {
            let join = |stays: &mut Entry, comes: &Entry| join(field, stays, comes, workspace.tags().get(&comes.key));
            self.file(path)?.edit(field, |list| list.merge(entries, join));
        }
        let was_registered = |file: &TagFile| workspace.file(file.path()).is_ok_and(|before| before.registered);
        let drafts_redirects =
            now.files.iter().any(|it| !it.registered && !it.redirects.is_empty() && was_registered(it));
        if moves_redirects || drafts_redirects {
            self.keep_old_names(&now)?;
        }
        self.carry_scopes(&now)
    }

    /// A tag that leaves the build may have had meanings that became other tags. So much of its history stays, each with
    /// the file that it goes to.
    fn histories_that_stay<'n>(&self, now: &'n Listed<'_>, meaning: impl Fn(&str) -> String) -> Vec<(&'n str, Entry)> {
        let built = self.workspace.vocabulary();
        let staying = |name: &str| now.tags.get(&meaning(name)).filter(|tag| tag.facts.registered);
        let kept = built.history.iter().filter(|(name, _)| staying(name).is_none()).filter_map(|(name, entries)| {
            let outcomes = built.load_all((0..entries.len()).map(|number| Meaning::new(name, number)));
            let mut tags = outcomes.iter().map(|outcome| staying(&outcome.as_ref()?.tag)).enumerate().rev();
            let (last, tag) = tags.find_map(|(number, tag)| Some((number, tag?)))?;
            Some((now.home(tag)?, history_entry(name, &entries[..=last])))
        });
        kept.collect()
    }

    /// Redirects each old name straight to its tag, if it led there through a family that has now left the build.
    fn keep_old_names(&mut self, now: &Listed<'_>) -> Result<(), Error> {
        let before = self.workspace.vocabulary();
        let (after, _) = merge::project(self.files_now().iter().map(|file| &**file), None);
        let olds = before.old_names.iter().map(|old| (old.name.as_str(), before.name(old.target)));
        let lost = olds.filter(|(old, tag)| after.resolve(old).is_none() && after.find(tag).is_some());
        let mut added = BTreeMap::<&str, &str>::new();
        for (old, tag) in BTreeMap::from_iter(lost) {
            let by_parent = name::lineage(old).find_map(|parent| name::renamed(old, parent, added.get(parent)?));
            let home = now.tags.get(tag).and_then(|tag| now.home(tag));
            if let Some(home) = home.filter(|_| by_parent.as_deref() != Some(tag)) {
                added.insert(old, tag);
                self.file(home)?.edit(REDIRECTS, |list| list.set(old, Some(tag)));
            }
        }
        Ok(())
    }

    /// What becomes of a fact in `file` about the tag `name`. `None` if it stays as it is.
    fn fate<'n>(
        &self,
        file: &TagFile,
        field: &str,
        name: &str,
        now: &'n Listed<'_>,
    ) -> Result<Option<Fate<'n>>, Error> {
        let (workspace, path) = (self.workspace, file.path());
        let Some(before) = workspace.tags().get(name) else { return Ok(None) };
        let after = now.tags.get(name);
        if after.is_none_or(|after| before.facts.registered && !after.facts.registered) {
            // A file that cannot be read may list the tag, which would then lose this fact.
            let mut broken = workspace.broken_files_naming(name).filter(|other| other.registered || after.is_none());
            broken.try_for_each(check_valid)?;
        }
        let Some(after) = after else { return Ok(Some(Fate::Drop)) };

        let was_registered = workspace.file(path).map_or(file.registered, |file| file.registered);
        let counted = was_registered == before.facts.registered || self.joined.contains(name);
        // A draft's comment is shown for a registered tag that has no other.
        let was_shown = counted || (field == COMMENTS && !workspace.vocabulary().comments.contains_key(name));
        let had_tag = before.facts.files.iter().any(|&index| workspace.files()[index].path() == path);
        let has_tag = now.has(after, path);
        let is_left_behind = self.is_deleted(path) || (had_tag && !has_tag);
        let stops_counting = counted && file.registered != after.facts.registered;
        let home = now.home(after).filter(|_| was_shown && (is_left_behind || stops_counting));
        Ok(home.map(if has_tag { Fate::Copy } else { Fate::Move }))
    }

    /// Returns the entries that have a fate, and removes all but those that are copied.
    fn take_facts(
        &mut self,
        path: &str,
        field: &'static str,
        fates: &BTreeMap<&str, Fate<'_>>,
    ) -> Result<Vec<Entry>, Error> {
        let is_copied = |key: &str| matches!(fates.get(key), Some(Fate::Copy(_)));
        let take = |list: &mut List| {
            let mut entries = list.take(|key| fates.contains_key(key) && !is_copied(key));
            entries.extend(list.entries.iter().filter(|entry| is_copied(&entry.key)).cloned().map(Entry::plain));
            entries
        };
        Ok(self.file(path)?.edit(field, take))
    }

    fn carry_scopes(&mut self, now: &Listed<'_>) -> Result<(), Error> {
        let lost: BTreeSet<&String> = self.workspace.vocabulary().scopes.difference(&now.tags.built.scopes).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let names = Vec::from_iter(lost.iter().map(|scope| format!("`{scope}`"))).join(", ");
        let message = match scopes_home(now.files.iter().map(|file| &**file)) {
            Some(home) => {
                self.file(home)?.edit(SCOPES, |list| list.insert(lost.iter().map(|scope| Entry::item(scope))));
                format!("rules may still name the scopes {names}, which {home} now declares")
            }
            None => format!("no registered file is left to declare the scopes {names}"),
        };
        self.notes.push(Diagnostic::note(Kind::SideEffect, message));
        Ok(())
    }
}

/// The registered file for new scopes: a valid one, and if possible one that declares some.
pub(super) fn scopes_home<'a>(files: impl Iterator<Item = &'a TagFile>) -> Option<&'a str> {
    let registered = files.filter(|file| file.registered);
    registered.min_by_key(|file| (has_errors(&file.diagnostics), file.scopes.is_empty())).map(TagFile::path)
}
