//! Makes one `.gptags` file of Unreal's tag lists.

use super::{Entries, Format, ini, is_none, redirects, table};
use crate::edit::file::{COMMENTS, REDIRECTS, TAGS, TYPES, TagFile};
use crate::edit::list::Entry;
use crate::error::{Error, ErrorKind};
use crate::problem::{self, Problem, ProblemKind, Severity};
use gptags_format::document::Document;
use gptags_format::fault::{Fault, Kind, Place};
use gptags_format::limits;
use gptags_format::merge::{self, Scope};
use gptags_format::name::{self, quoted};
use gptags_format::text::Text;
use gptags_format::value::{self, ValueType};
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
    pub problems: Vec<Problem>,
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

/// Reads `.ini` files and data tables, in order, as one project's.
pub fn import(paths: &[PathBuf], options: &ImportOptions) -> Result<Imported, Error> {
    let texts = paths.iter().map(|path| decode(path, options)).collect::<Result<Vec<_>, _>>()?;
    let mut entries = Entries::default();
    for (path, text) in paths.iter().zip(&texts) {
        read(path, text, &mut entries).map_err(|fault| unreadable(&fault, Some(text)))?;
    }
    let Entries { tags, redirects, types, mut problems, .. } = entries;
    let mut spellings = Spellings { keep_case: options.keep_case, firsts: HashMap::new() };
    let (mut listed, mut comments) = (BTreeSet::new(), BTreeMap::new());
    for tag in tags {
        if let Err(error) = name::validate(&tag.name) {
            let message = format!("{} is not a legal tag name: {error}", quoted(&tag.name));
            problems.push(tag.origin.warning(ProblemKind::Rejected, message, "").about(&tag.name));
            continue;
        }
        let spelled = spellings.add(&tag.name);
        if spelled != tag.name {
            let message =
                format!("`{}` is imported as `{spelled}`: Unreal ignores case, and that spelling came first", tag.name);
            problems.push(tag.origin.warning(ProblemKind::Respelled, message, "").about(&spelled));
        }
        if is_none(&spelled) {
            let message = format!("`{spelled}` is imported as a tag, but to Unreal it means that there is none");
            let help = "if this entry was left empty, remove the tag";
            problems.push(tag.origin.warning(ProblemKind::SideEffect, message, help).about(&spelled));
        }
        if !tag.comment.trim().is_empty() {
            comments.entry(spelled.clone()).or_insert_with(|| tag.comment.replace("\r\n", "\n").replace('\r', "\n"));
        }
        listed.insert(spelled);
    }
    let mut typed = BTreeMap::new();
    for (tag, ty, origin) in &types {
        match (spellings.get(tag), ValueType::from_name(ty)) {
            (Some(tag), Some(_)) => drop(typed.entry(tag.to_owned()).or_insert_with(|| ty.clone())),
            (Some(_), None) => problems.push(origin.warning(
                ProblemKind::Rejected,
                format!("unknown type {}", quoted(ty)),
                value::type_advice(),
            )),
            (None, _) => {}
        }
    }
    let redirects = redirects::judge(&redirects, &spellings, &mut problems);
    problem::sort(&mut problems);

    let is_rejected = |problem: &Problem| problem.kind == ProblemKind::Rejected;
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
        return Err(Error::new(ErrorKind::Invalid, message, help).with(problems));
    }
    if listed.is_empty() {
        let help = "name the files that list the tags too: those in Config/Tags, and each data table as CSV or JSON";
        return Err(
            Error::new(ErrorKind::Invalid, "there are no tags to import, so nothing was written", help).with(problems)
        );
    }
    let mut file = TagFile::new(true);
    file.edit(TAGS, |list| list.insert(listed.iter().map(|tag| Entry::item(tag))));
    for (field, members) in [(COMMENTS, &comments), (TYPES, &typed), (REDIRECTS, &redirects)] {
        file.edit(field, |list| list.insert(members.iter().map(|(key, text)| Entry::member(key, text))));
    }
    let bytes = file.bytes();
    let merged = merge::merge([&Document::parse("", &bytes)], Scope::Whole);
    if let Some(fault) = merged.faults.first() {
        return Err(Error::new(
            ErrorKind::WouldBreak,
            format!("the import would not build: {}", fault.message),
            &fault.help,
        )
        .with(problems));
    }
    Ok(Imported {
        bytes,
        listed: listed.len(),
        tags: merged.vocabulary.tags.len(),
        redirects: redirects.len(),
        problems,
    })
}

fn unreadable(fault: &Fault, text: Option<&Text>) -> Error {
    let message = format!("{} cannot be imported, so nothing was written", fault.place.path);
    Error::new(ErrorKind::Broken, message, "").with([Problem::from_fault(fault, text)])
}

fn decode(path: &Path, options: &ImportOptions) -> Result<Text, Error> {
    let name = path.display().to_string();
    let encoding = options.encoding.as_ref().map(|label| {
        let unknown = || {
            Error::new(
                ErrorKind::Invalid,
                format!("unknown encoding {}", quoted(label)),
                "name one like windows-1252, shift_jis or euc-kr",
            )
        };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
    });
    let encoding = encoding.transpose()?;
    let bytes = limits::read_file(path).map_err(|cause| Error::io("read", &name, &cause))?;
    if bytes.starts_with(&[0xc1, 0x83, 0x2a, 0x9e]) || bytes.starts_with(b"PK\x03\x04") {
        let message = format!("{name} is an Unreal asset or a workbook, not text");
        return Err(Error::new(ErrorKind::Invalid, message, "export the table as CSV or JSON, and import that"));
    }
    Text::decode(&name, &bytes).or_else(|mut fault| {
        if fault.kind == Kind::Unreadable {
            if let Some(text) =
                encoding.and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes))
            {
                return Ok(Text::new(&name, text.into_owned()));
            }
            fault.help += ", or name its encoding, like --encoding windows-1252";
        }
        Err(unreadable(&fault, None))
    })
}

fn read<'a>(path: &Path, text: &'a Text, entries: &mut Entries<'a>) -> Result<(), Fault> {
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
    if entries.seen > seen {
        Ok(())
    } else {
        Err(Place::start_of(text.path()).fault(Kind::Syntax, "the file has no tags in it", help))
    }
}
