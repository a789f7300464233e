//! Merges two branches' versions of a tag file or of the lock by what they mean, and not line by line.
//!
//! A merge gives two texts, which differ only where the branches conflict: one has our side there and one has theirs.
//! Conflict markers go around the lines on which the two differ.

mod entries;
mod lock;
mod markers;
mod renames;
mod tag_file;

use crate::validate::Effect;
use crate::{Change, Error, ErrorKind, Plan, Workspace, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::text::Text;
use std::path::Path;

/// The result of [`merge`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The file, in our side's encoding and layout, with markers around each conflict.
    pub bytes: Vec<u8>,
    /// An error for each conflict, which names its tag.
    pub conflicts: Vec<Diagnostic>,
}

/// What a merge starts from.
#[derive(Clone, Copy)]
enum Base<T> {
    /// The version from which both branches come.
    Known(T),
    /// All that either side has is kept.
    KeepBoth,
}

/// A merged text, with each conflict decided one way and the other.
struct Outcome {
    ours: String,
    theirs: String,
    conflicts: Vec<Diagnostic>,
}

fn conflict(message: String) -> Diagnostic {
    Diagnostic::error(Kind::Syntax, message)
}

/// The value after both sides' changes, unless they changed it in different ways.
fn three_way<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// Merges the changes that two branches made to the tag file or lock at `path`. `base` is empty if both created it.
///
/// It is refused if one of the three has an error, since its meaning is then unknown.
pub fn merge(path: &str, base: &[u8], ours: &[u8], theirs: &[u8]) -> Result<Merged, Error> {
    let decode = |bytes| Text::decode(path, bytes).map_err(|error| unreadable(path, vec![error]));
    let (base, ours, theirs) = (decode(base)?, decode(ours)?, decode(theirs)?);
    let encoding = ours.encoding();
    let outcome = merge_texts(Base::Known(base), ours, theirs)?;
    Ok(Merged { bytes: encoding.encode(&markers::join(&outcome.ours, &outcome.theirs)), conflicts: outcome.conflicts })
}

fn merge_texts(base: Base<Text>, ours: Text, theirs: Text) -> Result<Outcome, Error> {
    let path = ours.path().to_owned();
    let check = |found: &[Diagnostic]| if has_errors(found) { Err(unreadable(&path, found.to_vec())) } else { Ok(()) };
    if Path::new(&path).ends_with(LOCK) {
        let base = if let Base::Known(base) = base { base } else { Text::default() };
        let locks = [base, ours, theirs].map(Lock::from_text);
        locks.iter().try_for_each(|lock| check(&lock.diagnostics))?;
        return Ok(lock::merge(&locks));
    }
    let parse = |text| {
        let file = TagFile::from_text(text);
        check(&file.diagnostics).map(|()| file)
    };
    let base = match base {
        Base::Known(base) if base.as_str().is_empty() => Base::Known(parse(Text::new(&path, "{}".to_owned()))?),
        Base::Known(base) => Base::Known(parse(base)?),
        Base::KeepBoth => Base::KeepBoth,
    };
    Ok(tag_file::merge(&base, &parse(ours)?, &parse(theirs)?))
}

fn unreadable(path: &str, problems: Vec<Diagnostic>) -> Error {
    let message = format!("one version of {path} has an error, so it cannot be merged by its meaning");
    Error::new(ErrorKind::Broken, message, "").with(problems)
}

impl Workspace {
    /// Whether a tag file or the lock has git's conflict markers in it.
    pub fn has_conflict(&self, path: &str) -> bool {
        self.conflicted_text(path).is_ok_and(|text| markers::split(text).is_some())
    }

    /// Resolves the git conflicts in a tag file or the lock by keeping what either side has. Two comments on a tag are
    /// joined, and a tag that one side renamed keeps only its new name.
    ///
    /// It is refused if the sides contradict each other, as with two types for one tag.
    pub fn keep_both_sides(&self, path: &str) -> Result<Plan, Error> {
        let text = self.conflicted_text(path)?;
        let Some([ours, theirs]) = markers::split(text) else {
            return Err(Error::new(ErrorKind::NotFound, format!("{path} has no complete merge conflict"), ""));
        };
        let outcome = merge_texts(Base::KeepBoth, ours, theirs)?;
        if let Some(first) = outcome.conflicts.first() {
            let message = format!("both sides cannot be kept: {}", first.message);
            return Err(Error::new(ErrorKind::Invalid, message, "choose one in a text editor").with(outcome.conflicts));
        }
        let change =
            Change::new(path, self.bytes(path).map(<[u8]>::to_vec), Some(text.encoding().encode(&outcome.ours)));
        self.complete(Plan::new(self.root(), vec![change], Vec::new()), Effect::KeepsTags)
    }

    fn conflicted_text(&self, path: &str) -> Result<&Text, Error> {
        self.lock().filter(|_| path == LOCK).map_or_else(|| Ok(&self.file(path)?.text), |lock| Ok(&lock.text))
    }
}
