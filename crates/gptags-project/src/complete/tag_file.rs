//! What fits in a string of a `.gptags` file, which is seldom valid JSON while it is typed.

use super::{Completion, CompletionKind, Completions, names, starts_like, word_at};
use crate::Workspace;
use gptags_format::file::FIELDS;
use gptags_format::name;
use gptags_format::value::{FAMILY_PREFIX, ValueType};
use gptags_format::vocabulary::Vocabulary;
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

const HISTORY_KEYS: [&str; 3] = ["type", "became", "drop"];

impl Workspace {
    pub(super) fn complete_in_tag_file(&self, path: &str, text: &str, offset: usize) -> Option<Completions> {
        let (span, typed) = word_at(text, offset)?;
        let (keys, is_key, string) = each_string(text, |keys, is_key, string| match string {
            _ if string.end < offset => ControlFlow::Continue(()),
            _ => ControlFlow::Break((keys.to_vec(), is_key, string)),
        })?;
        let words = |kind, words: &mut dyn Iterator<Item = &str>| {
            words.filter(|word| starts_like(word, typed)).map(|word| Completion::word(kind, word, "")).collect()
        };
        let tags = || self.tags_for_file(path, text, &string, typed);
        let items: Vec<Completion> = match (&keys[..], is_key, text.get(string.start..span.start)?) {
            ([], true, "") => words(CompletionKind::Field, &mut FIELDS.into_iter()),
            (["tags"], false, "") | (["comments" | "types" | "meta" | "history"], true, "") => tags(),
            (["redirects", _] | ["history", _, "became"], false, "") => tags(),
            (["types", _] | ["history", _, "type"], false, FAMILY_PREFIX) => tags(),
            (["types", _] | ["history", _, "type"], false, "") => {
                words(CompletionKind::Type, &mut ValueType::ALL.iter().map(|ty| ty.name()).chain([FAMILY_PREFIX]))
            }
            (["history", _], true, "") => words(CompletionKind::Field, &mut HISTORY_KEYS.into_iter()),
            (["meta", _], true, "") => {
                let used = self.files().iter().flat_map(|file| &file.meta).map(|(_, key, _)| key.value.as_str());
                let mut used: BTreeSet<&str> = used.collect();
                each_string(text, |keys, is_key, key| {
                    used.extend((matches!(keys, ["meta", _]) && is_key).then(|| &text[key]));
                    ControlFlow::<()>::Continue(())
                });
                words(CompletionKind::Field, &mut used.into_iter().filter(|key| *key != &text[string.clone()]))
            }
            _ => return None,
        };
        Some(Completions::new(span, items))
    }

    /// The tags for the string that is being typed, apart from the one that this string itself lists.
    ///
    /// This file's own are taken from its text, since the workspace has none of them while that is not valid JSON.
    fn tags_for_file(&self, path: &str, text: &str, string: &Range<usize>, typed: &str) -> Vec<Completion> {
        let others = self.files().iter().filter(|file| file.path() != path);
        let mut listed: Vec<&str> = others.flat_map(|file| &file.tags).map(|tag| &*tag.value).collect();
        each_string(text, |keys, _, other| {
            listed.extend((keys == ["tags"] && other != *string).then(|| &text[other]));
            ControlFlow::<()>::Continue(())
        });
        listed.retain(|tag| names::has_in_order(tag, typed) && name::validate(tag).is_ok());
        names::tags_among(
            &Vocabulary::from_names(listed, usize::MAX).unwrap_or_default(),
            self.vocabulary(),
            typed,
            None,
        )
    }
}

/// Gives `visit` each string until it breaks: the keys that lead to it, whether it is a key itself, and its span without
/// quotes. A string that is not closed ends with its line, and commas may be missing.
fn each_string<'a, T>(
    text: &'a str,
    mut visit: impl FnMut(&[&'a str], bool, Range<usize>) -> ControlFlow<T>,
) -> Option<T> {
    let bytes = text.as_bytes();
    // For each open bracket: whether it is an object's, and how many keys lead to it.
    let (mut open, mut keys) = (Vec::<(bool, usize)>::new(), Vec::new());
    let (mut at, mut last_key) = (0, "");
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        let (is_object, depth) = open.last().copied().unwrap_or((false, 0));
        match byte {
            b'{' | b'[' => open.push((byte == b'{', keys.len())),
            b'}' | b']' => {
                open.pop();
                keys.truncate(open.last().map_or(0, |outer| outer.1));
            }
            b':' if keys.len() == depth => keys.push(last_key),
            b',' => keys.truncate(depth),
            b'"' => {
                let start = at;
                while let Some(&byte) = bytes.get(at).filter(|byte| !matches!(byte, b'"' | b'\r' | b'\n')) {
                    at += if byte == b'\\' && matches!(bytes.get(at + 1), Some(b'"' | b'\\')) { 2 } else { 1 };
                }
                if let ControlFlow::Break(found) = visit(&keys, is_object && keys.len() == depth, start..at) {
                    return Some(found);
                }
                last_key = &text[start..at];
                keys.truncate(depth);
                at += 1;
            }
            _ => {}
        }
    }
    None
}
