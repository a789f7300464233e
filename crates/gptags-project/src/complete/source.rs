//! What fits in a string of a Rust file or a data file.

use super::rule::{self, ANY_FORM};
use super::{Completion, CompletionKind, Completions, names, starts_like, word_at};
use crate::Workspace;
use gptags_format::name::{self, SOURCE_SCOPE};
use gptags_format::rule::{Function, is_plain_word};
use gptags_format::value::FAMILY_PREFIX;
use gptags_format::vocabulary::Vocabulary;
use gptags_scan::{Cursor, Hint, Syntax};

impl Workspace {
    pub(super) fn complete_in_source(&self, path: &str, text: &str, offset: usize) -> Option<Completions> {
        let search = self.search();
        let cursor = match search.kind(path)? {
            kind if kind.syntax == Syntax::Rust => Cursor::in_rust(&search.program, path, text, offset)?,
            kind if kind.is_data => Cursor::in_data(kind, text, offset)?,
            _ => return None,
        };
        let library = search.library_of(path).filter(|_| cursor.in_library_macro);
        let mut found = in_value(library.map_or(self.vocabulary(), |library| &library.vocabulary), &cursor)?;
        // The word is the same in the file, unless it has an escape in it.
        let typed = &cursor.before[found.span.start..];
        found.span = text[..offset].strip_suffix(typed)?.len()..word_at(text, offset)?.0.end;
        found.items.retain(|item| !item.text.contains('"') || cursor.quoting.quote().is_some());
        for item in &mut found.items {
            item.text = item.text.replace('"', cursor.quoting.quote().unwrap_or_default());
        }
        Some(found)
    }
}

/// The completions for the end of the text before the cursor, with a span in that text.
fn in_value(vocabulary: &Vocabulary, cursor: &Cursor) -> Option<Completions> {
    let before = cursor.before.as_str();
    let (span, typed) = word_at(before, before.len())?;
    let earlier = before[..span.start].trim();
    let key = cursor.key.as_ref().and_then(|key| vocabulary.resolve(key));
    let family = key.and_then(|key| vocabulary.families.get(vocabulary.name(key))).map(String::as_str);
    let tags = |family| Completions::new(span.clone(), names::tags(vocabulary, typed, family));
    let is_tag = |word: &str| vocabulary.resolve(word.trim()).is_some();
    let follows_list =
        earlier.strip_suffix([',', ';', '|']).is_some_and(|list| list.split([',', ';', '|']).all(is_tag));
    match cursor.expected {
        Hint::Rule(form) => rule::complete(vocabulary, before, before.len(), &[form]),
        Hint::Scope => {
            let scopes = vocabulary.scopes.iter().map(String::as_str).chain([SOURCE_SCOPE]);
            let scopes = scopes.filter(|scope| earlier.is_empty() && starts_like(scope, typed));
            Some(Completions::new(
                span,
                scopes.map(|scope| Completion::word(CompletionKind::Scope, scope, "")).collect(),
            ))
        }
        Hint::Tag | Hint::TagKey | Hint::TagCall if earlier.is_empty() => Some(tags(family)),
        _ if earlier == FAMILY_PREFIX || follows_list || (earlier.is_empty() && family.is_some()) => Some(tags(family)),
        Hint::RuleKey => rule::complete(vocabulary, before, before.len(), &ANY_FORM),
        Hint::Tag | Hint::TagKey | Hint::TagCall | Hint::None => {
            let mut words = earlier.split(|c| !u8::try_from(c).is_ok_and(name::is_name_byte));
            if !words.clone().all(|word| is_tag(word) || belongs_in_rule(vocabulary, word)) {
                return None;
            }
            let mut found = rule::complete(vocabulary, before, before.len(), &ANY_FORM)?;
            // Any sentence starts like some keyword or function.
            let is_name = |kind| matches!(kind, CompletionKind::Tag | CompletionKind::Family | CompletionKind::Scope);
            found.items.retain(|item| !earlier.is_empty() || is_name(item.kind));
            found.is_guess = !words.any(|word| word.contains('.') && is_tag(word));
            Some(found)
        }
    }
}

/// Whether a word that is no tag could still be part of a rule. A dotted one may be a misspelt tag.
fn belongs_in_rule(vocabulary: &Vocabulary, word: &str) -> bool {
    let mut known =
        Function::names().chain(gptags_format::rule::STATEMENT_WORDS.map(|(_, word)| word)).chain([SOURCE_SCOPE, ""]);
    let is_dotted = word.trim_matches('.').contains('.');
    !is_plain_word(word) || is_dotted || vocabulary.scopes.contains(word) || known.any(|known| known == word)
}
