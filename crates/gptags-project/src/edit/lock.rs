//! Adds lines to the lock and takes them out, leaving all others as they are.

use super::Edit;
use super::open_file::newline;
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::lock::{self, Lock, Shipped};
use gptags_format::text::Text;
use gptags_format::vocabulary::Vocabulary;
use similar::DiffableStr;
use std::collections::{BTreeMap, HashMap, HashSet};

const HEADER: &str = "# The tags that have shipped, and their types. `cargo gptags lock` adds to it.\n\
                      # Delete a line only to retire its tag for good.\n";

/// The lines that a release of a vocabulary needs: for each tag as it is saved today, and for each earlier meaning.
fn needed(vocabulary: &Vocabulary) -> BTreeMap<String, Shipped> {
    let today = vocabulary.names().map(|tag| {
        (vocabulary.current(tag).to_string(), Shipped { value_type: vocabulary.value_type(tag), became: None })
    });
    let outcomes = vocabulary.load_all(vocabulary.earlier_meanings().map(|(meaning, _)| meaning));
    let earlier = vocabulary.earlier_meanings().zip(outcomes).filter_map(|((meaning, entry), outcome)| {
        Some((
            meaning.to_string(),
            Shipped { value_type: outcome.filter(|it| !it.drops_needlessly())?.types[0], became: entry.became.clone() },
        ))
    });
    today.chain(earlier).collect()
}

/// Each line with its ending, and the tag on it.
pub(crate) fn lines(lock: &Lock) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut entries = lock.entries.iter().map(|(tag, _)| tag).peekable();
    lock.text.as_str().tokenize_lines().into_iter().map(move |line| {
        let end = lock.text.span_of(line).end;
        (line, std::iter::from_fn(|| entries.next_if(|tag| tag.span.start < end)).last().map(|tag| tag.value.as_str()))
    })
}

/// The text of a lock with some lines added, replaced or, for `None`, removed. A line's key is its tag, or the line itself
/// if it is a comment. A new line goes before the first tag that sorts after it.
pub(crate) fn with_lines(lock: &Lock, changes: &BTreeMap<&str, Option<&str>>) -> String {
    let ending = newline(lock.text.as_str());
    let present: HashSet<&str> = lines(lock).map(|(line, tag)| tag.unwrap_or(line.trim())).collect();
    let added = changes.iter().filter(|(key, _)| !present.contains(*key));
    let mut added = added.filter_map(|(key, line)| Some((*key, (*line)?))).peekable();
    let mut out = String::new();
    for (line, tag) in lines(lock) {
        while let Some((_, early)) = added.next_if(|(key, _)| tag.is_some_and(|tag| *key < tag)) {
            out.extend([early, ending]);
        }
        if let Some(line) = changes.get(tag.unwrap_or(line.trim())).copied().unwrap_or(Some(line)) {
            out.extend([line, if line.ends_with(['\r', '\n']) { "" } else { ending }]);
        }
    }
    out.extend(added.flat_map(|(_, line)| [line, ending]));
    out
}

/// The lines that a lock lacks, and those that do not yet say what their meaning became.
fn new_lines<'a>(lock: &Lock, needed: &'a BTreeMap<String, Shipped>) -> Vec<(&'a str, String)> {
    let locked = HashMap::<&str, _>::from_iter(lock.entries.iter().map(|entry| (&*entry.0.value, entry)));
    let lines = needed.iter().filter_map(|(saved, shipped)| {
        let comment = match locked.get(saved.as_str()) {
            None => String::new(),
            Some(entry) if shipped.became.is_some() && lock.shipped(entry).became.is_none() => {
                let rest = lock.text.as_str()[entry.0.span.end..].split(['\r', '\n']).next().unwrap_or_default();
                rest.split_once('#').map_or(String::new(), |(_, comment)| format!(" #{comment}"))
            }
            Some(_) => return None,
        };
        Some((saved.as_str(), format!("{saved} {shipped}{comment}")))
    });
    lines.collect()
}

impl Workspace {
    /// Adds every registered tag to `gptags.lock`, and every earlier meaning with what it became. No line is ever dropped,
    /// so the old name of a renamed tag stays and keeps its redirect from being deleted.
    pub fn update_lock(&self) -> Result<Plan, Error> {
        let needed = needed(self.valid_vocabulary()?);
        let mut edit = Edit::new(self);
        let fresh = Lock::from_text(Text::new(lock::FILE_NAME, HEADER.to_owned()));
        let lock = self.lock().unwrap_or(&fresh);
        let changes = new_lines(lock, &needed);
        let changes = BTreeMap::from_iter(changes.iter().map(|(saved, line)| (*saved, Some(line.as_str()))));
        if !changes.is_empty() || self.lock().is_none() {
            edit.lock = Some(lock.text.encoding().encode(&with_lines(lock, &changes)));
        }
        edit.finish(Effect::KeepsTags)
    }
}

impl Edit<'_> {
    /// Takes the shipped names that are `gone` out of the lock, or without `force` refuses if there are any.
    pub(super) fn retire(&mut self, gone: impl Fn(&str) -> bool, force: bool) -> Result<(), Error> {
        let lock = self.workspace.lock();
        if let Some(lock) = lock.filter(|lock| has_errors(&lock.diagnostics)) {
            let message = format!("{} has an error, so it is unknown what has shipped", lock::FILE_NAME);
            return Err(Error::new(ErrorKind::Broken, message, "repair it first").with(lock.diagnostics.clone()));
        }
        let shipped = Vec::from_iter(self.workspace.shipped().into_keys().filter(|saved| gone(saved)));
        self.may_remove |= force;
        let Some(first) = shipped.first() else { return Ok(()) };
        let (more, it) = match shipped.len() {
            1 => ("has".to_owned(), "it"),
            count => (format!("and {} more have", count - 1), "them"),
        };
        let message = format!("`{first}` {more} shipped, so saves that hold {it} would lose {it}");
        let line = lock.and_then(|lock| Some((lock, &lock.entries.iter().find(|(saved, _)| gone(&saved.value))?.0)));
        if !force {
            let here = Diagnostic::note(Kind::SideEffect, "the lock lists it here");
            let here = line.map(|(lock, saved)| here.at(&lock.text, saved.span.clone()));
            let help = "rename it or merge it into another tag instead, or force the removal to retire it for good";
            return Err(Error::new(ErrorKind::Shipped, message, help).with(here));
        }
        self.note(first, message, "");
        if let Some((lock, _)) = line {
            let kept: String = lines(lock).filter(|(_, tag)| !tag.is_some_and(&gone)).map(|(line, _)| line).collect();
            self.lock = Some(lock.text.encoding().encode(&kept));
        }
        Ok(())
    }
}
