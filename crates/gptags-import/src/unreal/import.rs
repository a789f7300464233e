//! Makes one `.gptags` file of Unreal's tag lists.

use super::destination::{Destination, Existing};
use super::inputs::Inputs;
use super::new_file::NewFile;
use super::spellings::{Respellings, Spellings};
use super::{Entries, is_none, redirects, repair};
use gptags_format::diagnostic::{self, Diagnostic, Kind, Severity};
use gptags_format::file::TagFile;
use gptags_format::{merge, name, value};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// How to import.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// Goes on without the names that break the rules.
    pub skip_invalid: bool,
    /// Gives those names legal ones.
    pub repair: bool,
    /// Keeps names that differ only by case apart, as gptags does and Unreal does not.
    pub keep_case: bool,
    /// The encoding of files that are neither UTF-8 nor UTF-16, such as `windows-1252`.
    pub encoding: Option<String>,
}

/// A finished import.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The `.gptags` file. For an update, it has only what is to be added.
    pub bytes: Vec<u8>,
    /// A second file, for the tags that the input lists but does not register.
    pub draft: Option<Vec<u8>>,
    /// The input files that had something to import.
    pub files: Vec<String>,
    /// How many tags it lists.
    pub listed: usize,
    /// How many it has, with implied parents.
    pub tags: usize,
    /// How many redirects it has.
    pub redirects: usize,
    /// How many names changed their case.
    pub respelled: usize,
    /// The name in Unreal and the name here of each repaired tag.
    pub repairs: BTreeMap<String, String>,
    /// Every respelling, dropped redirect, data table and rejected name. What matters most comes last.
    pub problems: Vec<Diagnostic>,
}

/// Reads files, folders and patterns such as `Tags/*.ini`, in order, as one project's.
///
/// A refusal gives all that was found, with its reason last.
pub fn import(
    paths: &[PathBuf],
    destination: &Destination<'_>,
    options: &ImportOptions,
) -> Result<Imported, Vec<Diagnostic>> {
    let inputs = Inputs::load(paths, options.encoding.as_deref()).map_err(unreadable)?;
    let (mut entries, files) = inputs.read().map_err(unreadable)?;
    let existing = Existing::new(destination, options.keep_case);
    let mut repairs = repair::repair(&mut entries, &existing, options.keep_case, options.repair);

    let mut names =
        Names { existing: &existing, tags: Spellings::new(options.keep_case), respellings: Respellings::default() };
    let mut file = NewFile { registered: true, ..NewFile::default() };
    let mut draft = NewFile::default();
    add_tags([&mut file, &mut draft], &mut entries, &mut names);
    draft.tags.retain(|tag| !file.tags.contains(tag));
    add_types(&mut file, &mut entries, &names);
    file.redirects = redirects::choose(&entries.redirects, &mut names, &mut entries.problems);
    repairs.retain(|_, here| names.tags.get(here).map(|spelled| spelled.clone_into(here)).is_some());
    file.meta.extend(repairs.iter().map(|(old, new)| (new.clone(), [(repair::UNREAL_NAME, old.clone())].into())));

    let mut problems = entries.problems;
    problems.extend(names.respellings.warnings());
    diagnostic::sort(&mut problems);
    problems.sort_by_key(|problem| problem.kind == Kind::Rejected);
    let mut problems = refuse_rejected(problems, options)?;
    if file.tags.is_empty() && file.redirects.is_empty() && draft.tags.is_empty() {
        let help = "name the Unreal project's folder, and each of its data tables as CSV or JSON";
        return Err(refusal(problems, "there are no tags to import, so nothing was written", help));
    }
    if existing.is_update() {
        problems.extend(file.keep_only_news(&existing));
        draft.keep_only_news(&existing);
    }
    let bytes = file.bytes();
    let parsed = [&TagFile::parse("", &bytes)];
    // Within a project, the file is checked with the others when it is written.
    let is_alone = existing.files().next().is_none();
    let (vocabulary, errors) = if is_alone { merge::project(parsed, None) } else { merge::part(parsed) };
    if let Some(error) = errors.iter().find(|error| error.is_error()) {
        return Err(refusal(problems, format!("the import would not build: {}", error.message), &error.help));
    }
    let (listed, tags, redirects) = (file.tags.len(), vocabulary.tags.len(), file.redirects.len());
    let draft = (!draft.tags.is_empty()).then(|| draft.bytes());
    Ok(Imported { bytes, draft, files, listed, tags, redirects, respelled: names.respellings.count, repairs, problems })
}

/// The names that the input's tags get.
pub(super) struct Names<'a> {
    pub existing: &'a Existing<'a>,
    pub tags: Spellings,
    pub respellings: Respellings,
}

impl Names<'_> {
    /// In an update, what the project calls a name by now. Otherwise the name itself.
    fn current(&self, name: &str) -> String {
        if !self.existing.is_update() {
            return name.to_owned();
        }
        let spelled = self.existing.spell(name);
        self.existing.redirects.follow(&spelled).unwrap_or(spelled)
    }
}

fn add_tags([registered, draft]: [&mut NewFile; 2], entries: &mut Entries<'_>, names: &mut Names<'_>) {
    for tag in &entries.tags {
        if let Err(error) = name::check(&tag.name) {
            entries.problems.push(tag.origin.warning(Kind::Rejected, error.message, "").about(&tag.name));
            continue;
        }
        let spelled = names.tags.add(&names.current(&tag.name));
        if spelled.eq_ignore_ascii_case(&tag.name) {
            names.respellings.note(&tag.name, &spelled, &tag.origin);
        }
        if is_none(&spelled) {
            let message = format!("`{spelled}` is imported as a tag, but to Unreal it means that there is none");
            let help = "if this entry was left empty, remove the tag";
            entries.problems.push(tag.origin.warning(Kind::SideEffect, message, help).about(&spelled));
        }
        let file = if tag.is_draft { &mut *draft } else { &mut *registered };
        if !tag.comment.trim().is_empty() {
            let comment = || tag.comment.replace("\r\n", "\n").replace('\r', "\n");
            file.comments.entry(spelled.clone()).or_insert_with(comment);
        }
        file.tags.insert(spelled);
    }
}

fn add_types(file: &mut NewFile, entries: &mut Entries<'_>, names: &Names<'_>) {
    for (tag, ty, origin) in &entries.types {
        let checked = match ty.strip_prefix(value::FAMILY_PREFIX) {
            Some(family) => name::check(family),
            None => value::parse_type(ty).map(drop),
        };
        match (names.tags.get(&names.current(tag)), checked) {
            (Some(tag), Ok(())) => drop(file.types.entry(tag.to_owned()).or_insert_with(|| ty.clone())),
            (Some(_), Err(error)) => entries.problems.push(origin.warning(Kind::Rejected, error.message, error.help)),
            (None, _) => {}
        }
    }
}

fn refuse_rejected(mut problems: Vec<Diagnostic>, options: &ImportOptions) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let mut count = 0;
    for problem in problems.iter_mut().filter(|problem| problem.kind == Kind::Rejected && !options.skip_invalid) {
        problem.severity = Severity::Error;
        count += 1;
    }
    let message = match count {
        0 => return Ok(problems),
        1 => "1 entry is rejected, so nothing was written".to_owned(),
        _ => format!("{count} entries are rejected, so nothing was written"),
    };
    let help = match options.repair {
        true => "these cannot be repaired; correct them in Unreal, or leave them out with --skip-invalid",
        false => "give them legal names with --repair, or leave them out with --skip-invalid",
    };
    Err(refusal(problems, message, help))
}

/// What was found, and then the error that ends the import.
fn refusal(mut found: Vec<Diagnostic>, message: impl Into<String>, help: &str) -> Vec<Diagnostic> {
    found.push(Diagnostic::error(Kind::Rejected, message).help(help));
    found
}

fn unreadable(error: Diagnostic) -> Vec<Diagnostic> {
    match error.path().map(|path| format!("{path} cannot be imported, so nothing was written")) {
        Some(message) => refusal(vec![error], message, ""),
        None => vec![error],
    }
}
