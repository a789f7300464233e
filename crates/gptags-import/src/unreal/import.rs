//! Makes one `.gptags` file of Unreal's tag lists.

use super::{Entries, Format, ini, is_none, no_tags, redirects, table};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Severity};
use gptags_format::file::TagFile;
use gptags_format::name::{self, quoted};
use gptags_format::text::Text;
use gptags_format::value;
use gptags_format::{limits, merge};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// How to import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Goes on without the names that break the rules.
    pub skip_invalid: bool,
    /// Keeps names that differ only by case apart, as gptags does and Unreal does not.
    pub keep_case: bool,
    /// The encoding of files that are neither UTF-8 nor UTF-16, such as `windows-1252`.
    pub encoding: Option<String>,
}

/// A finished import.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The `.gptags` file.
    pub bytes: Vec<u8>,
    /// How many tags it lists.
    pub listed: usize,
    /// How many it has, with implied parents.
    pub tags: usize,
    /// How many redirects it has.
    pub redirects: usize,
    /// Every rejected name, respelling, dropped redirect and data table.
    pub problems: Vec<Diagnostic>,
}

/// Every tag and parent, by the spelling that came first.
pub(super) struct Spellings {
    keep_case: bool,
    firsts: HashMap<String, String>,
}

impl Spellings {
    pub fn key(&self, name: &str) -> String {
        if self.keep_case { name.to_owned() } else { name.to_ascii_lowercase() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.firsts.get(&self.key(name)).map(String::as_str)
    }

    fn add(&mut self, name: &str) -> String {
        let known = name::lineage(name).find_map(|part| self.get(part)).unwrap_or_default();
        let (spelled, known) = ([known, &name[known.len()..]].concat(), known.len());
        for part in name::lineage(&spelled).take_while(|part| part.len() > known) {
            self.firsts.insert(self.key(part), part.to_owned());
        }
        spelled
    }
}

/// Reads `.ini` files and data tables, in order, as one project's. A refusal gives all that was found, with its reason last.
pub fn import(paths: &[PathBuf], options: &ImportOptions) -> Result<Imported, Vec<Diagnostic>> {
    let texts = paths.iter().map(|path| decode(path, options)).collect::<Result<Vec<_>, _>>()?;
    let mut entries = Entries::default();
    for (path, text) in paths.iter().zip(&texts) {
        read(path, text, &mut entries).map_err(|error| unreadable(path, error))?;
    }
    let Entries { tags, redirects, types, mut problems, .. } = entries;
    let mut spellings = Spellings { keep_case: options.keep_case, firsts: HashMap::new() };
    let (mut listed, mut comments) = (BTreeSet::new(), BTreeMap::new());
    for tag in tags {
        if let Err(error) = name::check(&tag.name) {
            problems.push(tag.origin.warning(Kind::Rejected, error.message, "").about(&tag.name));
            continue;
        }
        let spelled = spellings.add(&tag.name);
        if spelled != tag.name {
            let message =
                format!("`{}` is imported as `{spelled}`: Unreal ignores case, and that spelling came first", tag.name);
            problems.push(tag.origin.warning(Kind::Respelled, message, "").about(&spelled));
        }
        if is_none(&spelled) {
            let message = format!("`{spelled}` is imported as a tag, but to Unreal it means that there is none");
            let help = "if this entry was left empty, remove the tag";
            problems.push(tag.origin.warning(Kind::SideEffect, message, help).about(&spelled));
        }
        if !tag.comment.trim().is_empty() {
            comments.entry(spelled.clone()).or_insert_with(|| tag.comment.replace("\r\n", "\n").replace('\r', "\n"));
        }
        listed.insert(spelled);
    }
    let mut typed = BTreeMap::new();
    for (tag, ty, origin) in &types {
        match (spellings.get(tag), value::parse_type(ty)) {
            (Some(tag), Ok(_)) => drop(typed.entry(tag.to_owned()).or_insert_with(|| ty.clone())),
            (Some(_), Err(error)) => problems.push(origin.warning(Kind::Rejected, error.message, error.help)),
            (None, _) => {}
        }
    }
    let redirects = redirects::choose(&redirects, &spellings, &mut problems);
    diagnostic::sort(&mut problems);

    let is_rejected = |problem: &Diagnostic| problem.kind == Kind::Rejected;
    let rejected = problems.iter().filter(|problem| is_rejected(problem)).count();
    if rejected > 0 && !options.skip_invalid {
        problems
            .iter_mut()
            .filter(|problem| is_rejected(problem))
            .for_each(|problem| problem.severity = Severity::Error);
        let message = format!(
            "{rejected} {} rejected, so nothing was written",
            if rejected == 1 { "entry is" } else { "entries are" }
        );
        let help = "rename them in Unreal first, or leave them out with --skip-invalid";
        return Err(refusal(problems, message, help));
    }
    if listed.is_empty() {
        let help = "name the files that list the tags too: those in Config/Tags, and each data table as CSV or JSON";
        return Err(refusal(problems, "there are no tags to import, so nothing was written", help));
    }
    let file = NewFile { registered: true, tags: &listed, comments: &comments, types: &typed, redirects: &redirects };
    let bytes = (serde_json::to_string_pretty(&file).expect("strings are always JSON") + "\n").into_bytes();
    let (vocabulary, errors) = merge::project([&TagFile::parse("", &bytes)], None);
    if let Some(error) = errors.first() {
        return Err(refusal(problems, format!("the import would not build: {}", error.message), &error.help));
    }
    Ok(Imported { bytes, listed: listed.len(), tags: vocabulary.tags.len(), redirects: redirects.len(), problems })
}

/// The `.gptags` file that an import writes.
#[derive(serde::Serialize)]
struct NewFile<'a> {
    registered: bool,
    tags: &'a BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    comments: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    types: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    redirects: &'a BTreeMap<String, String>,
}

/// What was found, and then the error that ends the import.
fn refusal(mut found: Vec<Diagnostic>, message: impl Into<String>, help: &str) -> Vec<Diagnostic> {
    found.push(Diagnostic::error(Kind::Rejected, message).help(help));
    found
}

fn unreadable(path: &Path, error: Diagnostic) -> Vec<Diagnostic> {
    refusal(vec![error], format!("{} cannot be imported, so nothing was written", path.display()), "")
}

fn decode(path: &Path, options: &ImportOptions) -> Result<Text, Vec<Diagnostic>> {
    let name = path.display().to_string();
    let encoding = options.encoding.as_ref().map(|label| {
        let help = "name one like windows-1252, shift_jis or euc-kr";
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| refusal(Vec::new(), format!("unknown encoding {}", quoted(label)), help))
    });
    let encoding = encoding.transpose()?;
    let bytes = std::fs::File::open(path).and_then(limits::read_capped);
    let bytes = bytes.map_err(|cause| refusal(Vec::new(), format!("cannot read {name}: {cause}"), ""))?;
    if bytes.starts_with(&[0xc1, 0x83, 0x2a, 0x9e]) || bytes.starts_with(b"PK\x03\x04") {
        let message = format!("{name} is an Unreal asset or a workbook, not text");
        return Err(refusal(Vec::new(), message, "export the table as CSV or JSON, and import that"));
    }
    let decode = |bytes| encoding?.decode_without_bom_handling_and_without_replacement(bytes);
    let in_named_encoding = |error| Text::from_code_page(&name, &bytes, decode).ok_or(error);
    Text::decode(&name, &bytes).or_else(in_named_encoding).map_err(|mut error: Diagnostic| {
        if error.kind == Kind::Unreadable {
            error.help += ", or name its encoding, like --encoding windows-1252";
        }
        unreadable(path, error)
    })
}

fn read<'a>(path: &Path, text: &'a Text, entries: &mut Entries<'a>) -> Result<(), Diagnostic> {
    let guess = || match text.as_str().to_ascii_lowercase() {
        lower if lower.contains("gameplaytaglist") || lower.contains("[/script/") => Format::Ini,
        lower if lower.trim_start().starts_with(['[', '{']) => Format::Json,
        _ => Format::Csv,
    };
    let seen = entries.seen;
    let help = match Format::of(path).unwrap_or_else(guess) {
        Format::Ini => {
            ini::read(text, entries);
            "Unreal writes them as +GameplayTagList=(Tag=\"..\") in Config/DefaultGameplayTags.ini and Config/Tags"
        }
        Format::Csv => table::read_csv(text, entries).map(|()| "the table has no row below its header")?,
        Format::Json => table::read_json(text, entries).map(|()| "the table has no row")?,
    };
    if entries.seen > seen { Ok(()) } else { Err(no_tags(text, help)) }
}
