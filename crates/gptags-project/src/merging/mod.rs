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
use crate::{Change, Error, ErrorKind, Plan, Workspace, git, has_errors};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::lock::{FILE_NAME as LOCK, Lock};
use gptags_format::text::Text;
use std::collections::HashSet;
use std::path::Path;

/// The result of [`merge`].
#[derive(Clone, Debug)]
pub struct Merged {
    /// The file, in our side's encoding and layout, with markers around each conflict.
    pub bytes: Vec<u8>,
    /// An error for each conflict, which names its tag.
    pub conflicts: Vec<Diagnostic>,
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
    let outcome = merge_texts(Some(base), ours, theirs, false)?;
    Ok(Merged { bytes: encoding.encode(&markers::join(&outcome.ours, &outcome.theirs)), conflicts: outcome.conflicts })
}

/// Without a base, what both sides have stands for it.
fn merge_texts(base: Option<Text>, ours: Text, theirs: Text, joins_comments: bool) -> Result<Outcome, Error> {
    let path = ours.path().to_owned();
    let check = |found: &[Diagnostic]| if has_errors(found) { Err(unreadable(&path, found.to_vec())) } else { Ok(()) };
    if Path::new(&path).ends_with(LOCK) {
        let locks = [base.unwrap_or_default(), ours, theirs].map(Lock::from_text);
        locks.iter().try_for_each(|lock| check(&lock.diagnostics))?;
        return Ok(lock::merge(&locks));
    }
    let parse = |text| {
        let file = TagFile::from_text(text);
        check(&file.diagnostics).map(|()| file)
    };
    let base = base.map(|base| parse(if base.as_str().is_empty() { Text::new(&path, "{}".to_owned()) } else { base }));
    Ok(tag_file::merge(base.transpose()?.as_ref(), &parse(ours)?, &parse(theirs)?, joins_comments))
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

    /// Resolves the git conflicts in a tag file or the lock as the merge driver would, from git's three versions. Two
    /// comments on a tag are joined. If git has no such versions, or the file has been edited since, all that is on
    /// either side of the markers is kept.
    ///
    /// It is refused if the sides contradict each other, as with two types for one tag.
    pub fn keep_both_sides(&self, path: &str) -> Result<Plan, Error> {
        let text = self.conflicted_text(path)?;
        let Some([ours, theirs]) = markers::split(text) else {
            return Err(Error::new(ErrorKind::NotFound, format!("{path} has no complete merge conflict"), ""));
        };
        let outcome = match self.versions_behind(path, [&ours, &theirs]) {
            Some([base, ours, theirs]) => merge_texts(Some(base), ours, theirs, true),
            None => merge_texts(None, ours, theirs, true),
        }?;
        if let Some(first) = outcome.conflicts.first() {
            let message = format!("both sides cannot be kept: {}", first.message);
            return Err(Error::new(ErrorKind::Invalid, message, "choose one in a text editor").with(outcome.conflicts));
        }
        let change =
            Change::new(path, self.bytes(path).map(<[u8]>::to_vec), Some(text.encoding().encode(&outcome.ours)));
        self.complete(Plan::new(self.root(), vec![change], Vec::new()), Effect::KeepsTags)
    }

    /// Git's three versions of a file, unless a side of its markers has a line that is in none of them.
    fn versions_behind(&self, path: &str, sides: [&Text; 2]) -> Option<[Text; 3]> {
        let [base, ours, theirs] = git::conflicting_versions(self.root(), path)?.map(|it| Text::decode(path, &it).ok());
        let versions = [base?, ours?, theirs?];
        fn lines(text: &Text) -> impl Iterator<Item = &str> {
            text.as_str().lines().map(|line| line.trim().trim_end_matches(','))
        }
        let known = HashSet::<_>::from_iter(versions.iter().flat_map(lines));
        let is_untouched = sides.into_iter().flat_map(lines).all(|line| known.contains(line));
        is_untouched.then_some(versions)
    }

    fn conflicted_text(&self, path: &str) -> Result<&Text, Error> {
        self.lock().filter(|_| path == LOCK).map_or_else(|| Ok(&self.file(path)?.text), |lock| Ok(&lock.text))
    }
}
