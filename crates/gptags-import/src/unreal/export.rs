//! Writes a project's tags in Unreal's formats.

use super::{Format, ini, is_none, table};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::file::TagFile;
use gptags_format::value::FAMILY_PREFIX;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;

struct Row<'a> {
    tag: &'a str,
    comment: String,
    ty: String,
    redirects: String,
}

/// The vocabulary of some files, for Unreal. What it has no place for goes in comments or extra columns, which an import reads
/// back; `plain` leaves those out. Beside the file, it gives what Unreal will not see as gptags does.
pub fn export(
    vocabulary: &Vocabulary,
    files: &[TagFile],
    format: Format,
    plain: bool,
) -> Result<(Vec<u8>, Vec<Diagnostic>), Diagnostic> {
    let rows = rows(vocabulary, files, plain);
    if rows.is_empty() {
        return Err(Diagnostic::error(Kind::LeftOut, "the project has no registered tags to export"));
    }
    let redirects = Redirects::new(vocabulary);
    let text = match format {
        Format::Ini | Format::IniInTagsFolder => write_ini(&rows, &redirects, format, plain),
        Format::Csv => write_csv(&cells(&rows))
            .map_err(|cause| Diagnostic::error(Kind::LeftOut, format!("cannot write the table: {cause}")))?,
        Format::Json => write_json(&cells(&rows)),
    };
    // Without the mark, a spreadsheet takes UTF-8 for the system's code page.
    let mark = if text.is_ascii() || format == Format::Json { "" } else { "\u{feff}" };
    let mut problems = Vec::new();
    let mut firsts = HashMap::new();
    for tag in vocabulary.tags.iter() {
        let name = tag.name.as_deref().unwrap_or_default();
        if is_none(name) {
            let message = format!("Unreal will take `{name}` for no tag at all");
            let help = "rename it, or move it under a parent";
            problems.push(Diagnostic::warning(Kind::LeftOut, message).help(help).about(name));
        }
        if let Some(first) = firsts.insert((tag.parent, name.to_ascii_lowercase()), name) {
            let message = format!("Unreal ignores case, and will take `{name}` and `{first}` for one tag");
            problems.push(
                Diagnostic::warning(Kind::Case, message)
                    .help("to read them back apart, import with --keep-case")
                    .about(name),
            );
        }
    }
    problems.extend(notes_on_redirects(&redirects, format));
    if !vocabulary.history.is_empty() {
        let note =
            Diagnostic::note(Kind::LeftOut, "Unreal has no place for the histories of tags, so they are left out");
        problems.push(
            note.help("keep the .gptags files, since old saves need them; bring changes back with `import --update`"),
        );
    }
    Ok(([mark, &text].concat().into_bytes(), problems))
}

fn notes_on_redirects(redirects: &Redirects<'_>, format: Format) -> Vec<Diagnostic> {
    let note = |message: &str, help: &str| Diagnostic::note(Kind::LeftOut, message).help(help);
    let mut notes = Vec::new();
    match format {
        _ if redirects.written.is_empty() => {}
        Format::Ini => {}
        Format::IniInTagsFolder => notes.push(note(
            "before version 5.6, Unreal reads no redirects from Config/Tags",
            "for an older one, export to another folder and copy the redirects into Config/DefaultGameplayTags.ini",
        )),
        Format::Csv | Format::Json => {
            notes.push(note("Unreal reads no redirects from a data table", "export an .ini for those"));
        }
    }
    notes.extend(redirects.left_out.iter().map(|(old, new)| {
        let why = "Unreal ignores case, and already has that name";
        note(&format!("the redirect of `{old}` to `{new}` is left out: {why}"), "").about(old)
    }));
    notes
}

/// The listed tags, and the implied ones that have a comment or a type.
fn rows<'a>(vocabulary: &'a Vocabulary, files: &[TagFile], plain: bool) -> Vec<Row<'a>> {
    let mut redirects = BTreeMap::<usize, Vec<String>>::new();
    for (old, new) in vocabulary.redirects.iter().filter(|_| !plain) {
        redirects.entry(vocabulary.resolve(old).unwrap_or(0)).or_default().push(format!("{old}>{new}"));
    }
    let listed = files.iter().filter(|file| file.registered).flat_map(|file| &file.tags);
    let listed: HashSet<&str> = listed.map(|tag| tag.value.as_str()).collect();
    let (mut rows, mut waiting) = (Vec::new(), Vec::new());
    for (index, tag) in vocabulary.names().enumerate() {
        // An implied parent's redirects can wait for the row of its first descendant.
        waiting.extend(redirects.remove(&index).unwrap_or_default());
        let comment =
            vocabulary.comments.get(tag).map_or(String::new(), |text| text.replace("\r\n", "\n").replace('\r', "\n"));
        let ty = match (vocabulary.types.get(tag).filter(|_| !plain), vocabulary.families.get(tag)) {
            (Some(_), Some(family)) => [FAMILY_PREFIX, family].concat(),
            (ty, _) => ty.map_or("", |ty| ty.name()).to_owned(),
        };
        if listed.contains(tag) || !comment.is_empty() || !ty.is_empty() {
            rows.push(Row { tag, comment, ty, redirects: std::mem::take(&mut waiting).join(" ") });
        }
    }
    rows
}

/// Which redirects Unreal can follow. It ignores case, so some would loop there or lead a tag away.
struct Redirects<'a> {
    /// Old name and new name.
    written: Vec<(&'a str, &'a str)>,
    /// A redirect of Unreal's is for one name, so each old name under a renamed parent needs its own.
    derived: Vec<(&'a str, &'a str)>,
    /// The written ones that differ only by case from a tag or from another old name.
    left_out: Vec<(&'a str, &'a str)>,
}

impl<'a> Redirects<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        let derived = vocabulary.old_names.iter().filter(|old| !vocabulary.redirects.contains_key(&old.name));
        let derived: BTreeMap<&str, &str> = derived.map(|old| (&*old.name, vocabulary.name(old.target))).collect();
        let mut written: Vec<_> = vocabulary.redirects.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
        // Of several spellings of one old name, the one with the fewest steps to its tag stays. So no loop can remain.
        let steps = |old: &str| {
            let chain = std::iter::successors(vocabulary.redirects.get(old), |name| vocabulary.redirects.get(*name));
            chain.take(vocabulary.redirects.len()).count()
        };
        written.sort_by_cached_key(|(old, _)| steps(old));
        let mut taken: HashSet<String> = vocabulary.names().map(str::to_ascii_lowercase).collect();
        let mut is_free =
            |(old, new): &(&str, &str)| !old.eq_ignore_ascii_case(new) && taken.insert(old.to_ascii_lowercase());
        let (mut written, mut left_out): (Vec<_>, Vec<_>) = written.into_iter().partition(&mut is_free);
        written.sort_unstable();
        left_out.sort_unstable();
        Self { written, derived: derived.into_iter().filter(is_free).collect(), left_out }
    }
}

fn write_ini(rows: &[Row<'_>], redirects: &Redirects<'_>, format: Format, plain: bool) -> String {
    let note = |line: &str| if plain { String::new() } else { format!("{line}\n") };
    // Unreal's editor writes a `+` only in the settings, which add to the engine's own.
    let (head, plus) = match format {
        Format::IniInTagsFolder => (format!("{}\n", ini::LIST), ""),
        _ => (format!("{}\nImportTagsFromConfig=True\n", ini::SETTINGS), "+"),
    };
    let redirect =
        |(old, new): &(&str, &str)| format!("{plus}GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n");
    let mut out = note(ini::EXPORTED) + &head;
    out.extend(redirects.written.iter().map(redirect));
    out.extend(redirects.left_out.iter().map(|(old, new)| note(&format!("{} {old} {new}", ini::REDIRECT))));
    if !redirects.derived.is_empty() {
        out += &note(ini::DERIVED[0]);
        out.extend(redirects.derived.iter().map(redirect));
        out += &note(ini::DERIVED[1]);
    }
    for Row { tag, comment, ty, .. } in rows {
        if !ty.is_empty() {
            let _ = writeln!(out, "{} {tag} {ty}", ini::TYPE);
        }
        let comment = comment.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        let _ = writeln!(out, "{plus}GameplayTagList=(Tag=\"{tag}\",DevComment=\"{comment}\")");
    }
    out
}

/// The header and the rows, without an extra column that would be empty.
fn cells<'a>(rows: &'a [Row<'_>]) -> Vec<Vec<&'a str>> {
    let all = rows.iter().map(|row| [row.tag, row.tag, &row.comment, &row.ty, &row.redirects]);
    let used: Vec<usize> =
        (0..5).filter(|&column| column < 3 || all.clone().any(|row| !row[column].is_empty())).collect();
    let header = ["Name", "Tag", "DevComment", table::TYPE, table::REDIRECTS];
    std::iter::once(header).chain(all).map(|row| used.iter().map(|&column| row[column]).collect()).collect()
}

fn write_csv(cells: &[Vec<&str>]) -> std::io::Result<String> {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for row in cells {
        writer.write_record(row.iter().map(|cell| [if table::is_formula(cell) { "'" } else { "" }, cell].concat()))?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?).into_owned())
}

fn write_json(cells: &[Vec<&str>]) -> String {
    let object = |row: &Vec<&str>| {
        let members: Vec<String> = cells[0]
            .iter()
            .zip(row)
            .map(|(key, value)| format!("\t\t\"{key}\": {}", serde_json::Value::from(*value)))
            .collect();
        format!("\t{{\n{}\n\t}}", members.join(",\n"))
    };
    format!("[\n{}\n]\n", cells[1..].iter().map(object).collect::<Vec<_>>().join(",\n"))
}
