//! The files that the runtime crate includes.

use crate::bake::{Baked, BakedSource};
use crate::catalog::{Catalog, Origin};
use crate::constants;
use crate::load::Loaded;
use gptags_format::name;
use std::fmt::Write;

/// Every generated file of a project without faults, by name. Only `macro.rs` depends on where the project is.
pub fn files(loaded: &Loaded, origin: &Origin, with_constants: bool) -> Vec<(&'static str, Vec<u8>)> {
    let baked = Baked::new(loaded);
    let constants = if with_constants { constants::render(&loaded.merged) } else { String::new() };
    vec![
        ("tables.rs", tables(&baked).into()),
        ("constants.rs", constants.into()),
        ("macro.rs", forwarding_macro(&Catalog::new(&loaded.merged), origin).into()),
        ("pilots.bin", baked.pilots),
        ("slots.bin", baked.slots),
        ("records.bin", baked.records),
        ("names.txt", baked.names.into()),
        ("old_ids.bin", baked.old_ids),
        ("members.bin", baked.members),
    ]
}

fn tables(baked: &Baked) -> String {
    let mut sources = String::new();
    for BakedSource { path, listed, typed, redirects } in &baked.sources {
        let _ = writeln!(
            sources,
            "        Source {{ path: {path:?}, listed: {listed:?}, typed: {typed:?}, redirects: {redirects:?} }},"
        );
    }
    let (pilots, slots) = (baked.pilots.len(), baked.slots.len());
    format!(
        r#"static PILOTS: Aligned<[u8; {pilots}]> = Aligned(*include_bytes!("pilots.bin"));
static SLOTS: Aligned<[u8; {slots}]> = Aligned(*include_bytes!("slots.bin"));
const TABLES: Tables = Tables {{
    pilots: &PILOTS.0,
    slots: &SLOTS.0,
    records: include_bytes!("records.bin"),
    names: include_str!("names.txt"),
    old_ids: include_bytes!("old_ids.bin"),
    members: include_bytes!("members.bin"),
    sources: &[
{sources}    ],
}};
"#
    )
}

/// The macro that hands the names to the procedural macros. They sit in a group, which crosses to a procedural macro
/// as a mere handle until it is opened, and it is opened once for each digest.
fn forwarding_macro(catalog: &Catalog, origin: &Origin) -> String {
    let (names, origin) = (&catalog.0, origin.encode());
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
