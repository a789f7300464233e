//! Every form, and the passages between them, against a `BTreeMap`. The invariants are checked along the way.

use super::{Body, Builder, Entry, Form, MOST_BYTES_AN_ENTRY, Store};
use crate::registry::ordinals::{UNKNOWN, VACANT};
use gptags_format::tables::OrdinalRange;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};

type Model = BTreeMap<u64, Entry>;

fn scatter(nth: u64) -> u64 {
    let mixed = (nth + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Ids as hashes give them, and as some or all of them crowd together when someone makes them up.
const IDS: [fn(u64) -> u64; 5] = [
    scatter,
    |nth| nth + 1,
    |nth| u64::MAX - nth,
    |nth| ((nth % 3) << 62) + (nth / 3 + 1),
    |nth| if nth % 8 == 0 { (1 << 63) + nth } else { scatter(nth) },
];

/// Ordinals that are scattered, consecutive, shared, unknown, and in far-apart crowds.
const ORDINALS: [fn(u64) -> u32; 5] = [
    |nth| (scatter(nth) >> 33) as u32,
    |nth| nth as u32,
    |nth| (nth % 3) as u32 * 1000,
    |nth| if nth % 4 == 0 { (nth as u32) << 20 } else { UNKNOWN },
    |nth| (nth as u32 % 2) << 31 | (nth as u32 * 2),
];

fn form(store: &Store) -> usize {
    match store.0 {
        Form::Inline(..) => 0,
        Form::Medium(..) => 1,
        Form::Large(..) => 2,
    }
}

fn check_range(store: &Store, model: &Model, range: OrdinalRange) {
    let members = model.values().filter(|entry| range.holds(entry.ordinal));
    let expected = Vec::from_iter(members.map(|entry| (entry.id, entry.value)));
    assert_eq!(store.any_in(range, 0), Some(!expected.is_empty()), "{range:?}");
    assert_eq!(store.count_in(range), expected.len(), "{range:?}");
    let mut found = Vec::new();
    store.find_in(range, |id, value| {
        found.push((id, value));
        false
    });
    found.sort_unstable();
    assert_eq!(found, expected, "{range:?}");
}

fn check_memory(store: &Store) {
    let heap = match &store.0 {
        Form::Inline(..) => 0,
        Form::Medium(..) => size_of::<Body>(),
        Form::Large(_, large) => large.heap_bytes(),
    };
    assert!(heap <= MOST_BYTES_AN_ENTRY * store.len(), "{heap} bytes for {} entries", store.len());
}

fn check_all(store: &Store, model: &Model) {
    check_memory(store);
    assert_eq!(Vec::from_iter(store.iter()), Vec::from_iter(model.values().copied()));
    assert_eq!((store.len(), store.iter().size_hint().0), (model.len(), model.len()));
    for id in model.keys().flat_map(|&id| [id - 1, id, id.wrapping_add(1)]).chain([0, u64::MAX]) {
        assert_eq!(store.get(id), model.get(&id).map(|entry| entry.value));
    }
    check_range(store, model, OrdinalRange { start: 0, len: VACANT });
}

/// Makes a change to both, and compares what they say of the entry's ordinal and of the ranges beside it.
fn set(store: &mut Store, model: &mut Model, entry: Entry) {
    let old = if entry.value == 0 { model.remove(&entry.id) } else { model.insert(entry.id, entry) };
    assert_eq!(store.set(entry), old.map_or(0, |old| old.value));
    let after = entry.ordinal + 1;
    check_range(store, model, OrdinalRange { start: entry.ordinal, len: 1 });
    check_range(store, model, OrdinalRange { start: after, len: (VACANT - after).min(1 << (entry.id % 31)) });
}

#[test]
fn each_size_is_right_on_the_way_up_and_down() {
    for (id, ordinal) in IDS.into_iter().flat_map(|id| ORDINALS.map(|ordinal| (id, ordinal))) {
        let (mut store, mut model, mut forms) = (Store::new(), Model::new(), Vec::new());
        for (nth, value) in (0..100).map(|nth| (nth, nth + 1)).chain((0..100).map(|nth| (nth * 7 % 100, 0))) {
            set(&mut store, &mut model, Entry { id: id(nth), value, ordinal: ordinal(nth) });
            check_all(&store, &model);
            forms.push(form(&store));
        }
        forms.dedup();
        assert_eq!(forms, [0, 1, 2, 1, 0]);
    }
}

#[test]
fn a_tag_that_comes_and_goes_changes_the_form_at_most_once() {
    let entry = |nth, value| Entry { id: scatter(nth), value, ordinal: nth as u32 };
    for len in 0..70 {
        let mut store = Store::from_iter((0..len).map(|nth| entry(nth, 1)));
        let mut forms = BTreeSet::new();
        for value in [1, 0, 1, 0] {
            store.set(entry(len, value));
            forms.insert(form(&store));
        }
        assert_eq!(forms.len(), 1, "{len} held");
    }
}

/// It takes a few thousand entries to give the tree three levels.
/// With 4,000 entries the directory has three levels.
#[test]
fn a_deep_store_is_right_while_it_grows_churns_and_shrinks() {
    for (id, ordinal) in IDS.into_iter().zip(ORDINALS).chain([(IDS[4], ORDINALS[1])]) {
        let (mut store, mut model) = (Store::new(), Model::new());
        let growing = (0..4_000).map(|nth| (nth, 1));
        let churning = (0..1_000).flat_map(|nth| [(nth + 1_000, 0), (nth + 4_000, 2)]);
        let shrinking = (0..5_000).map(|nth| (nth * 7 % 5_000, 0));
        for (step, (nth, value)) in growing.chain(churning).chain(shrinking).enumerate() {
            let entry = Entry { id: id(nth), value, ordinal: ordinal(nth) };
            let old = if value == 0 { model.remove(&entry.id) } else { model.insert(entry.id, entry) };
            assert_eq!(store.set(entry), old.map_or(0, |old| old.value));
            check_memory(&store);
            if step % 1_000 == 999 {
                check_all(&store, &model);
                let held = BTreeSet::from_iter(model.values().map(|entry| entry.ordinal));
                for start in (0..5_000).map(ordinal) {
                    assert_eq!(store.any_in(OrdinalRange { start, len: 1 }, 0), Some(held.contains(&start)));
                }
            }
        }
    }
}

#[test]
fn a_builder_lays_out_each_size_within_its_memory() {
    for (id, len) in IDS.into_iter().flat_map(|id| (0..150).chain([300, 1_000]).map(move |len| (id, len))) {
        let model =
            Model::from_iter((0..len).map(|nth| (id(nth), Entry { id: id(nth), value: 1, ordinal: nth as u32 })));
        check_all(&model.values().copied().collect(), &model);
    }
}

#[test]
fn the_id_0_is_never_held() {
    for len in [0, 9, 32, 100] {
        let entries = (0..=len).rev().map(|id| Entry { id, value: 1, ordinal: 0 });
        let mut store = Store::from_iter(entries);
        store.set(Entry { id: 0, value: 1, ordinal: 0 });
        assert_eq!((store.len() as u64, store.get(0)), (len, None));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_store_answers_as_a_map(
        id in prop::sample::select(&IDS[..]),
        ordinal in prop::sample::select(&ORDINALS[..]),
        tags in prop::sample::select(&[12u64, 24, 48, 90, 300][..]),
        phases in prop::collection::vec((0..=10u8, prop::collection::vec((any::<u64>(), 0..10u8), 0..250)), 1..5),
    ) {
        let (mut store, mut model) = (Store::new(), Model::new());
        // Each phase has its own share of removals, so that the size swings widely.
        for (removals, steps) in phases {
            for (step, (random, chance)) in steps.into_iter().enumerate() {
                let (nth, value) = (random % tags, if chance < removals { 0 } else { random | 1 });
                set(&mut store, &mut model, Entry { id: id(nth), value, ordinal: ordinal(nth) });
                if step % 16 == 0 {
                    check_all(&store, &model);
                }
            }
            check_all(&store.clone(), &model);
            prop_assert!(store == model.values().copied().collect());
        }
    }

    #[test]
    fn comparing_leaves_out_only_what_both_have(
        id in prop::sample::select(&IDS[..]),
        held in prop::collection::vec((0..14u64, 1..3u64), 0..14),
        changes in prop::collection::vec((0..14u64, 0..3u64), 0..4),
    ) {
        let entry = |&(nth, value): &(u64, u64)| Entry { id: id(nth), value, ordinal: UNKNOWN };
        let before = Store::from_iter(held.iter().map(entry));
        let mut after = before.clone();
        changes.iter().for_each(|change| _ = after.set(entry(change)));

        let [old, new] = before.pairs_to_compare(&after).map(BTreeSet::from_iter);
        let [all_old, all_new] = [before.pairs(), after.pairs()].map(BTreeSet::from_iter);
        prop_assert_eq!(&old - &new, &all_old - &all_new);
        prop_assert_eq!(&new - &old, &all_new - &all_old);
    }

    #[test]
    fn a_builder_keeps_the_last_value_or_reports_the_repeat(
        id in prop::sample::select(&IDS[..]),
        ordinal in prop::sample::select(&ORDINALS[..]),
        given in prop::collection::vec((0..150u64, 0..4u64), 0..200),
    ) {
        let entries = Vec::from_iter(given.iter().map(|&(nth, value)| Entry { id: id(nth), value, ordinal: ordinal(nth) }));
        let (mut last, mut first, mut builder) = (Model::new(), Model::new(), Builder::default());
        for &entry in &entries {
            prop_assert_eq!(builder.push_new(entry), last.insert(entry.id, entry).is_none());
            first.entry(entry.id).or_insert(entry);
        }
        for (store, mut model) in [(Store::from_iter(entries), last), (builder.finish(), first)] {
            model.retain(|_, entry| entry.value != 0);
            check_all(&store, &model);
        }
    }
}
