//! Moves listings between files.

use super::facts::covers;
use super::open_file::{COMMENTS, TAGS};
use super::{Edit, check_valid, plain_path};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::{Spanned, TagFile};
use gptags_format::name;
use std::collections::HashMap;

/// Which comment a tag has after a move to a file that gives it another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CommentChoice {
    /// The one from the file that it leaves.
    Moved,
    /// The one in the file that it goes to.
    Target,
    /// Both, as lines of one comment.
    Both,
}

impl Workspace {
    /// Moves the listings of some tags and all under them, with their facts, from one file (or from all) to another,
    /// which is created if need be. No name changes.
    ///
    /// Without a choice of `comments` it is refused if a tag has different ones in the two files
    /// ([`ErrorKind::CommentsDiffer`]).
    pub fn move_listings(
        &self,
        tags: &[&str],
        from: Option<&str>,
        to: &str,
        comments: Option<CommentChoice>,
    ) -> Result<Plan, Error> {
        tags.iter().try_for_each(|tag| self.check_listed_in(tag, from))?;
        let to = &plain_path(to);
        let is_moved = |key: &str| tags.iter().any(|tag| name::is_within(key, tag));
        let mut edit = Edit::new(self);
        for source in self.files().iter().filter(|file| file.path() != to && from.is_none_or(|it| it == file.path())) {
            if tags.iter().any(|tag| super::is_broken_and_names(source, tag)) {
                check_valid(source)?;
            }
            if source.tags.iter().any(|tag| is_moved(&tag.value)) {
                let moved = edit.file(source.path())?.edit(TAGS, |list| list.take(is_moved));
                edit.file_or_new(to)?.edit(TAGS, |list| list.merge(moved, |_, _| {}));
                edit.choose_comments(source, to, is_moved, comments)?;
            }
        }
        edit.carry_facts(Some(to))?;
        edit.finish(Effect::RemovesTags)
    }
}

impl Edit<'_> {
    /// Where a moved tag has different comments in two files, gives both the chosen one.
    fn choose_comments(
        &mut self,
        source: &TagFile,
        to: &str,
        is_moved: impl Fn(&str) -> bool,
        choice: Option<CommentChoice>,
    ) -> Result<(), Error> {
        let Ok(target) = self.workspace.file(to) else { return Ok(()) };
        let there: HashMap<&str, &Spanned> = target.comments.iter().map(|(tag, text)| (&*tag.value, text)).collect();
        for (tag, ours) in source.comments.iter().filter(|(tag, _)| is_moved(&tag.value)) {
            let tag = tag.value.as_str();
            let differs =
                |theirs: &&&Spanned| !covers(&ours.value, &theirs.value) && !covers(&theirs.value, &ours.value);
            let Some(&theirs) = there.get(tag).filter(differs) else { continue };
            let kept = match choice {
                Some(CommentChoice::Moved) => ours.value.clone(),
                Some(CommentChoice::Target) => theirs.value.clone(),
                Some(CommentChoice::Both) => [&*theirs.value, &*ours.value].join("\n"),
                None => {
                    let places = [(source, ours), (target, theirs)].map(|(file, comment)| {
                        Diagnostic::note(Kind::Comment, &comment.value).at(&file.text, comment.span.clone()).about(tag)
                    });
                    let message = format!("`{tag}` has one comment in {} and another in {to}", source.path());
                    return Err(Error::new(ErrorKind::CommentsDiffer, message, "choose one, or keep both").with(places));
                }
            };
            for path in [source.path(), to] {
                self.file(path)?.edit(COMMENTS, |list| list.set(tag, Some(&kept)));
            }
        }
        Ok(())
    }
}
