//! The macros. The generated one that they forward to carries the game's names to the procedural macro.

include!(concat!(env!("OUT_DIR"), "/macro.rs"));

/// The [`Tag`](crate::Tag) of a name, checked at compile time against the game's `.gptags` files.
///
/// It is a constant, so it may stand in a `const`, a `static` or a pattern. An old name compiles to the tag that it
/// is redirected to, with a warning.
///
/// ```
/// use gptags::{Tag, tag};
///
/// fn colour(effect: Tag) -> &'static str {
///     match effect {
///         tag!("Effects.Debuff.Poison") => "green",
///         _ => "white",
///     }
/// }
/// assert_eq!(colour(tag!("Effects.Debuff.Poison")), "green");
/// ```
///
/// ```compile_fail
/// gptags::tag!("Effects.Debuff.Posion"); // unknown tag; did you mean `Effects.Debuff.Poison`?
/// ```
#[macro_export]
macro_rules! tag {
    ($($name:tt)*) => { $crate::__baked!(tag $($name)*) };
}

/// The [`Key`](crate::Key) of a name, with the type that the vocabulary declares for it, or `u64`.
///
/// ```
/// use gptags::{TagCollection, key};
///
/// let mut hero = TagCollection::new();
/// hero.set(key!("Stat.Health"), 12.5);
/// let health: f32 = hero.get(key!("Stat.Health"));
/// assert_eq!(health, 12.5);
/// ```
///
/// ```compile_fail,E0308
/// let health: u64 = gptags::TagCollection::new().get(gptags::key!("Stat.Health"));
/// ```
#[macro_export]
macro_rules! key {
    ($($name:tt)*) => { $crate::__baked!(key $($name)*) };
}

/// A [`TagQuery`](crate::TagQuery) whose names, syntax and types are checked at compile time.
///
/// It allocates nothing, and may stand in a `const` or a `static`.
///
/// ```
/// use gptags::{TagCollection, TagQuery, key, query};
///
/// const FIT: TagQuery = query!("Stat.Health >= 10 and not Effects.Debuff");
///
/// let mut hero = TagCollection::new();
/// hero.set(key!("Stat.Health"), 12.5);
/// assert!(FIT.matches(&hero));
/// ```
#[macro_export]
macro_rules! query {
    ($($text:tt)*) => { $crate::__baked!(query $($text)*) };
}

/// Gives a library tags of its own, which the games that use it need not list.
///
/// It takes the path of a `.gptags` file from the crate's `Cargo.toml`. It defines `tag!`, `key!` and `query!` for
/// this crate, checked against that file alone, and a `pub fn vocabulary()` to hand to
/// [`registry::set_source`](crate::registry::set_source). Do not import the macros of those names from gptags too.
///
/// ```
/// gptags::vocabulary!("examples/climb/climb.gptags");
///
/// pub fn install() -> Result<(), gptags::RegistryError> {
///     gptags::registry::set_source("climb", vocabulary())
/// }
///
/// fn main() {
///     install().unwrap();
///     assert!(tag!("Climb.Hanging").is_descendant_of(tag!("Climb")));
/// }
/// ```
#[macro_export]
macro_rules! vocabulary {
    ($($path:tt)*) => { $crate::__private::library! { [$crate] $($path)* } };
}
