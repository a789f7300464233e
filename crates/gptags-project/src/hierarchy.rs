//! The tags of all files as one tree, with all that is known of each.

use gptags_build::load::Loaded;
use gptags_format::merge::Merged;
use gptags_format::name;
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::collections::HashMap;
use std::ops::Range;

/// One place where a tag is written under `"tags"`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The index of the file in [`Project::files`](crate::Project::files).
    pub file: usize,
    /// Where it stands in that file's text; `text.place(span)` gives the line.
    pub span: Range<usize>,
}

/// A tag.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// Its full name.
    pub name: String,
    /// Its id.
    pub id: u64,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    /// Where it is listed. Empty for a parent that is only implied.
    pub listings: Vec<Listing>,
    /// The indexes of the files that list or imply it, ascending.
    pub files: Vec<usize>,
    /// False if only drafts have it.
    pub registered: bool,
    /// Whether the lock has it, by this name or an old one.
    pub shipped: bool,
    /// Its comment. Those of registered files come before a draft's.
    pub comment: Option<String>,
    /// Its type, if one is declared.
    pub value_type: Option<ValueType>,
    /// Every name that redirects lead to it, sorted.
    pub old_names: Vec<String>,
}

impl Node {
    /// Whether no file lists it, so that it exists only as a parent.
    pub fn is_implied(&self) -> bool {
        self.listings.is_empty()
    }

    /// Whether it is listed more than once, in one file or several.
    pub fn is_duplicate(&self) -> bool {
        self.listings.len() > 1
    }
}

/// Every tag of every file, drafts too.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    nodes: Vec<Node>,
    /// Each id's tag. A search by name compares long prefixes over and over.
    by_id: HashMap<u64, usize>,
}

impl Hierarchy {
    pub(crate) fn new(loaded: &Loaded) -> Self {
        let names = loaded.documents.iter().flat_map(|file| &file.tags).map(|tag| tag.value.as_str());
        let tags = Vocabulary::from_names(names.collect(), usize::MAX).unwrap_or_default().tags.into_iter();
        let nodes = tags.map(|tag| Node {
            name: tag.name.unwrap_or_default(),
            id: tag.id,
            parent: tag.parent,
            end: tag.end,
            ..Node::default()
        });
        let nodes: Vec<Node> = nodes.collect();
        let mut this = Self { by_id: nodes.iter().map(|node| node.id).zip(0..).collect(), nodes };
        for (file, document) in loaded.documents.iter().enumerate() {
            for tag in &document.tags {
                let mut next = this.find(&tag.value);
                if let Some(index) = next {
                    this.nodes[index].listings.push(Listing { file, span: tag.span.clone() });
                }
                while let Some(node) =
                    next.map(|index| &mut this.nodes[index]).filter(|node| node.files.last() != Some(&file))
                {
                    node.files.push(file);
                    node.registered |= document.registered;
                    next = node.parent;
                }
            }
        }
        this.describe(loaded);
        this
    }

    fn describe(&mut self, loaded: &Loaded) {
        let merged = &loaded.merged;
        let drafts = || loaded.documents.iter().filter(|file| !file.registered);
        let comments = drafts().flat_map(|file| &file.comments).map(|(tag, comment)| (&tag.value, &comment.value));
        for (tag, comment) in comments.filter(|(_, comment)| !comment.trim().is_empty()).chain(&merged.comments) {
            self.update(tag, |node| node.comment = Some(comment.clone()));
        }
        for (tag, ty) in drafts().flat_map(|file| &file.types) {
            self.update(&tag.value, |node| node.value_type = Some(ty.value).filter(|_| !node.registered));
        }
        for (tag, &ty) in &merged.vocabulary.types {
            self.update(tag, |node| node.value_type = Some(ty));
        }
        for old in &merged.old_names {
            self.update(merged.vocabulary.name(old.target), |node| node.old_names.push(old.name.clone()));
        }
        self.nodes.iter_mut().for_each(|node| node.old_names.sort_unstable());
        for (tag, _) in loaded.lock.iter().flat_map(|lock| &lock.entries) {
            if let Some(index) = self.baked(merged, &tag.value) {
                self.nodes[index].shipped = true;
            }
        }
    }

    /// The registered tag that a name means today: itself, or where redirects lead.
    pub(crate) fn baked(&self, merged: &Merged, name: &str) -> Option<usize> {
        let live = self.find(name).filter(|&index| self.nodes[index].registered);
        live.or_else(|| self.find(merged.vocabulary.name(merged.resolve(name)?)))
    }

    fn update(&mut self, name: &str, change: impl FnOnce(&mut Node)) {
        if let Some(index) = self.find(name) {
            change(&mut self.nodes[index]);
        }
    }

    /// The tags in pre-order, which is also the byte order of their names.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.name.as_str())
    }

    /// The index of a name.
    pub fn find(&self, name: &str) -> Option<usize> {
        let index = *self.by_id.get(&name::id(name))?;
        // Two names with one id are a fault, but both are still tags to show and to rename.
        let searched = || self.nodes.binary_search_by(|node| node.name.as_str().cmp(name)).ok();
        if self.nodes[index].name == name { Some(index) } else { searched() }
    }

    /// The tag of a name.
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.find(name).map(|index| &self.nodes[index])
    }

    /// A tag and all its descendants; empty if it is no tag.
    pub fn family(&self, name: &str) -> &[Node] {
        self.find(name).map_or(&[], |index| &self.nodes[index..self.nodes[index].end])
    }

    /// The indexes of a tag's children, or of the roots.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let all = parent.map_or(0..self.nodes.len(), |index| index + 1..self.nodes[index].end);
        let within = move |index| (index < all.end).then_some(index);
        std::iter::successors(within(all.start), move |&index| within(self.nodes[index].end))
    }
}
