//! The Rust names of a tag's constant, module and variant.
//!
//! A plain name never has two underscores in a row and a suffixed one always has, so adding a tag can take a constant
//! away, but can never give it another meaning.

use gptags_format::vocabulary::Vocabulary;
use gptags_format::{name, order};
use std::collections::HashMap;

/// Strict and reserved keywords of every edition, sorted.
const KEYWORDS: [&str; 51] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn", "else",
    "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
    "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super", "trait", "true",
    "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The identifiers of every tag of a vocabulary, by index.
#[derive(Clone, Debug)]
pub struct Idents(Vec<String>);

impl Idents {
    /// Names every tag.
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let mut idents: Vec<String> = vocabulary.names().map(|tag| snake_case(name::leaf(tag))).collect();
        let parents = (0..idents.len()).filter(|&index| vocabulary.tags[index].end > index + 1);
        for parent in std::iter::once(None).chain(parents.map(Some)) {
            let mut groups = HashMap::<&str, Vec<usize>>::new();
            vocabulary.children(parent).for_each(|child| groups.entry(&idents[child]).or_default().push(child));
            let collapsed: Vec<_> = groups
                .into_iter()
                .filter(|(plain, group)| group.len() > 1 || plain.is_empty())
                .map(|(_, group)| group)
                .collect();
            for group in collapsed {
                let mut shorts: Vec<u64> = group.iter().map(|&index| vocabulary.tags[index].id >> 32).collect();
                order::sort_by(&mut shorts, &Ord::cmp);
                for index in group {
                    let id = vocabulary.tags[index].id;
                    let twin = shorts.get(shorts.partition_point(|&short| short < id >> 32) + 1) == Some(&(id >> 32));
                    idents[index] += &if twin { format!("__{id:016x}") } else { format!("__{:08x}", id >> 32) };
                }
            }
        }
        Self(idents)
    }

    /// The name of a tag's constant.
    pub fn constant(&self, index: usize) -> String {
        self.0[index].to_ascii_uppercase()
    }

    /// The name of the module that holds a tag's children.
    pub fn module(&self, index: usize) -> String {
        let ident = self.0[index].as_str();
        if KEYWORDS.binary_search(&ident).is_ok() { format!("{ident}_") } else { ident.to_owned() }
    }

    /// The path of a tag's constant below `gptags::tags`, such as `["effects", "buff", "SPEED"]`.
    pub fn path(&self, vocabulary: &Vocabulary, index: usize) -> Vec<String> {
        let ancestors = std::iter::successors(vocabulary.tags[index].parent, |&index| vocabulary.tags[index].parent);
        let mut path: Vec<String> =
            std::iter::once(self.constant(index)).chain(ancestors.map(|index| self.module(index))).collect();
        path.reverse();
        path
    }
}

/// The name of each child's variant in a `tag_enum!`, as source writes it. None is the same as another.
pub fn variants(children: &[&str]) -> Vec<String> {
    /// Names that the enum has a use for, or that cannot be a variant's even after `r#`.
    const TAKEN: [&str; 8] = ["ALL", "tag", "from_tag", "Self", "self", "super", "crate", "_"];
    let leaves: Vec<&str> = children.iter().map(|child| name::leaf(child)).collect();
    let mut taken: Vec<String> = TAKEN.iter().chain(&leaves).map(|&name| name.to_owned()).collect();
    let variant = |&leaf: &&str| {
        let starts_with_a_digit = leaf.starts_with(|first: char| first.is_ascii_digit());
        if !starts_with_a_digit && !TAKEN.contains(&leaf) {
            return if KEYWORDS.contains(&leaf) { format!("r#{leaf}") } else { leaf.to_owned() };
        }
        let mut changed = if starts_with_a_digit { format!("_{leaf}") } else { leaf.to_owned() };
        while taken.contains(&changed) {
            changed.push('_');
        }
        taken.push(changed.clone());
        changed
    };
    leaves.iter().map(variant).collect()
}

/// The words of a segment in lower case, joined by `_`, and after a `_` if a digit comes first.
fn snake_case(segment: &str) -> String {
    let bytes = segment.as_bytes();
    let mut out = String::with_capacity(bytes.len() + 4);
    let mut at = 0;
    while at < bytes.len() {
        let byte = bytes[at];
        if byte != b'_' {
            let before = if at == 0 { b'_' } else { bytes[at - 1] };
            let lower_next = at + 1 < bytes.len() && bytes[at + 1].is_ascii_lowercase();
            let starts_word =
                before == b'_' || (byte.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_next));
            if starts_word && (!out.is_empty() || byte.is_ascii_digit()) {
                out.push('_');
            }
            out.push(byte.to_ascii_lowercase() as char);
        }
        at += 1;
    }
    out
}
