//! Reads vocabularies at run time: from name lists, `.gptags` and `.tagbin` bytes, and folders.

use crate::error::{self, RegistryError};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
pub use gptags_format::vocabulary::Vocabulary;
use gptags_format::{limits, merge, name, tagbin, validity};
use std::path::Path;
use std::{fs, io};

/// The names of a list with one on each line. Blank lines, space around a name and a byte order mark are passed over.
pub(crate) fn lines(text: &str) -> Result<Vec<&str>, RegistryError> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let names = lines.map(str::trim).zip(1..).filter(|(name, _)| !name.is_empty());
    let checked = names.map(|(text, line)| match name::validate(text) {
        Ok(()) => Ok(text),
        Err(error) => Err(RegistryError::Name { line, name: text.to_owned(), error }),
    });
    checked.collect()
}

/// The vocabulary of a name list.
pub fn from_lines(text: &str) -> Result<Vocabulary, RegistryError> {
    let vocabulary = Vocabulary::from_names(lines(text)?, limits::TAGS);
    let vocabulary = vocabulary.ok_or_else(|| error::refusal(validity::too_many_tags()))?;
    match vocabulary.collisions().pop() {
        Some((id, names)) => {
            Err(RegistryError::Collision { id, names: names.into_iter().map(str::to_owned).collect() })
        }
        None => Ok(vocabulary),
    }
}

/// The vocabulary of a `.gptags` file, or `None` for a draft.
pub fn from_gptags(bytes: &[u8]) -> Result<Option<Vocabulary>, RegistryError> {
    let file = TagFile::parse("", bytes);
    let (vocabulary, mut errors) = merge::part([&file]);
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() { Ok(file.registered.then_some(vocabulary)) } else { Err(error::in_tag_file(&errors)) }
}

/// The vocabulary of a `.tagbin`.
pub fn from_tagbin(bytes: &[u8]) -> Result<Vocabulary, RegistryError> {
    tagbin::read(bytes)
        .map_err(|error| RegistryError::Tagbin { offset: error.span.start, message: error.advice_text() })
}

/// The `.tagbin` of a vocabulary.
pub fn to_tagbin(vocabulary: &Vocabulary) -> Result<Vec<u8>, RegistryError> {
    tagbin::write(vocabulary).map_err(error::refusal)
}

/// Every `.tagbin` under a folder, with its path. Hidden files are passed over: macOS leaves a `._` twin of each.
pub(crate) fn from_folder(folder: &Path) -> Result<Vec<(String, Vocabulary)>, RegistryError> {
    let unreadable = |path: &Path, error: &io::Error| RegistryError::Io {
        path: path.to_owned(),
        kind: error.kind(),
        message: error.to_string(),
    };
    std::fs::read_dir(folder).map_err(|error| unreadable(folder, &error))?;
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_tagbin = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tagbin"));
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_tagbin(entry.path()) => {
                let path = entry.path();
                let bytes =
                    fs::File::open(path).and_then(limits::read_capped).map_err(|error| unreadable(path, &error))?;
                let in_file = |error| RegistryError::File { path: path.to_owned(), error: Box::new(error) };
                found.push((path.display().to_string(), from_tagbin(&bytes).map_err(in_file)?));
            }
            Ok(_) => {}
            // A link that loops leads only to what is read anyway, and one that dangles matters only as a .tagbin.
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) if !is_hidden(path) && (is_tagbin(path) || path.is_dir()) => {
                    return Err(unreadable(path, cause));
                }
                _ => {}
            },
        }
    }
    Ok(found)
}
