//! The problems of the tag files themselves.

use crate::{Listing, Tag, Workspace};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Place, Severity};
use gptags_format::name;
use std::collections::HashMap;

impl Workspace {
    /// As errors, all that fails the build. As warnings, what is wrong in drafts, duplicates, and names that differ only
    /// by case. In reading order. No source or data file is read.
    pub fn problems(&self) -> &[Diagnostic] {
        self.tags().problems.get_or_init(|| {
            let mut problems = [&self.tags().errors[..], &self.tags().warnings].concat();
            let in_drafts = self.files().iter().filter(|file| !file.registered).flat_map(|file| &file.diagnostics);
            problems.extend(in_drafts.map(|error| Diagnostic { severity: Severity::Warning, ..error.clone() }));
            problems
                .extend(self.found().warnings.iter().map(|warning| Diagnostic::warning(Kind::NotSearched, warning)));
            self.duplicates(&mut problems);
            self.case_clashes(&mut problems);
            diagnostic::sort(&mut problems);
            problems
        })
    }

    /// The file, line and column of a listing.
    pub fn place(&self, listing: &Listing) -> Place {
        self.files()[listing.file].text.place(listing.span.clone())
    }

    fn warning_at(&self, listing: &Listing, kind: Kind, message: String) -> Diagnostic {
        Diagnostic::warning(kind, message).at(&self.files()[listing.file].text, listing.span.clone())
    }

    fn duplicates(&self, problems: &mut Vec<Diagnostic>) {
        for tag in self.tags().iter().filter(|tag| tag.is_duplicate()) {
            let message =
                format!("`{}` is listed again; the first is at {}", tag.name, self.place(&tag.facts.listings[0]));
            for again in &tag.facts.listings[1..] {
                problems
                    .push(self.warning_at(again, Kind::Duplicate, message.clone()).help("keep one").about(tag.name));
            }
        }
    }

    /// Only siblings are compared, so two parents that differ by case give one warning and not one for each child.
    fn case_clashes(&self, problems: &mut Vec<Diagnostic>) {
        let listing = |name: &str| self.tags().family(name).find_map(|tag| tag.facts.listings.first());
        let mut firsts = HashMap::new();
        for Tag { name: tag, parent, .. } in self.tags().iter() {
            let first = *firsts.entry((parent, name::leaf(tag).to_ascii_lowercase())).or_insert(tag);
            if first != tag
                && let Some((here, there)) = listing(tag).zip(listing(first))
            {
                let message = format!("`{tag}` and `{first}` ({}) differ only by case", self.place(there));
                let help = "they are two tags; if one is meant, join them with `cargo gptags mv --merge`";
                problems.push(self.warning_at(here, Kind::Case, message).help(help).about(tag));
            }
        }
    }
}
