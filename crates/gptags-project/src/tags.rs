//! The tags of all files, drafts too, and what only the tools know about each.

use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::history::{Earlier, Loader, Meaning};
use gptags_format::lock::Lock;
use gptags_format::notes::Notes;
use gptags_format::value::{self, FAMILY_PREFIX, ValueType};
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{merge, name};
use gptags_scan::rust::resolve::Constants;
use smallvec::SmallVec;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

/// One place where a tag is written under `"tags"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The index of the file in [`Workspace::files`](crate::Workspace::files).
    pub file: usize,
    /// Where it stands in that file's text; `text.place(span)` gives the line.
    pub span: Range<usize>,
}

/// What the files and the lock say of a tag, beyond what a [`Vocabulary`] holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// Where it is listed. Empty for a parent that is only implied.
    pub listings: SmallVec<[Listing; 1]>,
    /// The indexes of the files that list or imply it, ascending.
    pub files: SmallVec<[usize; 2]>,
    /// False if only drafts have it.
    pub registered: bool,
    /// Whether the lock has it, or an old name or earlier meaning that loads as it.
    pub shipped: bool,
    /// Every name that redirects lead to it, sorted.
    pub old_names: Vec<String>,
}

/// A type as a file declares it, such as `f32` or `tag:Classes`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Declared {
    /// The type of the values.
    pub value_type: ValueType,
    /// For the type `tag`, the family that the value must be in.
    pub family: Option<String>,
}

impl Declared {
    /// Reads it as a file writes it.
    pub fn parse(text: &str) -> Result<Self, crate::Error> {
        match text.strip_prefix(FAMILY_PREFIX) {
            Some(family) => Ok(Self { value_type: ValueType::Tag, family: Some(family.to_owned()) }),
            None => Ok(value::parse_type(text)?.into()),
        }
    }

    pub(crate) fn of(vocabulary: &Vocabulary, tag: &str) -> Option<Self> {
        Some(Self { value_type: *vocabulary.types.get(tag)?, family: vocabulary.families.get(tag).cloned() })
    }
}

impl From<ValueType> for Declared {
    fn from(value_type: ValueType) -> Self {
        Self { value_type, family: None }
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.family {
            Some(family) => write!(f, "{FAMILY_PREFIX}{family}"),
            None => write!(f, "{}", self.value_type),
        }
    }
}

/// A view of one tag.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    /// Its index in [`Tags::tree`].
    pub index: usize,
    /// Its full name.
    pub name: &'a str,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// What the files and the lock say of it.
    pub facts: &'a Facts,
    tags: &'a Tags,
}

impl<'a> Tag<'a> {
    /// Its id.
    pub fn id(self) -> u64 {
        self.tags.tree().tags[self.index].id
    }

    /// Its comment. A draft's counts only if no registered file has one.
    pub fn comment(self) -> Option<&'a str> {
        self.tags.built.comments.get(self.name).or_else(|| self.tags.tree().comments.get(self.name)).map(String::as_str)
    }

    /// Its type, if one is declared. A draft's counts only for a tag that only drafts have.
    pub fn value_type(self) -> Option<ValueType> {
        self.vocabulary().types.get(self.name).copied()
    }

    /// The family that its type names, as in `tag:Classes`.
    pub fn family(self) -> Option<&'a str> {
        self.vocabulary().families.get(self.name).map(String::as_str)
    }

    /// Its type with its family, if one is declared.
    pub fn declared(self) -> Option<Declared> {
        Declared::of(self.vocabulary(), self.name)
    }

    /// Its metadata, as keys and values in the order of the keys.
    pub fn meta(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.vocabulary().meta.get(self.name).into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The earlier meanings of its name, oldest first.
    pub fn history(self) -> &'a [Earlier] {
        self.tags.built.history.get(self.name).map_or(&[], Vec::as_slice)
    }

    /// What the registered files say of a registered tag, and the drafts of any other.
    fn vocabulary(self) -> &'a Vocabulary {
        if self.facts.registered { &self.tags.built } else { self.tags.tree() }
    }

    /// Whether no file lists it, so that it exists only as a parent.
    pub fn is_implied(self) -> bool {
        self.facts.listings.is_empty()
    }

    /// Whether it is listed more than once, in one file or several.
    pub fn is_duplicate(self) -> bool {
        self.facts.listings.len() > 1
    }
}

/// All that depends only on the tag files and the lock. It is made anew when one of them changes.
#[derive(Debug, Default)]
pub struct Tags {
    /// What the build bakes.
    pub(crate) built: Vocabulary,
    /// What fails the build.
    pub(crate) errors: Vec<Diagnostic>,
    /// What the build warns of.
    pub(crate) warnings: Vec<Diagnostic>,
    /// The tags of all files, with the drafts' comments, types and metadata. `None` where that is the same as `built`.
    with_drafts: Option<Vocabulary>,
    facts: Vec<Facts>,
    pub(crate) constants: Constants,
    pub(crate) game: gptags_scan::Game,
    pub(crate) problems: OnceLock<Vec<Diagnostic>>,
    /// The "did you mean" for each unknown name so far, since finding one compares with every tag.
    pub(crate) suggestions: Mutex<HashMap<String, String>>,
}

impl Tags {
    pub(crate) fn new<'a>(files: impl IntoIterator<Item = &'a TagFile>, lock: Option<&Lock>) -> Self {
        let files = &Vec::from_iter(files);
        let (built, diagnostics) = merge::project(files.iter().copied(), lock);
        let (errors, warnings) = diagnostics.into_iter().partition(Diagnostic::is_error);
        let differs = built.tags.is_empty() || files.iter().any(|file| !file.registered);
        let mut tags =
            Self { built, errors, warnings, with_drafts: differs.then(|| with_drafts(files)), ..Self::default() };
        let tree = tags.tree();
        let mut facts = vec![Facts::default(); tree.tags.len()];
        for (file, TagFile { tags: listed, registered, .. }) in files.iter().enumerate() {
            // In a sorted file, most tags follow the one before them in the tree, and need no search.
            let mut likely = 0;
            for tag in listed {
                let follows = likely < facts.len() && tree.name(likely) == tag.value;
                let mut next = if follows { Some(likely) } else { tree.find(&tag.value) };
                if let Some(index) = next {
                    likely = index + 1;
                    facts[index].listings.push(Listing { file, span: tag.span.clone() });
                }
                while let Some(index) = next.filter(|&index| facts[index].files.last() != Some(&file)) {
                    facts[index].files.push(file);
                    facts[index].registered |= registered;
                    next = tree.tags[index].parent;
                }
            }
        }
        for old in &tags.built.old_names {
            tags.in_tree(old.target).into_iter().for_each(|index| facts[index].old_names.push(old.name.clone()));
        }
        facts.iter_mut().for_each(|facts| facts.old_names.sort_unstable());
        let (locked, loader) = (lock.iter().flat_map(|lock| &lock.entries), Loader::new(&tags.built));
        for index in locked.filter_map(|(saved, _)| tags.in_tree(loader.load(&Meaning::parse(&saved.value)?)?.tag)) {
            facts[index].shipped = true;
        }
        tags.facts = facts;
        tags
    }

    /// Turns an index into `built` into one into the tree.
    fn in_tree(&self, built: usize) -> Option<usize> {
        self.with_drafts.as_ref().map_or(Some(built), |tree| tree.find(self.built.name(built)))
    }

    /// The names of all tags, as a tree.
    pub fn tree(&self) -> &Vocabulary {
        self.with_drafts.as_ref().unwrap_or(&self.built)
    }

    /// The tag at an index of the tree.
    pub fn at(&self, index: usize) -> Tag<'_> {
        Tag {
            index,
            name: self.tree().name(index),
            parent: self.tree().tags[index].parent,
            facts: &self.facts[index],
            tags: self,
        }
    }

    /// The tag of a name.
    pub fn get(&self, name: &str) -> Option<Tag<'_>> {
        self.tree().find(name).map(|index| self.at(index))
    }

    /// The tag that a name means today, also if it is an old name.
    pub fn resolve(&self, name: &str) -> Option<Tag<'_>> {
        self.get(self.built.resolve(name).map_or(name, |index| self.built.name(index)))
    }

    /// All tags, each parent before its children. That is also the byte order of their names.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Tag<'_>> + ExactSizeIterator {
        (0..self.facts.len()).map(|index| self.at(index))
    }

    /// The tags that have the parent of a name, which need not be a tag itself.
    pub(crate) fn siblings(&self, name: &str) -> impl Iterator<Item = &str> {
        let tree = self.tree();
        tree.children(name::parent(name).and_then(|parent| tree.find(parent))).map(|index| tree.name(index))
    }

    /// A tag and all its descendants; nothing if it is no tag.
    pub fn family(&self, name: &str) -> impl Iterator<Item = Tag<'_>> + use<'_> {
        self.tree().find(name).map_or(0..0, |index| self.tree().family(index)).map(|index| self.at(index))
    }
}

fn with_drafts(files: &[&TagFile]) -> Vocabulary {
    let names = files.iter().flat_map(|file| &file.tags).map(|tag| tag.value.as_str());
    let tree = Vocabulary::from_names(names.collect(), usize::MAX).unwrap_or_default();
    let drafts = || files.iter().filter(|file| !file.registered);
    let Notes { comments, meta } = drafts().flat_map(|draft| draft.notes()).collect();
    let types = drafts().flat_map(|draft| &draft.types).map(|(tag, ty)| (tag.value.clone(), ty.value));
    let families = drafts().flat_map(|draft| &draft.families).map(|(tag, it)| (tag.value.clone(), it.value.clone()));
    Vocabulary { comments, meta, types: types.collect(), families: families.collect(), ..tree }
}

/// The tags of a library's file. `vocabulary!` compiles it by itself, even if it is a draft.
pub(crate) fn of_library(file: TagFile) -> (Vocabulary, Vec<Diagnostic>) {
    merge::project([&TagFile { registered: true, ..file }], None)
}
