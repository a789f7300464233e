//! Finds the rules and values that work now, and that the compiler or a loader would refuse after an edit although their
//! tags still exist: a type has changed, a tag has left the family that another holds, or a scope is gone.
//!
//! The files are judged as they are now against the tags as they will be. Redirects lead a renamed tag to its new place.

use crate::{Tags, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::vocabulary::Vocabulary;
use gptags_scan::Use;
use std::collections::HashSet;

impl Workspace {
    /// A warning for each such place, outside the `skipped` files. `may_lose_tags` is false if every name stays.
    pub(crate) fn broken_rules(&self, after: &Tags, may_lose_tags: bool, skipped: &HashSet<&str>) -> Vec<Diagnostic> {
        let before = self.vocabulary();
        let loses_scope = !after.built.scopes.is_superset(&before.scopes);
        let mut changed: HashSet<&str> = retyped(before, &after.built).collect();
        if may_lose_tags && !after.built.families.is_empty() {
            changed.extend(before.names().filter(|name| after.built.find(name).is_none()));
        }
        // This spares most edits the reading of all source.
        if changed.is_empty() && !loses_scope && !(may_lose_tags && self.search().program.has_enums) {
            return Vec::new();
        }
        let is_concerned = |found: &Use| loses_scope || found.uses_children || changed.contains(self.meaning(found));
        let (names, mut warnings) = (self.names_of(after), Vec::new());
        for (path, now) in self.findings_for(|_| false) {
            if skipped.contains(path) || !(loses_scope || now.uses.iter().any(is_concerned)) {
                continue;
            }
            let known: HashSet<_> = now.errors.iter().map(|error| &error.span).collect();
            // A constant that is gone is rewritten, or listed with the other uses of its tag.
            let is_new = |it: &Diagnostic| !known.contains(&it.span) && (it.kind != Kind::UnknownTag || loses_scope);
            for error in self.errors_with(path, &names).into_iter().filter(is_new) {
                let warning = Diagnostic::warning(Kind::StillUsed, format!("this stops working: {}", error.message));
                warnings.push((path, warning.help(error.help).at_span(error.span)));
            }
        }
        self.with_places(warnings)
    }
}

/// The tags that both vocabularies have, with different types.
fn retyped<'a>(before: &'a Vocabulary, after: &'a Vocabulary) -> impl Iterator<Item = &'a str> {
    let type_in =
        |tags: &'a Vocabulary, name| tags.find(name).map(|_| (tags.value_type(name), tags.families.get(name)));
    let typed = before.types.keys().chain(after.types.keys()).map(String::as_str);
    typed.filter(move |name| type_in(before, name).zip(type_in(after, name)).is_some_and(|(old, new)| old != new))
}
