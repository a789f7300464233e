//! The sizes that the manual gives, with 2,000 tags.

use crate::{table_of, tags_of, typed};
use gptags::{Tag, TagCollection, TagValue, ValueType};
use gptags_net::NetTable;

/// The bytes that it takes to change one value of a collection that holds seven other tags.
fn size(table: &NetTable, tag: Tag, old: u64, new: u64) -> usize {
    let with = |raw| (1..=7).map(|id| (Tag::from_id(id), 1)).chain([(tag, raw)]).collect();
    table.encode(&with(old), &with(new)).len()
}

fn plain_tags(table: &NetTable) -> Vec<Tag> {
    table.vocabulary().names().filter(|name| name.contains("Plain")).map(Tag::from_name).collect()
}

#[test]
fn no_change_takes_no_bytes() {
    assert_eq!(size(&table_of(2000), typed(ValueType::U64), 3, 3), 0);
}

#[test]
fn any_tag_comes_or_goes_in_two_bytes() {
    for table in [2000, 8192].map(table_of) {
        let floats = [(typed(ValueType::F32), 1_f32.to_raw()), (typed(ValueType::F64), 1_f64.to_raw())];
        for (tag, one) in plain_tags(&table).into_iter().map(|tag| (tag, 1)).chain(floats) {
            assert_eq!([size(&table, tag, 0, one), size(&table, tag, one, 0), size(&table, tag, 99, 0)], [2; 3]);
        }
    }
}

#[test]
fn a_value_takes_what_its_type_needs() {
    let table = table_of(2000);
    let size_of = |value_type, raw| size(&table, typed(value_type), 0, raw);
    assert!((2..32).all(|count| size_of(ValueType::U64, count) == 3));
    assert!((32..8192).all(|count| size_of(ValueType::U64, count) == 4));
    assert!((-2048..2048).all(|number: i32| size_of(ValueType::I32, number.to_raw()) <= 4));
    assert!((-2048..2048).all(|number: i64| size_of(ValueType::I64, number.to_raw()) <= 4));
    assert!([0.1, -7.0, f32::MAX].iter().all(|number| size_of(ValueType::F32, number.to_raw()) == 6));
    assert_eq!(size_of(ValueType::F64, 0.1_f64.to_raw()), 10);
    assert_eq!(size_of(ValueType::Tag, typed(ValueType::Bool).id()), 4);
    assert_eq!(size(&table, Tag::from_name("Not.In.The.Table"), 0, 1), 9);
}

#[test]
fn a_state_of_eight_tags_takes_eleven_bytes_on_average() {
    let table = table_of(2000);
    let mut tags = plain_tags(&table);
    let mut random = fastrand::Rng::with_seed(1);
    let mut state_size = |_| {
        random.shuffle(&mut tags);
        table.encode_state(&tags[..8].iter().copied().collect()).len()
    };
    let average = (0..500).map(&mut state_size).sum::<usize>() as f64 / 500.0;
    assert!(average < 11.1, "{average} bytes");
}

#[test]
fn encoding_into_a_buffer_with_room_allocates_nothing() {
    let table = table_of(2000);
    let tags = tags_of(&table);
    let mut buffer = Vec::with_capacity(10_000);
    for table in [table.without([tags[1]]), table] {
        for (held, changed) in [(8, 1), (8, 8), (1000, 1), (1000, 500)] {
            let base: TagCollection = tags[2..][..held].iter().copied().collect();
            let now = base.iter().chain(tags[2..][..changed].iter().map(|&tag| (tag, 5))).collect();
            buffer.clear();
            buffer.push(42);
            assert_eq!(allocation_counter::measure(|| table.encode_into(&base, &now, &mut buffer)).count_total, 0);
            assert_eq!(buffer, [vec![42], table.encode(&base, &now)].concat());
        }
    }
}
