//! Where tags are used, and which are not.

use crate::{Tag, Workspace};
use gptags_format::diagnostic::Place;
use gptags_format::name;
use gptags_scan::{Form, Use};

impl Workspace {
    /// The uses of a tag, by its name or an old one, in reading order. With `family`, those of all under it too.
    pub fn usages(&self, tag: &str, family: bool) -> Vec<(Place, &Use)> {
        let is_wanted = |found: &&Use| {
            let meant = self.meaning(found);
            meant == tag || (family && name::is_under(meant, tag))
        };
        let mut usages = Vec::new();
        let files = self.findings_for(|found| is_wanted(&found));
        for (path, findings) in files.filter(|(_, findings)| findings.uses.iter().any(|it| is_wanted(&it))) {
            let Ok(source) = self.source_text(path) else { continue };
            let wanted = findings.uses.iter().filter(is_wanted);
            usages.extend(wanted.map(|found| (source.text.place(found.span.clone()), found)));
        }
        usages
    }

    /// Today's name of the tag that a use means, or the name as it is written if there is no such tag.
    pub fn meaning<'a>(&'a self, found: &'a Use) -> &'a str {
        found.tag.map_or(&found.name, |index| self.tags().tree().name(index))
    }

    /// The listed tags that nothing uses, nor any tag under them. A mention does not count, but an uncertain use does, and so
    /// does a type such as `tag:Classes`.
    pub fn unused(&self) -> Vec<Tag<'_>> {
        let mut used = vec![false; self.tags().iter().len()];
        let (tree, mut named) = (self.tags().tree(), Vec::new());
        for (_, found) in self.uses_for(|_| false).filter(|(_, found)| found.form != Form::Mention) {
            named.extend(found.tag);
            named
                .extend(found.tag.filter(|_| found.uses_children).into_iter().flat_map(|tag| tree.children(Some(tag))));
        }
        named.extend(self.vocabulary().families.values().filter_map(|family| tree.find(family)));
        for tag in named {
            let mut next = Some(tag);
            while let Some(index) = next.filter(|&index| !used[index]) {
                used[index] = true;
                next = self.tags().at(index).parent;
            }
        }
        self.tags().iter().filter(|tag| !used[tag.index] && !tag.is_implied()).collect()
    }

    /// Whether more than a mention names exactly this tag.
    pub(crate) fn is_used(&self, tag: Tag<'_>) -> bool {
        self.uses_for(|_| false).any(|(_, found)| found.tag == Some(tag.index) && found.form != Form::Mention)
    }
}
