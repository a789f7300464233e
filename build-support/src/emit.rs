//! The files that the runtime crate includes.

use crate::name_table::{NameTable, Origin};
use crate::{bake, constants};
use gptags_format::file::TagFile;
use gptags_format::history::table::Table;
use gptags_format::name;
use gptags_format::tables::{Source, Tables};
use gptags_format::vocabulary::Vocabulary;
use std::fmt::Write;

/// Every generated file of a project without errors, by name. Only `macro.rs` depends on where the project is.
pub fn files(
    vocabulary: &Vocabulary,
    tag_files: &[TagFile],
    origin: &Origin,
    with_constants: bool,
) -> Vec<(&'static str, Vec<u8>)> {
    let tables = bake::tables(vocabulary, tag_files);
    let constants = if with_constants { constants::render(vocabulary) } else { String::new() };
    vec![
        ("tables.rs", tables_source(&tables).into()),
        ("notes.rs", format!("&{:?}", tables.notes).into()),
        ("source_notes.rs", source_notes(&tables).into()),
        ("constants.rs", constants.into()),
        ("macro.rs", forwarding_macro(&NameTable::new(vocabulary), origin).into()),
        ("multipliers.bin", tables.multipliers.into()),
        ("slots.bin", tables.slots.into()),
        ("records.bin", tables.records.into()),
        ("names.txt", tables.names.into()),
        ("old_ids.bin", tables.old_ids.into()),
        ("members.bin", tables.members.into()),
    ]
}

/// The notes of each file, as an array in the order of [`Tables::sources`].
fn source_notes(tables: &Tables) -> String {
    let lists = tables.sources.iter().map(|source| format!("&{:?} as &[Note],\n", source.notes));
    format!("[\n{}]\n", lists.collect::<String>())
}

/// The notes are in files of their own, which the runtime's module `notes` includes only if the game has turned them on.
fn tables_source(tables: &Tables) -> String {
    let mut sources = String::new();
    for (nth, Source { path, listed, typed, redirects, families, history, scopes, .. }) in
        tables.sources.iter().enumerate()
    {
        let _ = writeln!(
            sources,
            "        Source {{ path: {path:?}, listed: {listed:?}, typed: {typed:?}, redirects: &{redirects:?}, \
             families: &{families:?}, history: &{history:?}, scopes: &{scopes:?}, notes: notes::of_source({nth}) }},"
        );
    }
    let Tables { families, scopes, .. } = tables;
    let history = history_source(tables.history);
    let (multipliers, slots) = (tables.multipliers.len(), tables.slots.len());
    format!(
        r#"static MULTIPLIERS: Aligned<[u8; {multipliers}]> = Aligned(*include_bytes!("multipliers.bin"));
static SLOTS: Aligned<[u8; {slots}]> = Aligned(*include_bytes!("slots.bin"));
const TABLES: Tables = Tables {{
    multipliers: &MULTIPLIERS.0,
    slots: &SLOTS.0,
    records: include_bytes!("records.bin"),
    names: include_str!("names.txt"),
    old_ids: include_bytes!("old_ids.bin"),
    members: include_bytes!("members.bin"),
    families: &{families:?},
    history: {history},
    scopes: {scopes:?},
    notes: notes::ALL,
    sources: &[
{sources}    ],
}};
"#
    )
}

fn history_source(table: Table) -> String {
    let loaded = table.loaded.iter().map(|row| format!("\n        {row:?},").replace("types: [", "types: &["));
    let saved_as = table.saved_as.iter().map(|row| format!("\n        {row:?},"));
    format!("Table {{ loaded: &[{}], saved_as: &[{}] }}", String::from_iter(loaded), String::from_iter(saved_as))
}

/// The macro that hands the name table to the procedural macros.
///
/// The table is wrapped in parentheses, because rustc copies the contents of such a group only when a macro looks inside.
/// The macros look inside once, and afterwards recognise the table by its digest.
fn forwarding_macro(names: &NameTable, origin: &Origin) -> String {
    let (names, origin) = (&names.0, origin.encode());
    let digest = name::id(names) ^ name::id(&origin);
    format!(
        r#"#[doc(hidden)]
#[macro_export]
macro_rules! __baked {{
    ($kind:ident $($input:tt)*) => {{
        $crate::__private::expand! {{ $kind [$crate] {digest} ("{names}" "{origin}") $($input)* }}
    }};
}}
"#
    )
}
