//! The table that is baked for the macros. It is text, because it travels to them in a string literal.
//!
//! Entries are `Name`, `Name:type` or `Old>New`, sorted by name, with a space between. A macro searches that text as
//! it is, so a vocabulary of any size costs it no parsing.

use gptags_format::name;
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use std::cmp::Ordering;
use std::path::PathBuf;

/// The names of a vocabulary, old ones too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameTable(pub String);

/// What a name means today.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning<'a> {
    /// The tag's name, which differs if the one asked for is redirected.
    pub name: &'a str,
    /// Its type.
    pub value_type: ValueType,
}

impl NameTable {
    /// The table of a vocabulary.
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let mut olds: Vec<_> = vocabulary.old_names.iter().collect();
        olds.sort_unstable_by_key(|old| &old.name);
        let mut olds = olds.into_iter().peekable();
        let mut text = String::new();
        for name in vocabulary.names().map(Some).chain([None]) {
            while let Some(old) = olds.next_if(|old| name.is_none_or(|name| *old.name < *name)) {
                text.extend([&old.name, ">", vocabulary.name(old.target), " "]);
            }
            if let Some(name) = name {
                text.push_str(name);
                if let Some(ty) = vocabulary.types.get(name) {
                    text.extend([":", ty.name()]);
                }
                text.push(' ');
            }
        }
        Self(text)
    }

    /// Looks a name up, through a redirect if need be.
    pub fn find(&self, wanted: &str) -> Option<Meaning<'_>> {
        let mut rest = self.0.as_str();
        while !rest.is_empty() {
            let start = rest[..rest.len() / 2].rfind(' ').map_or(0, |space| space + 1);
            let (entry, after) = rest[start..].split_once(' ')?;
            let (name, detail) = entry.split_at(entry.find([':', '>']).unwrap_or(entry.len()));
            match name.cmp(wanted) {
                Ordering::Less => rest = after,
                Ordering::Greater => rest = &rest[..start],
                Ordering::Equal => {
                    return match detail.split_at_checked(1) {
                        Some((">", new)) => self.find(new),
                        Some((_, ty)) => Some(Meaning { name, value_type: ValueType::from_name(ty)? }),
                        None => Some(Meaning { name, value_type: ValueType::U64 }),
                    };
                }
            }
        }
        None
    }

    /// The id that an id means today. It hashes every old name, so it is only for the rare `id(..)` in a query.
    pub fn follow(&self, id: u64) -> u64 {
        let mut redirects = self.0.split(' ').filter_map(|entry| entry.split_once('>'));
        redirects.find(|(old, _)| name::id(old) == id).map_or(id, |(_, new)| name::id(new))
    }

    /// The names of the live tags.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let live = self.0.split_terminator(' ').filter(|entry| !entry.contains('>'));
        live.map(|entry| entry.split_once(':').map_or(entry, |(name, _)| name))
    }
}

/// Where a baked vocabulary came from, for the macros to explain a name that is missing from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The project root, if one was found.
    pub root: Option<PathBuf>,
    /// The build script's `OUT_DIR`.
    pub out_dir: PathBuf,
}

impl Origin {
    /// The origin as text without quotes or backslashes, so that a string literal holds it as it is.
    pub fn encode(&self) -> String {
        let root = self.root.as_ref().map(|root| root.to_string_lossy());
        let json = serde_json::json!([root, self.out_dir.to_string_lossy()]).to_string();
        json.bytes().flat_map(|byte| [byte >> 4, byte & 15]).map(|half| char::from(b'a' + half)).collect()
    }

    /// The reverse of [`Origin::encode`].
    pub fn decode(text: &str) -> Option<Self> {
        let halves = text.as_bytes().chunks_exact(2);
        let json: Vec<u8> = halves.map(|pair| pair[0].wrapping_sub(b'a') << 4 | pair[1].wrapping_sub(b'a')).collect();
        let (root, out_dir) = serde_json::from_slice(&json).ok()?;
        Some(Self { root, out_dir })
    }
}
