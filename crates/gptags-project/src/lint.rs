//! The problems of the tag files themselves.

use crate::{Listing, Workspace};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Place, Severity};
use gptags_format::name;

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
        fn lower(leaf: &str) -> impl Iterator<Item = u8> {
            leaf.bytes().map(|byte| byte.to_ascii_lowercase())
        }
        let (tree, mut siblings) = (self.tags().tree(), Vec::new());
        for parent in std::iter::once(None).chain((0..tree.tags.len()).map(Some)) {
            siblings.clear();
            siblings.extend(tree.children(parent).map(|child| (name::leaf(tree.name(child)), tree.name(child))));
            siblings.sort_by(|a, b| lower(a.0).cmp(lower(b.0)));
            let twins = siblings.chunk_by(|a, b| a.0.eq_ignore_ascii_case(b.0));
            for (first, tag) in twins.flat_map(|twins| twins[1..].iter().map(|other| (twins[0].1, other.1))) {
                let Some((here, there)) = listing(tag).zip(listing(first)) else { continue };
                let message = format!("`{tag}` and `{first}` ({}) differ only by case", self.place(there));
                let help = "they are two tags; if one is meant, join them with `cargo gptags mv --merge`";
                problems.push(self.warning_at(here, Kind::Case, message).help(help).about(tag));
            }
        }
    }
}
