//! Saves with names in place of ids: `#[serde(with = "gptags::by_name")]`.
//!
//! It is for saves that people read, and for tools that round 64-bit numbers. A name that is not registered is hashed
//! rather than refused, so nothing is lost while a mod is absent. Binary formats get the ordinary form.
//!
//! It takes a tag, a collection, a condition, an operation or a query; an `Option`, `Vec`, `VecDeque` or set of them;
//! and a map whose keys are tags.
//!
//! ```
//! use gptags::{TagCollection, key};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Save {
//!     #[serde(with = "gptags::by_name")]
//!     hero: TagCollection,
//! }
//!
//! let mut hero = TagCollection::new();
//! hero.set(key!("Stat.Health"), 12.5);
//! assert_eq!(serde_json::to_string(&Save { hero })?, r#"{"hero":{"Stat.Health":"f32:12.5"}}"#);
//! # Ok::<(), serde_json::Error>(())
//! ```

use crate::saves::Form;
use gptags_core::wire::{Load, Save};
use serde::{Deserializer, Serializer};

/// Writes names, and the id in digits for a tag that has none.
pub fn serialize<T: Save, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.save::<Form<true>, S>(serializer)
}

/// Reads either form, and follows redirects.
pub fn deserialize<'de, T: Load<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::load::<Form<true>, D>(deserializer)
}
