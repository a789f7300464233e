//! The tools' settings, from `[package.metadata.gptags]` or `[workspace.metadata.gptags]` in the root's `Cargo.toml`.

use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::text::Text;
use gptags_format::{name, suggest};
use gptags_scan::Syntax;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::ops::Range;
use std::path::Path;
use toml_edit::{Document, Item, TableLike};

const KEYS: [&str; 3] = ["data", "exclude", "allow"];

/// Without the setting `data`, files and folders of these names are no data, whatever number follows. They hold saves, or
/// may hold old ones that a test needs as they are.
const NOT_DATA: [&str; 9] =
    ["tests", "fixtures", "save", "saves", "saved", "savegame", "savegames", "autosave", "quicksave"];

#[derive(Debug, Default)]
pub(crate) struct Settings {
    data: Option<Patterns>,
    exclude: Option<Patterns>,
    /// The families that strings may name although they are no tags.
    pub allow: Vec<String>,
    /// What is wrong with the settings. While there is anything, no source or data file is rewritten.
    pub errors: Vec<Diagnostic>,
    /// A warning for each other manifest that has settings, since those are not read.
    pub warnings: Vec<Diagnostic>,
    manifest: Text,
}

/// Patterns as in a `.gitignore` file.
#[derive(Debug)]
struct Patterns {
    matcher: Gitignore,
    written: Vec<Placed>,
}

/// A string in one of the lists, and its place in the manifest.
type Placed = (String, Range<usize>);

impl Patterns {
    fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.matcher.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

impl Settings {
    /// The settings of a project that has these manifests.
    pub fn of_project(manifests: &[Text]) -> Self {
        let (root, others): (Vec<&Text>, Vec<&Text>) = manifests.iter().partition(|it| it.path() == "Cargo.toml");
        let misplaced = |manifest: &Text| {
            let document = Document::parse(manifest.as_str()).ok()?;
            let warning = Diagnostic::warning(Kind::Field, "these settings are not read");
            let help = "move them to [workspace.metadata.gptags] in the root's Cargo.toml, with paths from there";
            Some(warning.help(help).at(manifest, tables(&document).next()?.span().unwrap_or_default()))
        };
        let settings = root.first().map(|&root| Self::parse(root.clone())).unwrap_or_default();
        Self { warnings: others.into_iter().filter_map(misplaced).collect(), ..settings }
    }

    fn parse(manifest: Text) -> Self {
        let mut settings = Self { manifest: manifest.clone(), ..Self::default() };
        let document = match Document::parse(manifest.as_str()) {
            Ok(document) => document,
            // Cargo reports this itself, so it matters only if it may hide a setting.
            Err(error) if manifest.as_str().contains("metadata.gptags") => {
                settings.error(error.span(), format!("the settings cannot be read: {}", error.message()), "");
                return settings;
            }
            Err(_) => return settings,
        };
        let mut lists: [Option<Vec<Placed>>; 3] = Default::default();
        for item in tables(&document) {
            match item.as_table_like() {
                Some(table) => settings.read_table(table, &mut lists),
                None => {
                    settings.error(item.span(), "`gptags` must be a table".into(), "write [package.metadata.gptags]")
                }
            }
        }
        let [data, exclude, allow] = lists;
        settings.data = data.map(|list| settings.patterns(list));
        settings.exclude = exclude.map(|list| settings.patterns(list));
        for (family, span) in allow.unwrap_or_default() {
            match name::check(&family) {
                Ok(()) => settings.allow.push(family),
                Err(error) => settings.error(Some(span), error.message, "write a name, which covers all under it"),
            }
        }
        settings
    }

    fn error(&mut self, span: Option<Range<usize>>, message: String, help: &str) {
        let error = Diagnostic::error(Kind::Field, message).help(help);
        self.errors.push(error.at(&self.manifest, span.unwrap_or_default()));
    }

    /// Adds a table's strings to the list of each of the [`KEYS`].
    fn read_table(&mut self, table: &dyn TableLike, lists: &mut [Option<Vec<Placed>>; 3]) {
        for (key, item) in table.iter() {
            let span = table.key(key).and_then(toml_edit::Key::span);
            match (KEYS.iter().position(|known| *known == key), strings(item)) {
                (Some(index), Some(entries)) => lists[index].get_or_insert_default().extend(entries),
                (Some(_), None) => {
                    self.error(span, format!("`{key}` must be a list of strings"), &format!("write {key} = [\"..\"]"));
                }
                (None, _) => {
                    let help = suggest::advice(key, KEYS, "there are `data`, `exclude` and `allow`");
                    self.error(span, format!("unknown setting {}", name::quoted(key)), &help);
                }
            }
        }
    }

    fn patterns(&mut self, written: Vec<Placed>) -> Patterns {
        let mut builder = GitignoreBuilder::new(".");
        for (pattern, span) in &written {
            // Git itself lets `./assets` match nothing, in silence.
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
            let help = "write it as in a .gitignore file, with `/` between folders";
            if pattern.split('\\').skip(1).any(|rest| rest.is_empty() || rest.starts_with(char::is_alphanumeric)) {
                self.error(Some(span.clone()), "a backslash does not separate folders here".into(), help);
            } else if let Err(cause) = builder.add_line(None, anchored) {
                self.error(Some(span.clone()), cause.to_string(), help);
            }
        }
        let matcher = builder.build().unwrap_or_else(|cause| {
            self.error(written.first().map(|(_, span)| span.clone()), cause.to_string(), "use fewer patterns");
            Gitignore::empty()
        });
        Patterns { matcher, written }
    }

    /// Whether a path from the root is never searched.
    pub fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.exclude.as_ref().is_some_and(|patterns| patterns.matches(path, is_folder))
    }

    /// Whether the strings in the file at a path from the root are tags and rules.
    pub fn is_data(&self, path: &str, syntax: Syntax) -> bool {
        let is_other = |part: &str| {
            if gptags_scan::is_library(part) {
                return false;
            }
            let stem = part.split('.').next().unwrap_or(part).trim_end_matches(|last: char| !last.is_alphabetic());
            NOT_DATA.iter().any(|name| stem.eq_ignore_ascii_case(name))
        };
        match &self.data {
            _ if matches!(syntax, Syntax::Rust | Syntax::Prose) => false,
            Some(patterns) => patterns.matches(path, false),
            None => Syntax::is_data_format(Path::new(path)) && !path.split('/').any(is_other),
        }
    }

    /// A warning if `data` has patterns, though the project has no data file. A slip there would turn the check off.
    pub fn no_data_warning(&self) -> Option<Diagnostic> {
        let (_, span) = self.data.as_ref()?.written.first()?;
        let warning = Diagnostic::warning(Kind::NotSearched, "`data` matches no file that is searched");
        Some(warning.help("write paths from this folder, as in a .gitignore file").at(&self.manifest, span.clone()))
    }
}

fn tables<'a>(manifest: &'a Document<&str>) -> impl Iterator<Item = &'a Item> {
    ["workspace", "package"].into_iter().filter_map(|key| manifest.get(key)?.get("metadata")?.get("gptags"))
}

fn strings(item: &Item) -> Option<Vec<Placed>> {
    item.as_array()?.iter().map(|value| Some((value.as_str()?.to_owned(), value.span()?))).collect()
}
