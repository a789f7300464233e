//! Unreal's tag lists: `.ini` files, data tables as CSV or JSON, and declarations in C++. Also plain lists of names, and
//! the settings of Heathen's port to Unity.

mod cpp;
mod destination;
mod escapes;
mod export;
mod find;
mod import;
mod ini;
mod inputs;
mod list;
mod new_file;
mod redirects;
mod repair;
mod spellings;
mod table;

pub use destination::{Destination, losses};
pub use export::export;
pub use import::{ImportOptions, Imported, import};

use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::text::Text;
use std::ops::Range;
use std::path::Path;

/// The formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An `.ini` file. An export has the section of `DefaultGameplayTags.ini`.
    Ini,
    /// An `.ini` file under `Config/Tags`, where Unreal reads another section.
    IniInTagsFolder,
    /// A data table with the row type `GameplayTagTableRow`.
    Csv,
    /// The same table as JSON.
    Json,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ini" => Some(Self::Ini),
            "csv" | "tsv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// The same for a file to export to. A table is written with commas, so that cannot be a `.tsv`.
    pub fn to_write(path: &Path) -> Option<Self> {
        Self::of(path).filter(|_| !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tsv")))
    }

    /// The form of this format that Unreal reads at an absolute path.
    pub fn at(self, path: &Path) -> Self {
        let is_named = |folder: &Path, name| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let is_tags =
            |folder: &Path| is_named(folder, "Tags") && folder.parent().is_some_and(|it| is_named(it, "Config"));
        if self == Self::Ini && path.ancestors().any(is_tags) { Self::IniInTagsFolder } else { self }
    }
}

/// Whether a file is one of Unreal's tag lists. Those declare tags and old names, and use none.
pub fn is_tag_list(path: &Path, text: &str) -> bool {
    match Format::of(path) {
        Some(Format::Ini) => text.contains("[/Script/GameplayTags.") || text.contains("[UserTags]"),
        Some(_) => text.lines().take(8).any(|line| line.contains("DevComment") || line.contains(table::UNITY_LISTS[0])),
        None => false,
    }
}

/// Whether Unreal takes a name for no tag at all. It writes an empty name as `None`.
fn is_none(name: &str) -> bool {
    name.eq_ignore_ascii_case("None")
}

/// A place in one of the inputs.
#[derive(Clone, Debug)]
struct Origin<'a> {
    text: &'a Text,
    span: Range<usize>,
}

impl Origin<'_> {
    fn warning(&self, kind: Kind, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(kind, message).help(help).at(self.text, self.span.clone())
    }
}

#[derive(Debug)]
struct Tag<'a> {
    name: String,
    comment: String,
    /// Its list is not registered.
    is_draft: bool,
    origin: Origin<'a>,
}

#[derive(Debug)]
struct Redirect<'a> {
    old: String,
    new: String,
    /// Our own export wrote it, so it covers its subtree.
    ours: bool,
    origin: Origin<'a>,
}

/// What the inputs say, as written.
#[derive(Debug, Default)]
struct Entries<'a> {
    tags: Vec<Tag<'a>>,
    redirects: Vec<Redirect<'a>>,
    /// A tag and the name of its type, from our own export.
    types: Vec<(String, String, Origin<'a>)>,
    /// The data tables that settings refer to.
    assets: Vec<(String, Origin<'a>)>,
    problems: Vec<Diagnostic>,
}

impl Entries<'_> {
    fn counts(&self) -> [usize; 4] {
        [self.tags.len(), self.redirects.len(), self.assets.len(), self.problems.len()]
    }
}
