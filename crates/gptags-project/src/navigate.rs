//! From a place in a file to its tag, and from a tag to its places.

use crate::workspace::{holds_tags, is_skipped};
use crate::{Listing, Tag, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::{Spanned, TagFile};
use gptags_format::text::Text;
use gptags_scan::Form;
use std::ops::Range;

/// A tag that is named somewhere in a file.
#[derive(Clone, Debug)]
pub struct Named<'a> {
    /// The byte offsets of the name or the constant.
    pub span: Range<usize>,
    /// The tag that it means today.
    pub tag: Tag<'a>,
    /// False if it may mean something else, so that a rename would leave it.
    pub is_certain: bool,
}

impl Workspace {
    /// Whether a file at this path from the root would be part of the project: it is not hidden, nor in a skipped folder.
    pub fn may_hold(&self, path: &str) -> bool {
        !is_skipped(self.root(), path)
    }

    /// The text that the spans in a tag file, the lock or a searched file refer to.
    pub fn text(&self, path: &str) -> Option<Text> {
        match self.bytes(path) {
            Some(bytes) => Text::decode(path, bytes).ok(),
            None => self.source_text(path).ok().map(|source| source.text),
        }
    }

    /// The tag whose name, old name or constant is at a byte offset of a file, or ends there.
    pub fn tag_at(&self, path: &str, offset: usize) -> Option<Named<'_>> {
        let touches = |span: &Range<usize>| span.start <= offset && offset <= span.end;
        if holds_tags(path) {
            let file = self.file(path).ok()?;
            let name = names_in(file).find(|name| touches(&name.span))?;
            return Some(Named {
                span: unquoted(file, &name.span),
                tag: self.tags().resolve(&name.value)?,
                is_certain: true,
            });
        }
        let found = self.findings_of(path)?.uses.iter().find(|found| touches(&found.span))?;
        Some(Named { span: found.span.clone(), tag: self.tags().at(found.tag?), is_certain: found.is_certain() })
    }

    /// The path and span of each listing of a tag. For an implied parent, that of the first tag that implies it.
    pub fn definitions(&self, tag: Tag<'_>) -> Vec<(&str, Range<usize>)> {
        let place = |listing: &Listing| {
            let file = &self.files()[listing.file];
            (file.path(), unquoted(file, &listing.span))
        };
        let listed = self.tags().family(tag.name).find(|member| !member.is_implied());
        let most = if tag.is_implied() { 1 } else { usize::MAX };
        listed.iter().flat_map(|listed| &listed.facts.listings).take(most).map(place).collect()
    }

    /// The path and span of each place in the tag files that has a tag's name.
    pub fn declarations(&self, tag: Tag<'_>) -> Vec<(&str, Range<usize>)> {
        let in_files = self.files().iter().flat_map(|file| names_in(file).map(move |name| (file, name)));
        let own = in_files.filter(|(_, name)| name.value == tag.name);
        let mut places: Vec<_> = own.map(|(file, name)| (file.path(), unquoted(file, &name.span))).collect();
        places.sort_by_key(|(path, span)| (*path, span.start));
        places.dedup();
        places
    }

    /// Whether the compiler reports a problem of [`check`](Self::check) too, at the same place in a Rust file.
    pub fn compiler_reports(&self, problem: &Diagnostic) -> bool {
        let Some(path) = problem.path().filter(|path| path.ends_with(".rs")) else { return false };
        let uses = self.findings_of(path).map_or(&[][..], |findings| &findings.uses);
        let found = uses.binary_search_by_key(&problem.span.start, |found| found.span.start);
        !matches!(problem.kind, Kind::NotSearched | Kind::Field)
            && (problem.is_error() || found.is_ok_and(|index| uses[index].form == Form::Macro))
    }
}

fn names_in(file: &TagFile) -> impl Iterator<Item = &Spanned> {
    let keys = file.comments.iter().map(|(tag, _)| tag).chain(file.types.iter().map(|(tag, _)| tag));
    let pairs = file.redirects.iter().flat_map(|(old, new)| [old, new]).chain(file.families.iter().map(|(_, it)| it));
    let later = file.meta.iter().map(|(tag, ..)| tag).chain(file.history.iter().map(|(name, _)| name));
    file.tags.iter().chain(keys).chain(pairs).chain(later)
}

fn unquoted(file: &TagFile, span: &Range<usize>) -> Range<usize> {
    file.text.span_of(file.text.as_str()[span.clone()].trim_matches('"'))
}
