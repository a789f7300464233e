//! Compares the project with an earlier release, and finds what that release's saves would lose.

use crate::{Error, ErrorKind, Workspace, git, has_errors};
use gptags_build::load;
use gptags_diff::Difference;
use gptags_format::file::TagFile;
use gptags_format::history::Loader;
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{merge, tagbin};
use std::collections::HashMap;
use std::fmt;
use std::path::Path;

/// The tags of an earlier version of a game.
#[derive(Clone, Debug)]
pub struct Release {
    pub(crate) vocabulary: Vocabulary,
    /// Its drafts by their paths, since a library ships its own through `vocabulary!`.
    drafts: HashMap<String, TagFile>,
}

impl Release {
    /// Reads a `.tagbin`.
    pub fn from_tagbin(path: &Path) -> Result<Self, Error> {
        let bytes = load::read_bytes(path).map_err(|cause| Error::io("read", path.display(), &cause))?;
        let vocabulary = tagbin::read(&bytes).map_err(|error| {
            Error::new(ErrorKind::Broken, format!("{}: {}", path.display(), error.message), error.help)
        })?;
        Ok(Self { vocabulary, drafts: HashMap::new() })
    }

    /// Reads a `.tagbin`, or the tags that the project in a folder has now.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            Ok(Self { vocabulary: Workspace::open(path)?.valid_vocabulary()?.clone(), drafts: HashMap::new() })
        } else {
            Self::from_tagbin(path)
        }
    }

    /// Reads the tag files that the project at `root` had at a git revision.
    pub fn from_git(root: &Path, revision: &str) -> Result<Self, Error> {
        let committed = git::tag_files_at(root, revision)?;
        let parse = |(path, bytes): &(String, Vec<u8>)| TagFile::parse(&format!("{revision}:{path}"), bytes);
        let files = Vec::from_iter(committed.iter().map(parse));
        // Every save of a release without tags would load, so a wrong revision or root would pass unnoticed.
        if files.is_empty() {
            let message = format!("the project has no tag files at `{revision}`");
            return Err(Error::new(ErrorKind::NotFound, message, "name a later revision, or a .tagbin"));
        }
        match merge::project(&files, None) {
            (vocabulary, errors) if !has_errors(&errors) => {
                let files = committed.into_iter().map(|(path, _)| path).zip(files);
                Ok(Self { vocabulary, drafts: files.filter(|(_, file)| !file.registered).collect() })
            }
            (_, errors) => {
                let message = format!("the tags at `{revision}` have errors");
                Err(Error::new(ErrorKind::Broken, message, "name a revision that builds").with(errors))
            }
        }
    }
}

/// Something in an earlier release's saves that no longer loads. Each names a tag as that release did.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// The tag loads as no tag.
    Gone(String),
    /// Its history drops its values.
    Dropped(String),
    /// Its values are saved in the first type, and would be read in the second.
    Misread(String, ValueType, ValueType),
    /// It is an old name, and loads as this tag, which is not the one that it led to.
    Mistaken(String, String),
}

impl Loss {
    pub(crate) fn saved(&self) -> &str {
        let (Self::Gone(saved) | Self::Dropped(saved) | Self::Misread(saved, ..) | Self::Mistaken(saved, _)) = self;
        saved
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone(tag) => write!(f, "`{tag}` loads as no tag"),
            Self::Mistaken(old, tag) => write!(f, "`{old}` would load as another tag, `{tag}`"),
            Self::Dropped(tag) => write!(f, "the values of `{tag}` are dropped"),
            Self::Misread(tag, saved, read) => write!(f, "`{tag}` is saved as {saved} but would be read as {read}"),
        }
    }
}

impl Workspace {
    /// Compares the registered tags, and each library's own, with those of an earlier release. The lock has no say in this.
    ///
    /// There are no losses if the saves that the release wrote load whole. A converted number counts as loaded.
    pub fn compare(&self, release: &Release) -> Result<(Vec<Difference>, Vec<Loss>), Error> {
        let (new, mut errors) = merge::project(self.files(), None);
        let (mut drafts, mut libraries) = (release.drafts.clone(), Vec::new());
        // To find the libraries is to read all the code.
        for library in if drafts.is_empty() { &[][..] } else { &self.search().libraries } {
            let Some(draft) = drafts.remove(&library.path) else { continue };
            libraries.push((crate::tags::of_library(draft).0, &library.vocabulary));
            errors.extend(library.errors.iter().cloned());
        }
        if has_errors(&errors) {
            let error = Error::new(ErrorKind::Broken, "the project's tags have errors", "repair them first");
            return Err(error.with(errors));
        }
        let (mut differences, mut lost) = (Vec::new(), Vec::new());
        for (old, new) in
            [(&release.vocabulary, &new)].into_iter().chain(libraries.iter().map(|(old, new)| (old, *new)))
        {
            differences.extend(gptags_diff::between(old, new).iter().cloned());
            lost.extend(losses(old, new));
        }
        Ok((differences, lost))
    }
}

fn losses(old: &Vocabulary, new: &Vocabulary) -> Vec<Loss> {
    // A `.tagbin` need not have names.
    let olds = new.old_names.iter().map(|old| (old.id, old.name.as_str()));
    let names = HashMap::<u64, &str>::from_iter(new.tags.iter().map(|tag| tag.id).zip(new.names()).chain(olds));
    let loader = Loader::new(new);
    let losses = old.tags.iter().filter_map(|tag| {
        let Some(name) = tag.name.as_deref().or_else(|| names.get(&tag.id).copied()) else {
            return Some(Loss::Gone(tag.id.to_string()));
        };
        let (saved, saved_type) = (old.current(name), old.value_type(name));
        match loader.load(&saved) {
            None => Some(Loss::Gone(saved.to_string())),
            Some(loaded) if loaded.drops => Some(Loss::Dropped(name.to_owned())),
            Some(loaded) if loaded.saved_type != saved_type => {
                Some(Loss::Misread(name.to_owned(), saved_type, loaded.saved_type))
            }
            Some(_) => None,
        }
    });
    losses.collect()
}
