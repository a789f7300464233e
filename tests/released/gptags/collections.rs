//! Collections and their subscribers.

use crate::{Mod, names};
use gptags::{Arithmetic, Iter, SubscriptionId, Tag, TagChange, TagCollection, key, tag};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::mpsc::channel;

const HEX: Tag = tag!("Hex");
const CURSE: Tag = tag!("Hex.Curse");
const WEAK: Tag = tag!("Hex.Curse.Weak");
const STRONG: Tag = tag!("Hex.Curse.Strong");
const SLEEP: Tag = tag!("Hex.Sleep");
const HASTE: Tag = tag!("Boon.Haste");

fn hero() -> TagCollection {
    TagCollection::from([(WEAK, 3), (SLEEP, 2), (HASTE, 1)])
}

#[test]
fn traits() {
    implements!(TagCollection => [Clone + Debug + Default + Eq + Hash + AsRef<TagCollection> + Send + Sync + Unpin]);
    implements!(TagCollection => [serde::Serialize + serde::de::DeserializeOwned + 'static]);
    implements!(Iter<'static> => [Clone + Debug + ExactSizeIterator<Item = (Tag, u64)> + std::iter::FusedIterator]);
    implements!(Iter<'static> => [Send + Sync]);
    implements!(TagChange, SubscriptionId => [Copy + Debug + Eq + Hash + Send + Sync + Unpin]);
    implements!(SubscriptionId => [Ord]);
}

#[test]
fn making_and_iterating() {
    static EMPTY: TagCollection = TagCollection::new();
    assert!(EMPTY.is_empty() && EMPTY == TagCollection::default());
    let mut built: TagCollection = [HASTE].into_iter().collect();
    built.extend([SLEEP]);
    built.extend([(WEAK, 9), (SLEEP, 2), (WEAK, 3)]);
    let hasher = RandomState::new();
    assert_eq!((&built, built.len(), hasher.hash_one(&built)), (&hero(), 3, hasher.hash_one(hero())));
    assert_eq!(built.iter().collect::<TagCollection>(), built);

    // Iteration is by ascending id at every size.
    for size in [1, 9, 10, 33, 65, 1000] {
        let mut pairs: Vec<_> = (1..=size).map(|n| (Tag::from_name(&format!("Absent.T{n}")), n)).collect();
        let many = TagCollection::from_iter(pairs.clone());
        pairs.sort();
        let iter: Iter<'_> = (&many).into_iter();
        assert_eq!((iter.len(), iter.collect::<Vec<_>>()), (pairs.len(), pairs.clone()));
        assert!(many.tags().clone().eq(pairs.iter().map(|pair| pair.0)) && many.unregistered().clone().eq(many.tags()));
    }
    assert_eq!(built.unregistered().count(), 0);
}

#[test]
fn removing() {
    let after = |change: fn(&mut TagCollection)| {
        let mut tags = hero();
        change(&mut tags);
        let mut left = names(tags.tags());
        left.sort();
        left
    };
    assert_eq!(after(|tags| tags.remove(SLEEP)), ["Boon.Haste", "Hex.Curse.Weak"]);
    assert_eq!(after(|tags| tags.remove(HEX)).len(), 3);
    assert_eq!(after(|tags| tags.remove_matching(HEX)), ["Boon.Haste"]);
    assert_eq!(after(|tags| tags.remove_all(&[CURSE, SLEEP, HASTE].into())), ["Hex.Curse.Weak"]);
    assert_eq!(after(|tags| tags.retain(|tag: Tag, raw: u64| tag != WEAK && raw > 1)), ["Hex.Sleep"]);
    assert_eq!(after(|tags| tags.assign(&[STRONG].into())), ["Hex.Curse.Strong"]);
    assert_eq!(after(|tags| tags.clone_from(&[STRONG].into())), ["Hex.Curse.Strong"]);
    assert!(after(TagCollection::clear).is_empty());
}

#[test]
fn values() {
    use Arithmetic::*;
    for (arithmetic, result) in [(Set, 2), (Add, 9), (Sub, 5), (Mul, 14), (Div, 3), (Min, 2), (Max, 7)] {
        let [mut applied, mut updated, mut merged] = [(); 3].map(|()| TagCollection::from([(WEAK, 7)]));
        applied.apply(WEAK, arithmetic, 2);
        updated.update(key!("Hex.Curse.Weak"), arithmetic, 2);
        merged.merge(&[(WEAK, 2)].into(), arithmetic);
        assert_eq!([applied, updated, merged].map(|tags| tags.value(WEAK)), [result; 3]);
    }
    let mut tags = hero();
    tags.add(WEAK);
    tags.apply(SLEEP, Sub, 5);
    tags.set_raw(HASTE, u64::MAX);
    tags.apply(HASTE, Add, 1);
    tags.apply(HASTE, Div, 0);
    tags.add(Tag::NONE);
    assert_eq!(tags, [(WEAK, 1), (HASTE, u64::MAX)].into());

    tags.set(key!("Hero.Health"), 12.5);
    tags.set(key!("Hero.Health"), f32::NAN);
    tags.apply(tag!("Hero.Health"), Sub, 5);
    tags.apply_with(tag!("Hero.Mood"), Sub, key!("Hero.Health"));
    tags.apply_with(tag!("Hero.Role"), Set, tag!("Role.Mage"));
    tags.add(tag!("Hero.Luck"));
    assert_eq!((tags.get(key!("Hero.Health")), tags.get(key!("Hero.Mood"))), (7.5, -7));
    assert_eq!((tags.get(key!("Hero.Role")), tags.get(key!("Hero.Luck"))), (tag!("Role.Mage"), 1.0));
    assert!(!tags.get(key!("Hero.Awake")));
    assert_eq!(tags.sum_matching::<f64>(tag!("Hero")), 1.5);
}

#[test]
fn questions() {
    let hero = hero();
    let (families, held): (TagCollection, TagCollection) = ([CURSE, tag!("Boon")].into(), [WEAK, HASTE].into());
    assert!(hero.contains(HEX) && !hero.contains(STRONG) && hero.contains_exact(WEAK) && !hero.contains_exact(HEX));
    assert!(hero.contains_all(&families) && !hero.contains_all_exact(&families) && hero.contains_all_exact(&held));
    assert!(hero.contains_any(&families) && !hero.contains_any_exact(&families) && hero.contains_any_exact(&held));
    assert!(!hero.contains_none(&families) && hero.contains_none_exact(&families));
    assert!(hero.contains_any_descendant_of(CURSE) && !hero.contains_any_descendant_of(SLEEP));
    assert!(!hero.contains_only_descendants_of(HEX) && hero.matching(HEX).contains_only_descendants_of(HEX));
    assert!(hero.contains_all_descendants_of(tag!("Boon")) && !hero.contains_all_descendants_of(CURSE));
    assert_eq!((hero.count_matching(HEX), hero.sum_matching::<u64>(HEX)), (2_usize, 5));
    assert_eq!((hero.max_matching(HEX), hero.max_matching(STRONG)), (Some((WEAK, 3)), None));

    assert_eq!(hero.matching(HEX), [(WEAK, 3), (SLEEP, 2)].into());
    assert_eq!(hero.matching_exact(WEAK), [(WEAK, 3)].into());
    assert_eq!(hero.excluding(HEX), [HASTE].into());
    assert_eq!(hero.excluding_exact(WEAK), [(SLEEP, 2), (HASTE, 1)].into());
    assert_eq!(families.shared(&hero), families);
    assert_eq!(hero.shared_exact(&held), [(WEAK, 3), (HASTE, 1)].into());
    assert_eq!(hero.exclusive(&families), hero);
    assert_eq!(hero.exclusive_exact(&held), [(SLEEP, 2)].into());
}

#[test]
fn subscribers() {
    let mut tags = TagCollection::new();
    let [(family, of_family), (exact, of_exact), (all, of_all)] = [(); 3].map(|()| channel());
    let (presence, of_presence) = channel();
    tags.subscribe(HEX, move |change: TagChange| family.send(change).unwrap());
    tags.subscribe_exact(SLEEP, move |change| exact.send(change).unwrap());
    let subscription: SubscriptionId = tags.subscribe_all(move |change| all.send(change).unwrap());
    tags.subscribe_presence(HEX, move |present: bool| presence.send(present).unwrap());
    tags.add(HASTE);
    tags.add(HASTE);
    tags.unsubscribe(subscription);
    tags.clone().add(STRONG);
    tags.set_raw(WEAK, 3);
    tags.add(SLEEP);
    tags.remove(WEAK);
    tags.clear();
    let change = |tag, old, new| TagChange { tag, old, new };
    assert_eq!(Vec::from_iter(of_all.try_iter()), [change(HASTE, 0, 1)]);
    assert_eq!(Vec::from_iter(of_exact.try_iter()), [change(SLEEP, 0, 1), change(SLEEP, 1, 0)]);
    let heard = Vec::from_iter(of_family.try_iter().map(|TagChange { tag, old, new }| (tag, old, new)));
    assert_eq!(heard, [(WEAK, 0, 3), (SLEEP, 0, 1), (WEAK, 3, 0), (SLEEP, 1, 0)]);
    assert_eq!(Vec::from_iter(of_presence.try_iter()), [true, false]);
    assert_eq!(Vec::from_iter(hero().changes_since(&hero().excluding(CURSE))), [change(WEAK, 0, 3)]);

    tags.add(Tag::from_name("Hex.Frost"));
    let _mod = Mod::load(r#""tags": ["Hex.Frost"]"#);
    assert!(tags.contains(HEX));
    tags.refresh();
    assert_eq!(Vec::from_iter(of_presence.try_iter()), [true]);
}

#[test]
fn following_redirects() {
    let mut tags = TagCollection::from([(Tag::from_name("Hex.Doze"), 4)]);
    tags.follow_redirects();
    assert_eq!(tags, [(SLEEP, 4)].into());
}
