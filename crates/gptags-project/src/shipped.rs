//! What saves may hold, and what a change of the tags would do to that.
//!
//! A meaning counts as *shipped* if the lock has it, or git's last commit, or the one that git is merging. Without git, it does if it was there when the
//! tool started.

use crate::{Error, ErrorKind, Loss, Tag, Workspace, git};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::history::{Loader, Meaning};
use gptags_format::lock::FILE_NAME as LOCK;
use gptags_format::merge;
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// The tags that count as shipped without any lock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Baseline {
    /// The tag files as they were when the tool started.
    pub at_start: BTreeMap<String, Vec<u8>>,
    /// The user has said that no save holds anything.
    pub is_waived: bool,
    known: Arc<Mutex<Option<AtCommits>>>,
}

/// Some commits, and the tags of each.
type AtCommits = (Vec<Option<String>>, Arc<[Vocabulary]>);

/// Every meaning that a save of these tags, or an earlier one, may hold and that loads as a tag.
pub(crate) fn meanings(tags: &Vocabulary) -> Vec<(Meaning, usize, ValueType)> {
    let plain = tags.names().chain(tags.old_names.iter().map(|old| old.name.as_str())).map(|it| Meaning::new(it, 0));
    let all = BTreeSet::from_iter(plain.chain(tags.saved_meanings().into_iter().map(|(meaning, _)| meaning)));
    let loader = Loader::new(tags);
    let loaded = all.into_iter().filter_map(|meaning| Some((loader.load(&meaning)?, meaning)));
    loaded.map(|(to, meaning)| (meaning, to.tag, to.saved_type)).collect()
}

/// What the saves of `old`, and those that it could load, would lose with the tags `new`. Values that a history drops do
/// not count, since that was asked for.
pub(crate) fn losses(old: &Vocabulary, new: &Vocabulary) -> Vec<Loss> {
    let loader = Loader::new(new);
    let loss = |(meaning, tag, saved_type): (Meaning, usize, ValueType)| {
        let today = loader.load(&old.current(old.name(tag))).map(|to| to.tag);
        match loader.load(&meaning) {
            Some(to) if today != Some(to.tag) => Some(Loss::Mistaken(meaning.to_string(), new.name(to.tag).to_owned())),
            Some(to) if to.saved_type != saved_type => {
                Some(Loss::Misread(meaning.to_string(), saved_type, to.saved_type))
            }
            Some(_) => None,
            None => Some(Loss::Gone(meaning.to_string())),
        }
    };
    meanings(old).into_iter().filter_map(loss).collect()
}

/// What the saves of each of two branches would lose by their merge, beyond what the other branch meant to lose.
pub(crate) fn losses_of_merge(base: &Vocabulary, sides: [&Vocabulary; 2], merged: &Vocabulary) -> Vec<Loss> {
    let mut all = Vec::new();
    for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
        let meant = HashSet::<_>::from_iter(losses(base, other));
        all.extend(losses(side, merged).into_iter().filter(|loss| !meant.contains(loss)));
    }
    let mut seen = HashSet::new();
    all.retain(|loss| seen.insert(loss.to_string()));
    all
}

/// The new names that one branch has given to a tag, while the other has given them to something else. Each follows its old name.
fn collisions<'a>(base: &'a Vocabulary, side: &'a Vocabulary, other: &'a Vocabulary) -> Vec<(&'a str, &'a str)> {
    let [here, there] = [side, other].map(Loader::new);
    let new_name = |old| Some((old, side.name(here.load(&base.current(old))?.tag)));
    let renamed = Vec::from_iter(base.names().filter_map(new_name).filter(|(_, new)| base.find(new).is_none()));
    let is_shared =
        |&&(old, new): &&(&str, &str)| there.load(&base.current(old)).is_some_and(|to| other.name(to.tag) == new);
    let shared = HashSet::<_>::from_iter(renamed.iter().filter(is_shared).map(|(_, new)| *new));
    let is_described = |new: &str| other.comments.contains_key(new) || other.types.contains_key(new);
    let is_taken =
        |new| other.find(new).is_some_and(|at| other.children(Some(at)).next().is_none() || is_described(new));
    renamed.iter().copied().filter(|&(_, new)| !shared.contains(new) && is_taken(new)).collect()
}

impl Workspace {
    /// Says that no save holds any tag, so that only the lock limits edits from now on.
    pub fn assume_unshipped(&mut self) {
        self.baseline.is_waived = true;
    }

    /// Where they disagree, the last counts.
    fn shipped_commits(&self) -> Vec<Option<String>> {
        git::commit(self.root(), "MERGE_HEAD").map(Some).into_iter().chain([git::commit(self.root(), "HEAD")]).collect()
    }

    fn baselines(&self) -> Arc<[Vocabulary]> {
        if self.baseline.is_waived {
            return Arc::default();
        }
        let commits = self.shipped_commits();
        let mut known = self.baseline.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.take_if(|(then, _)| *then != commits);
        let read = || commits.iter().map(|commit| self.vocabulary_at(commit.as_deref())).collect();
        known.get_or_insert_with(|| (commits.clone(), read())).1.clone()
    }

    fn vocabulary_at(&self, commit: Option<&str>) -> Vocabulary {
        merge::project(&self.files_at(commit), None).0
    }

    /// The files that git does not follow count as they were at the start, and so do all if it cannot be asked.
    fn files_at(&self, commit: Option<&str>) -> Vec<TagFile> {
        let committed = commit.map_or(Ok(Vec::new()), |commit| git::tag_files_at(self.root(), commit));
        let (committed, followed) = committed.ok().zip(git::followed_tag_files(self.root()).ok()).unwrap_or_default();
        let is_followed = |path: &str| followed.contains(path) && !self.root().join(path).is_symlink();
        let mut files = BTreeMap::from_iter(self.baseline.at_start.iter().filter(|(path, _)| !is_followed(path)));
        files.extend(committed.iter().map(|(path, bytes)| (path, bytes)));
        files.retain(|path, _| *path != LOCK);
        files.into_iter().map(|(path, bytes)| TagFile::parse(path, bytes)).collect()
    }

    /// Each shipped meaning, as `Name` or `Name#1`, with the type in which saves hold it.
    pub(crate) fn shipped(&self) -> BTreeMap<String, ValueType> {
        let locked =
            self.lock().into_iter().flat_map(|lock| &lock.entries).map(|(saved, ty)| (saved.value.clone(), *ty));
        self.baselines()
            .iter()
            .flat_map(meanings)
            .map(|(meaning, _, ty)| (meaning.to_string(), ty))
            .chain(locked)
            .collect()
    }

    /// Whether a save may hold a tag, under this name or an old one.
    pub fn is_shipped(&self, tag: Tag<'_>) -> bool {
        let was_there = |baseline: &Vocabulary| {
            tag.facts.old_names.iter().map(String::as_str).chain([tag.name]).any(|name| baseline.find(name).is_some())
        };
        tag.facts.shipped || tag.facts.registered && self.baselines().iter().any(was_there)
    }

    /// Refuses tags with which a shipped meaning would load wrong. One that does so already is not their fault.
    pub(crate) fn check_saves(&self, after: &Vocabulary, may_remove: bool) -> Result<(), Error> {
        if after == self.vocabulary() {
            return Ok(());
        }
        self.baselines()
            .iter()
            .try_for_each(|baseline| self.check_against(baseline, self.vocabulary(), after, may_remove))
    }

    /// The same for the file of a library, which ships through `vocabulary!` although it is a draft.
    pub(crate) fn check_saves_of(&self, path: &str, tags: [&Vocabulary; 2], may_remove: bool) -> Result<(), Error> {
        self.shipped_commits().iter().filter(|_| !self.baseline.is_waived).try_for_each(|commit| {
            let draft =
                self.files_at(commit.as_deref()).into_iter().find(|file| file.path() == path && !file.registered);
            let (baseline, _) = draft.map(crate::tags::of_library).unwrap_or_default();
            self.check_against(&baseline, tags[0], tags[1], may_remove)
        })
    }

    fn check_against(
        &self,
        baseline: &Vocabulary,
        now: &Vocabulary,
        after: &Vocabulary,
        may_remove: bool,
    ) -> Result<(), Error> {
        let mut new = losses(baseline, after);
        new.retain(|loss| !(may_remove && matches!(loss, Loss::Gone(_))));
        if !new.is_empty() {
            let known = HashSet::<_>::from_iter(losses(baseline, now));
            // A commit whose types contradict the lock was never built, so it has written no save.
            let loader = Loader::new(baseline);
            let load = |saved: &str| loader.load(&Meaning::parse(saved)?);
            let locked = self.lock().into_iter().flat_map(|lock| &lock.entries);
            let unbuilt = locked.filter_map(|(saved, ty)| load(&saved.value).filter(|to| to.saved_type != *ty));
            let unbuilt = HashSet::<_>::from_iter(unbuilt.map(|to| to.tag));
            new.retain(|loss| !known.contains(loss) && load(loss.saved()).is_none_or(|to| !unbuilt.contains(&to.tag)));
        }
        let Some(first) = new.first() else { return Ok(()) };
        let remedy = match first {
            Loss::Misread(tag, from, to) if now.find(tag).is_some() && now.value_type(tag) == *from => {
                format!("convert them with `cargo gptags retype {tag} {to}`")
            }
            Loss::Misread(_, from, _) => format!("give it the type {from} first, and `retype` it as a later step"),
            _ => "rename or retire it instead".to_owned(),
        };
        let more = if new.len() > 1 { format!(", and so for {} more", new.len() - 1) } else { String::new() };
        let help = format!("{remedy}; if no save holds it, add --unshipped");
        Err(Error::new(ErrorKind::SpoilsSaves, format!("saves would load wrong: {first}{more}"), help))
    }

    /// If git is merging, or its last commit is a merge: an error for each value that a save of either branch would now
    /// misread, and a warning for each that it would lose. The merge driver sees only one file at a time, and may not have been there.
    pub fn merge_problems(&self) -> Vec<Diagnostic> {
        let pair = |names: [&str; 2]| {
            git::commit(self.root(), names[1]).and_then(|second| Some([git::commit(self.root(), names[0])?, second]))
        };
        let parents = pair(["HEAD", "MERGE_HEAD"]).or_else(|| pair(["HEAD^1", "HEAD^2"]));
        let Some(parents) = parents.filter(|_| self.tags().errors.is_empty() && !self.baseline.is_waived) else {
            return Vec::new();
        };
        let base = self.vocabulary_at(git::merge_base(self.root(), &parents).as_deref());
        let [ours, theirs] = parents.map(|parent| self.vocabulary_at(Some(&parent)));
        let mut losses = losses_of_merge(&base, [&ours, &theirs], self.vocabulary());
        let is_retired = |saved: &str| self.vocabulary().history.contains_key(saved.split('#').next().unwrap_or(saved));
        losses.retain(|loss| !matches!(loss, Loss::Gone(saved) if is_retired(saved)));
        let problem = |loss: &Loss| {
            let help =
                "the branches changed it in different ways; take back one change, and make it again after the merge";
            let message = format!("in saves of a merged branch, {loss}");
            if matches!(loss, Loss::Gone(_)) {
                return Diagnostic::warning(Kind::History, message).help("if a save may hold it, bring it back");
            }
            let error = Diagnostic::error(Kind::History, message).help(help);
            let tag = Loader::new(self.vocabulary()).tag(loss.saved()).and_then(|tag| self.tags().get(tag));
            let file = tag.and_then(|tag| tag.facts.files.first()).map(|&file| self.files()[file].path());
            match tag.and_then(|tag| tag.facts.listings.first()) {
                Some(listing) => error.at(&self.files()[listing.file].text, listing.span.clone()),
                None => error.in_file(file.unwrap_or_default()),
            }
        };
        let joined = [collisions(&base, &ours, &theirs), collisions(&base, &theirs, &ours)].concat().into_iter().map(
            |(old, new)| {
                let message =
                    format!("one merged branch renames `{old}` to `{new}`, and the other has a `{new}` of its own");
                Diagnostic::warning(Kind::History, message)
                    .help("they are now one tag; if they differ, rename one before merging")
            },
        );
        losses.iter().map(problem).chain(joined).take(gptags_format::limits::DIAGNOSTICS).collect()
    }
}
