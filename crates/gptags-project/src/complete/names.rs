//! Finds the tags that a half-typed name may mean.

use super::{Completion, CompletionKind, MOST_ITEMS, starts_like};
use crate::{Declared, Tag, Workspace};
use gptags_format::name;
use gptags_format::vocabulary::Vocabulary;

impl Workspace {
    /// The first `most` tags, drafts too, that fit some letters as completion finds them. Without letters, all fit.
    pub fn find_tags(&self, typed: &str, most: usize) -> Vec<Tag<'_>> {
        if typed.is_empty() {
            return self.tags().iter().take(most).collect();
        }
        best(self.tags().tree(), typed, None, most).into_iter().map(|index| self.tags().at(index)).collect()
    }
}

/// The tags for a half-typed name, only from one family if that is given.
pub(super) fn tags(vocabulary: &Vocabulary, typed: &str, family: Option<&str>) -> Vec<Completion> {
    tags_among(vocabulary, vocabulary, typed, family)
}

/// The same from the names of `tree`, with the types and comments that `vocabulary` has for them.
pub(super) fn tags_among(
    tree: &Vocabulary,
    vocabulary: &Vocabulary,
    typed: &str,
    family: Option<&str>,
) -> Vec<Completion> {
    let family = family.and_then(|family| tree.resolve(family));
    let item = |index: usize| {
        let name = tree.name(index);
        let kind = if tree.family(index).len() > 1 { CompletionKind::Family } else { CompletionKind::Tag };
        let detail = Declared::of(vocabulary, name).map(|ty| ty.to_string()).unwrap_or_default();
        let comment = vocabulary.comments.get(name).cloned().unwrap_or_default();
        Completion { detail, comment, ..Completion::word(kind, name, "") }
    };
    best(tree, typed, family, MOST_ITEMS).into_iter().map(item).collect()
}

/// The indexes of the tags that fit, best first: the next segments that start so, then leaves anywhere below, then looser
/// matches.
fn best(vocabulary: &Vocabulary, typed: &str, family: Option<usize>, most: usize) -> Vec<usize> {
    let (path, leaf) = typed.rsplit_once('.').unwrap_or(("", typed));
    let parent = find_in_any_case(vocabulary, path);
    let within = family.map_or(0..vocabulary.tags.len(), |family| vocabulary.family(family));
    let below = parent.map_or(0..vocabulary.tags.len(), |parent| parent + 1..vocabulary.tags[parent].end);
    let rank = |index: usize| {
        let name = vocabulary.name(index);
        let is_next = vocabulary.tags[index].parent == parent && (parent.is_some() || path.is_empty());
        // A family is small enough to show whole, its own root last.
        if family.is_some() && starts_like(name, typed) {
            let depth = if family == Some(index) { usize::MAX } else { name.matches('.').count() };
            return Some((false, false, 0, depth));
        }
        if leaf.is_empty() && (parent.is_some() || path.is_empty()) {
            return is_next.then_some((false, false, 0, 0));
        }
        // After `pl.` come the children of all that `pl` finds.
        if leaf.is_empty() {
            let (above, last) = (name::parent(name)?, name::leaf(path));
            let distance = distance(name::leaf(above), last).filter(|_| has_in_order(above, path))?;
            return Some((distance > 1, true, distance, above.len()));
        }
        let own = name::leaf(name);
        let distance = distance(own, leaf)?;
        let fits_path = parent.is_some() || has_in_order(&name[..name.len() - own.len()], path);
        fits_path.then_some((distance > 1, !is_next, distance, name.len()))
    };
    let candidates = within.start.max(below.start)..within.end.min(below.end);
    let mut found: Vec<_> = candidates.filter_map(|index| Some((rank(index)?, index))).collect();
    found.sort_unstable();
    found.into_iter().take(most).map(|(_, index)| index).collect()
}

/// The tag of a name or an old name, or else the first that differs from it only by case.
fn find_in_any_case(vocabulary: &Vocabulary, name: &str) -> Option<usize> {
    vocabulary.resolve(name).or_else(|| {
        name.split('.').try_fold(None, |parent, segment| {
            let is_it = |child: &usize| name::leaf(vocabulary.name(*child)).eq_ignore_ascii_case(segment);
            vocabulary.children(parent).find(is_it).map(Some)
        })?
    })
}

/// How far some letters are from a segment: 0 for `onfire` in `OnFire`, 1 for `on`, 2 for `fir`, 3 for `ofr`.
fn distance(segment: &str, typed: &str) -> Option<u8> {
    if starts_like(segment, typed) {
        return Some(u8::from(segment.len() > typed.len()));
    }
    let (bytes, first) = (segment.as_bytes(), typed.as_bytes().first()?);
    let starts_word = |at: usize| at == 0 || !bytes[at].is_ascii_lowercase() || bytes[at - 1] == b'_';
    let starts = (0..bytes.len()).filter(|&at| bytes[at].eq_ignore_ascii_case(first) && starts_word(at));
    let fitting = starts.map(|at| &segment[at..]).filter(|rest| has_in_order(rest, typed));
    fitting.map(|rest| if starts_like(rest, typed) { 2 } else { 3 }).min()
}

pub(super) fn has_in_order(text: &str, letters: &str) -> bool {
    let mut rest = text.bytes();
    letters.bytes().all(|letter| rest.any(|byte| byte.eq_ignore_ascii_case(&letter)))
}
