//! The public API of `gptags`. The tests share the registry, so they run one at a time.

/// Compiles only if the type has all of the traits.
macro_rules! implements {
    (@one $type:ty, [$($bounds:tt)+]) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
    ($($type:ty),+ => $traits:tt) => { $(implements!(@one $type, $traits);)+ };
}

mod collections;
mod errors;
mod registry;
mod rules;
mod stored;
mod tags;

/// A registered vocabulary with these other fields.
fn vocabulary(fields: &str) -> gptags::Vocabulary {
    gptags::Vocabulary::from_gptags(format!(r#"{{ "registered": true, {fields} }}"#).as_bytes()).unwrap()
}

/// A source that is removed again when this is dropped.
struct Mod;

impl Mod {
    fn load(fields: &str) -> Self {
        gptags::registry::set_source("mod", vocabulary(fields)).unwrap();
        Self
    }
}

impl Drop for Mod {
    fn drop(&mut self) {
        gptags::registry::remove_source("mod");
    }
}

fn names(tags: impl IntoIterator<Item = gptags::Tag>) -> Vec<&'static str> {
    tags.into_iter().map(|tag| tag.name().unwrap()).collect()
}
