//! The effects that `apply` finds by their tags, and the ranges of values.
//!
//! There is one library for the process, made of named *sources*, and `registry::isolated` gives a test its own. Where two
//! sources define one tag, the source whose name sorts last wins, so `mods/frost` overrides `combat`.
//!
//! Every [`EffectSet`](crate::EffectSet) follows a change by itself.
//!
//! ```
//! use gptags::{action, tag};
//! use gptags_effects::{Effect, EffectSet, Library, library};
//!
//! let venom = Effect::builder(tag!("Spell.Venom")).grant(tag!("Effects.Debuff.Poison")).seconds(5.0).build()?;
//! library::set_source("combat", Library::new().effect(venom))?;
//!
//! let mut hero = EffectSet::default();
//! hero.run(&action!("apply Spell.Venom"))?;
//! assert!(hero.tags().contains(tag!("Effects.Debuff")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalog;
mod check;
#[cfg(feature = "serde")]
mod data;
mod range;

pub(crate) use catalog::Catalog;
pub use check::{LibraryError, Problem, check};
pub(crate) use range::Range;

use crate::Effect;
use crate::amount::Amount;
use crate::hash::mix;
use gptags::{Tag, TagFormula, holder, registry};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

/// Some effects and ranges: what one `*.effects.json` or `*.effects.ron` file holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "serde", serde(expecting = "a library, with `effects` and `ranges`"))]
pub struct Library {
    #[cfg_attr(feature = "serde", serde(with = "data"))]
    ranges: Vec<Range>,
    effects: Vec<Effect>,
}

impl Library {
    /// One with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an effect.
    #[must_use]
    pub fn effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }

    /// Adds a range for a tag's base value.
    #[must_use]
    pub fn range(mut self, tag: Tag, least: Option<TagFormula>, most: Option<TagFormula>) -> Self {
        self.ranges.push(Range { tag, bounds: [least, most].map(|bound| bound.map_or(Amount::None, Amount::Formula)) });
        self
    }

    /// Its effects, in the order in which they were written.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }
}

#[derive(Default)]
struct Shared {
    generation: AtomicU64,
    contents: RwLock<Contents>,
}

#[derive(Default)]
struct Contents {
    sources: BTreeMap<String, Library>,
    /// Made when a set first needs it after a change.
    catalog: Option<Arc<Catalog>>,
}

#[inline]
fn shared() -> &'static Shared {
    static PROGRAM: Shared = Shared {
        generation: AtomicU64::new(0),
        contents: RwLock::new(Contents { sources: BTreeMap::new(), catalog: None }),
    };
    holder::per_registry(&PROGRAM)
}

fn lock() -> RwLockWriteGuard<'static, Contents> {
    shared().contents.write().unwrap_or_else(PoisonError::into_inner)
}

/// Grows with each change of the registry or the library.
#[inline]
pub(crate) fn stamp() -> u64 {
    registry::generation() + generation()
}

pub(crate) fn catalog() -> Arc<Catalog> {
    let fresh = |contents: &Contents| contents.catalog.clone().filter(|catalog| catalog.stamp == stamp());
    let known = fresh(&shared().contents.read().unwrap_or_else(PoisonError::into_inner));
    known.unwrap_or_else(|| {
        let contents = &mut *lock();
        let catalog = fresh(contents).unwrap_or_else(|| Arc::new(Catalog::new(stamp(), contents.sources.values())));
        contents.catalog.insert(catalog).clone()
    })
}

/// Adds a source, or replaces it in one step. One that defines a tag twice, or has a faulty range, is refused whole.
pub fn set_source(name: &str, library: Library) -> Result<(), LibraryError> {
    update_sources([(name, Some(&library))])
}

/// Removes a source, and says whether there was one. Its effects stay on whoever has them.
pub fn remove_source(name: &str) -> bool {
    let mut contents = lock();
    let existed = contents.sources.remove(name).is_some();
    shared().generation.fetch_add(existed.into(), Ordering::Release);
    existed
}

/// Sets several sources, and removes those given `None`, all or none.
pub fn update_sources<'a>(
    changes: impl IntoIterator<Item = (&'a str, Option<&'a Library>)>,
) -> Result<(), LibraryError> {
    let changes = Vec::from_iter(changes);
    changes.iter().try_for_each(|(name, library)| library.map_or(Ok(()), |library| check::alone(name, library)))?;
    let mut contents = lock();
    for (name, library) in changes {
        match library {
            Some(library) => contents.sources.insert(name.to_owned(), library.clone()),
            None => contents.sources.remove(name),
        };
    }
    shared().generation.fetch_add(1, Ordering::Release);
    Ok(())
}

/// The effect that has this tag.
pub fn get(tag: Tag) -> Option<Effect> {
    catalog().effects.get(&gptags::holder::compiled(tag)).cloned()
}

/// Every effect, by the id of its tag.
pub fn effects() -> Vec<Effect> {
    let mut all = Vec::from_iter(catalog().effects.values().cloned());
    all.sort_unstable_by_key(Effect::tag);
    all
}

/// A number that grows with each change, and is cheap enough to poll every frame.
#[inline]
pub fn generation() -> u64 {
    shared().generation.load(Ordering::Acquire)
}

/// Two programs with the same checksum and the same tags agree on the effects and ranges of some tags. It is 0 if there are none.
pub fn checksum_of(is_wanted: impl Fn(Tag) -> bool) -> u64 {
    let catalog = catalog();
    let mut ranges = Vec::from_iter(catalog.ranges.iter().map(|it| &it.0).filter(|range| is_wanted(range.tag)));
    ranges.sort_by_key(|range| range.tag);
    // What comes before the tag is the version of the saved form, which only the feature `serde` has.
    let text = |effect: Effect| format!("{:?}", effect.0.fields).split_once("tag:").map(|(_, rest)| rest.to_owned());
    let effects = effects().into_iter().filter(|it| is_wanted(it.tag())).filter_map(text);
    let texts = effects.chain(ranges.into_iter().map(|range| format!("{range:?}")));
    texts.fold(0, |hash, text| text.bytes().map(u64::from).fold(hash, mix))
}
