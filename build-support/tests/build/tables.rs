//! The baked tables and the macros' name table, against plain strings.

use crate::{listing, names, project, seeded, with_parents};
use gptags_build::name_table::{Meaning, NameTable, Origin};
use gptags_format::name::id;
use gptags_format::value::ValueType;
use proptest::prelude::*;
use serde_json::{Value, json};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_tables_answer_as_string_prefixes_do(listed in names(40), strangers in names(10)) {
        let tables = listing(&listed).bake();
        let all = with_parents(&listed);
        prop_assert_eq!(tables.count(), all.len());
        let slots = Vec::from_iter(all.iter().map(|name| tables.slot(id(name)).unwrap()));
        for (index, &name) in all.iter().enumerate() {
            prop_assert_eq!((tables.index(id(name)), tables.id(index), tables.name(index)), (Some(index), id(name), name));
            prop_assert_eq!(tables.parent(index).map(|parent| all[parent]), name.rsplit_once('.').map(|it| it.0));
            let prefix = format!("{name}.");
            for (other_index, other) in all.iter().enumerate() {
                let within = *other == name || other.starts_with(&prefix);
                prop_assert_eq!((index..tables.end(index)).contains(&other_index), within);
                prop_assert_eq!(slots[index].range().holds(slots[other_index].range().start), within);
                prop_assert_eq!(slots[index].is_above(slots[other_index]), other.starts_with(&prefix));
            }
        }
        for stranger in &strangers {
            prop_assert_eq!(tables.index(id(stranger)).is_some(), all.contains(&stranger.as_str()));
        }
        prop_assert_eq!(tables.index(0), None);
    }

    #[test]
    fn types_and_old_names_reach_the_tables_and_the_name_table(listed in names(20), strangers in names(10)) {
        let listed = Vec::from_iter(listed.iter().map(|name| format!("New.{name}")).chain(["New".to_owned()]));
        let all = with_parents(&listed);
        let type_of = |name: &str| ValueType::ALL[id(name) as usize % ValueType::ALL.len()];
        let types = Value::from_iter(all.iter().map(|&name| (name, type_of(name).name())));
        let redirects = json!({ "Ne": "New_", "New_": "New" });
        let game = project(&[("a.gptags", json!({ "tags": listed, "types": types, "redirects": redirects }))]);
        let (tables, name_table) = (game.bake(), NameTable::new(&game.vocabulary));
        prop_assert_eq!(Vec::from_iter(name_table.names()), &all[..]);
        prop_assert_eq!(tables.old_id_count(), 2 * all.len());
        for &name in &all {
            let slot = tables.slot(id(name)).unwrap();
            prop_assert_eq!(slot.value_type(), type_of(name));
            // A type shortens its tag's range.
            for &other in &all {
                let is_below = other.starts_with(&format!("{name}."));
                prop_assert_eq!(slot.is_above(tables.slot(id(other)).unwrap()), is_below);
            }
            for written in ["New", "New_", "Ne"].map(|root| name.replacen("New", root, 1)) {
                prop_assert_eq!(name_table.find(&written), Some(Meaning { name, value_type: type_of(name), family: None }));
                prop_assert_eq!(name_table.follow(id(&written)), id(name));
                prop_assert_eq!(tables.redirect(id(&written)), (written != name).then(|| id(name)));
            }
        }
        for stranger in strangers.iter().map(|name| format!("New.{name}")) {
            prop_assert_eq!(name_table.find(&stranger).is_some(), all.contains(&stranger.as_str()));
        }
    }
}

#[test]
fn every_id_has_its_slot_at_each_size_and_past_sixteen_bits() {
    for count in (0..130).chain([70_000]) {
        let names = Vec::from_iter((0..count).map(|nth| format!("T{nth:05}")));
        let tables = listing(&names).bake();
        assert!(names.iter().enumerate().all(|(index, name)| tables.index(id(name)) == Some(index)), "{count} tags");
        assert_eq!([0, 1, 1 << 63, u64::MAX].map(|id| tables.index(id)), [None; 4], "{count} tags");
    }
}

#[test]
fn each_file_is_a_source_with_its_own_members() {
    let tables = project(&[
        ("b.gptags", json!({ "tags": ["Z", "A.B", "Z"], "redirects": { "Old": "Z", "Gone": "A" } })),
        ("a.gptags", json!({ "tags": ["A.B", "C"], "types": { "Z": "f32" } })),
    ])
    .bake();
    let names = |part| Vec::from_iter(tables.members(part).map(|index| tables.name(index))).join(" ");
    let sources = tables.sources.iter().map(|it| {
        format!("{}: {}; {}; {:?}", it.path, names(it.listed.clone()), names(it.typed.clone()), it.redirects)
    });
    assert_eq!(
        Vec::from_iter(sources),
        ["a.gptags: A.B C; Z; []", r#"b.gptags: A.B Z; ; [("Gone", "A"), ("Old", "Z")]"#]
    );
}

#[test]
fn any_path_travels_in_a_string_literal() {
    for root in [None, Some(r#"C:\"Jeux" d'été"#.into())] {
        let origin = Origin { root, out_dir: "/out\n".into() };
        assert!(origin.encode().bytes().all(|byte| byte.is_ascii_lowercase()));
        assert_eq!(Origin::decode(&origin.encode()), Some(origin));
    }
}

#[test]
fn families_scopes_and_notes_reach_the_tables_and_the_name_table() {
    let fields = json!({
        "tags": ["Class", "Classes.Mage"], "types": { "Class": "tag:Jobs" }, "redirects": { "Jobs": "Classes" },
        "scopes": ["target", "caster"], "comments": { "Class": "A job." }, "meta": { "Class": { "icon": "c.png" } },
    });
    let game = project(&[("a.gptags", fields)]);
    let (tables, name_table) = (game.bake(), NameTable::new(&game.vocabulary));
    assert_eq!((tables.family(id("Class")), tables.scopes), (Some(id("Classes")), "caster target"));
    let notes = [None, Some("icon"), Some("size")].map(|key| tables.note(gptags_format::notes::id(id("Class"), key)));
    assert_eq!(notes, [Some("A job."), Some("c.png"), None]);
    assert_eq!(name_table.find("Class").unwrap().family, Some("Classes"));
    assert!(name_table.scopes().eq(["caster", "target", "source"]) && name_table.find("~caster").is_none());
}
