//! The one place where an edit is validated. Every plan for a workspace comes from here, an undo too.

use crate::workspace::holds_tags;
use crate::{Change, Error, ErrorKind, Plan, Workspace, rewrite};
use gptags_build::idents::Idents;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::merge;
use gptags_format::vocabulary::Vocabulary;
use std::collections::HashSet;

/// What an edit of the tag files means for source and data files.
#[derive(Clone, Copy)]
pub(crate) enum Effect<'a> {
    /// No tag goes away. Source changes only if a constant gets another name, as `Hp` does when `HP` joins it.
    KeepsTags,
    RemovesTags,
    /// The old name and the new one.
    Renames(&'a str, &'a str),
}

impl Workspace {
    /// Checks a plan for the tag files and the lock, and adds the changes that source and data files need.
    pub(crate) fn complete(&self, mut plan: Plan, effect: Effect<'_>) -> Result<Plan, Error> {
        let after = self.validate(&mut plan, &[])?;
        match effect {
            Effect::KeepsTags if !renames_a_constant(self.vocabulary(), &after) => {}
            Effect::KeepsTags | Effect::RemovesTags => rewrite::extend(&mut plan, self, &after, None)?,
            Effect::Renames(old, new) => rewrite::extend(&mut plan, self, &after, Some((old, new)))?,
        }
        Ok(plan)
    }

    /// The plan that takes back one that was applied, byte for byte.
    ///
    /// It is refused if one of the files has changed since, or if the build would get an error that it had neither
    /// before that plan nor has now.
    pub fn undo(&self, applied: &Plan) -> Result<Plan, Error> {
        let back = |change: &Change| Change::new(&change.path, change.after.clone(), change.before.clone());
        let mut plan = Plan::new(self.root(), applied.changes.iter().rev().map(back).collect(), Vec::new());
        plan.check_writable()?;
        self.validate(&mut plan, &applied.errors_before)?;
        Ok(plan)
    }

    /// The vocabulary after a plan. It is refused if the build would find an error that is new and not `tolerated`.
    fn validate(&self, plan: &mut Plan, tolerated: &[Diagnostic]) -> Result<Vocabulary, Error> {
        let change = |path: &str| plan.changes.iter().find(|change| change.path == path);
        let written = plan.changes.iter().filter(|change| change.path != LOCK && holds_tags(&change.path));
        let written: Vec<_> =
            written.filter_map(|change| Some(TagFile::parse(&change.path, change.after.as_ref()?))).collect();
        let kept = self.files().iter().filter(|file| change(file.path()).is_none());
        let new_lock = change(LOCK).map(|change| change.after.as_deref().map(Lock::parse));
        let lock = new_lock.as_ref().map_or(self.lock(), Option::as_ref);
        let (vocabulary, mut errors) = merge::project(kept.chain(&written), lock);
        errors.retain(Diagnostic::is_error);

        // An old error's message can change with a name or a line in it, so errors are counted by kind.
        let before = &self.tags().errors;
        let count = |errors: &[Diagnostic], kind| errors.iter().filter(|error| error.kind == kind).count();
        let mut grown: HashSet<_> = errors.iter().map(|error| error.kind).collect();
        grown.retain(|&kind| count(&errors, kind) > count(before, kind).max(count(tolerated, kind)));
        if grown.is_empty() {
            plan.errors_before.clone_from(before);
            return Ok(vocabulary);
        }
        let known: HashSet<&String> = before.iter().map(|error| &error.message).collect();
        let new: Vec<_> =
            errors.into_iter().filter(|error| grown.contains(&error.kind) && !known.contains(&error.message)).collect();
        let why = new.first().map_or(String::new(), |first| format!(": {}", first.message));
        Err(Error::new(ErrorKind::WouldBreak, format!("the edit would break the build{why}"), "").with(new))
    }
}

fn renames_a_constant(before: &Vocabulary, after: &Vocabulary) -> bool {
    if before.tags == after.tags {
        return false;
    }
    let (old, new) = (Idents::new(before), Idents::new(after));
    (0..before.tags.len())
        .any(|tag| after.find(before.name(tag)).is_some_and(|now| new.constant(now) != old.constant(tag)))
}
