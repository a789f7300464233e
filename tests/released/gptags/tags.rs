//! Tags, keys, value types, and the macros and constants that make them.

use crate::names;
use gptags::{Key, Tag, TagValue, ValueType, key, messages, tag, tags};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

#[test]
fn traits() {
    implements!(Tag, Key<f32>, Key<Tag>, ValueType => [Copy + Debug + Display + Ord + Hash + Send + Sync + Unpin]);
    implements!(Tag, Key<f32>, ValueType => [UnwindSafe + RefUnwindSafe + 'static]);
    implements!(Tag => [Default + From<Key<bool>> + std::str::FromStr<Err = gptags::ParseTagError>]);
    implements!(Tag => [serde::Serialize + serde::de::DeserializeOwned]);
    assert_eq!(size_of::<Tag>(), 8);
}

#[test]
fn a_tag_is_the_hash_of_its_name() {
    const SLEEP: Tag = Tag::from_name("Hex.Sleep");
    const ID: u64 = SLEEP.id();
    const AGAIN: Tag = Tag::from_id(ID);
    const VALID: [bool; 2] = [SLEEP.is_valid(), Tag::NONE.is_valid()];
    static STATIC: Tag = tag!("Hex.Sleep");
    assert_eq!(ID, 15124626717138434668);
    assert_eq!([AGAIN, STATIC, tags::hex::SLEEP, "Hex.Sleep".parse().unwrap()], [SLEEP; 4]);
    assert_eq!(
        [tags::HEX, tags::hex::CURSE, tags::hex::curse::WEAK],
        [tag!("Hex"), tag!("Hex.Curse"), tag!("Hex.Curse.Weak")]
    );
    assert_eq!(tags::hero::MAX_HEALTH, tag!("Hero.MaxHealth"));
    assert!(matches!(SLEEP, tag!("Hex.Sleep")) && matches!(SLEEP, tags::hex::SLEEP));
    assert_eq!((VALID, Tag::default(), Tag::NONE.id()), ([true, false], Tag::NONE, 0));
    assert!(Tag::from_id(1) < Tag::from_id(u64::MAX));
    assert_eq!(format!("{SLEEP:>10}|{}", Tag::from_id(7)), " Hex.Sleep|7");
}

#[test]
#[allow(deprecated)]
fn an_old_name_leads_to_the_new_tag() {
    let old = Tag::from_name("Hex.Doze");
    assert!(!old.is_registered());
    assert_eq!([old.follow_redirects(), "Hex.Doze".parse().unwrap(), tag!("Hex.Doze")], [tag!("Hex.Sleep"); 3]);
}

#[test]
fn the_hierarchy() {
    let (hex, weak, ghost) = (tag!("Hex"), tag!("Hex.Curse.Weak"), Tag::from_name("Hex.Ghost"));
    let both: [Option<&'static str>; 2] = [weak.name(), weak.leaf_name()];
    assert_eq!(both, [Some("Hex.Curse.Weak"), Some("Weak")]);
    assert_eq!(
        (weak.parent(), hex.parent(), ghost.parent(), ghost.name()),
        (Some(tag!("Hex.Curse")), None, None, None)
    );
    assert!(weak.is_registered() && weak.is_descendant_of(hex) && hex.is_ancestor_of(weak) && weak.matches(hex));
    assert!(weak.matches(weak) && !weak.is_descendant_of(weak) && !hex.matches(weak) && !ghost.matches(hex));
    assert_eq!(names(weak.ancestors().clone()), ["Hex.Curse", "Hex"]);
    assert_eq!(names(hex.children().clone()), ["Hex.Curse", "Hex.Sleep"]);
    assert_eq!(names(hex.descendants().clone()), ["Hex.Curse", "Hex.Curse.Strong", "Hex.Curse.Weak", "Hex.Sleep"]);
}

#[test]
fn keys_and_value_types() {
    fn check<T: TagValue + PartialEq + Debug>(key: Key<T>, name: &str, value: T, raw: u64) {
        assert_eq!((key.tag().value_type(), T::TYPE.name(), T::TYPE.to_string()), (T::TYPE, name, name.to_owned()));
        assert_eq!((value.to_raw(), T::from_raw(raw)), (raw, value));
        assert_eq!((Tag::from(key).typed::<T>(), key.to_string()), (key, key.tag().to_string()));
        assert!(ValueType::ALL.contains(&T::TYPE) && ValueType::from_name(name) == Some(T::TYPE));
    }
    check::<u64>(key!("Hero.Level"), "u64", 7, 7);
    check::<i32>(key!("Hero.Mood"), "i32", -1, 0xffff_ffff);
    check::<i64>(key!("Hero.Debt"), "i64", -1, u64::MAX);
    check::<f32>(key!("Hero.Health"), "f32", 1.0, 0x3f80_0000);
    check::<f64>(key!("Hero.Luck"), "f64", 1.0, 0x3ff0_0000_0000_0000);
    check::<bool>(key!("Hero.Awake"), "bool", true, 1);
    check::<Tag>(key!("Hero.Role"), "tag", Tag::from_id(9), 9);

    const HEALTH: Key<f32> = key!("Hero.Health");
    const TYPED: Key<f32> = HEALTH.tag().typed();
    const NAME: &str = ValueType::F32.name();
    const ALL: &[ValueType] = ValueType::ALL;
    assert_eq!((HEALTH, NAME, (-0.0_f32).to_raw()), (TYPED, "f32", 0));
    use ValueType::{Bool, F32, F64, I32, I64, U64};
    assert_eq!(ALL[..7], [U64, I32, I64, F32, F64, Bool, ValueType::Tag]);
    assert_eq!([U64, I32, I64, F32, F64, Bool, ValueType::Tag].map(|it| it as u8), [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!((ValueType::default(), ValueType::from_name("no such type")), (U64, None));
}

#[test]
fn helpers_for_messages() {
    let quoted: String = messages::quoted("Word");
    let advice: Option<String> = messages::did_you_mean("Mull", ["Add", "Mul"]);
    assert!(quoted.contains("Word") && advice.unwrap().contains("Mul"));
    assert_eq!(messages::did_you_mean("Nothing like it", vec!["Add"]), None);
}
