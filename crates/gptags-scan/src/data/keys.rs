//! Rewrites a text, and finds the keys that a map has twice, or would have twice after that.

use super::{Scalar, Visitor, lines};
use crate::Syntax;
use crate::literal::Literal;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name;
use std::ops::Range;

/// Each key that repeats an earlier one, after that one. `text_of` gives a key's text.
pub(crate) fn repeats(keys: &[Scalar], text_of: impl Fn(&Scalar) -> String) -> Vec<[&Scalar; 2]> {
    let mut hashed: Vec<(u64, &Scalar)> = keys.iter().map(|key| (name::id(&text_of(key)), key)).collect();
    hashed.sort_unstable_by_key(|(hash, key)| (*hash, key.span.start));
    hashed.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| [pair[0].1, pair[1].1]).collect()
}

/// A range of a file's text, and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// Byte offsets in the decoded text, as it is before the change.
    pub span: Range<usize>,
    /// The new text.
    pub text: String,
}

impl Replacement {
    /// A part of a text, with those of some replacements that lie in it. They are in order, and do not overlap.
    pub fn apply(all: &[Self], whole: &str, part: Range<usize>) -> String {
        let first = all.partition_point(|it| it.span.start < part.start);
        let (mut new, mut done) = (String::new(), part.start);
        for Self { span, text } in all[first..].iter().take_while(|it| it.span.end <= part.end) {
            new.extend([&whole[done..span.start], text]);
            done = span.end;
        }
        new + &whole[done..part.end]
    }
}

/// Why a data file must not be rewritten so: it would no longer parse, or a map would get a key twice.
///
/// The replacements are in order. The errors have their spans in `before`.
pub fn check_rewrite(syntax: Syntax, before: &str, replacements: &[Replacement]) -> Vec<Diagnostic> {
    let mut clashes = Clashes { before, replacements, errors: Vec::new() };
    let parsed_before = super::read(before, syntax, &mut clashes).is_ok();
    // A reader does not give these as keys, since a table may have no headers, and `check` must not fail on its values.
    if syntax == Syntax::Csv {
        clashes.keys(&lines::csv_headers(before));
    }
    if parsed_before
        && clashes.errors.is_empty()
        && let Err(error) =
            super::read(&Replacement::apply(replacements, before, 0..before.len()), syntax, &mut Nothing)
    {
        let cause = replacements.iter().rfind(|it| it.span.start <= error.span.start).or(replacements.first());
        let error = Diagnostic::error(Kind::Syntax, format!("with the new name, {}", error.message));
        let error = error.help("choose another name, or put this text in quotes");
        return vec![error.at_span(cause.map_or(0..0, |it| it.span.clone()))];
    }
    clashes.errors
}

struct Nothing;

impl Visitor for Nothing {}

struct Clashes<'a> {
    before: &'a str,
    replacements: &'a [Replacement],
    errors: Vec<Diagnostic>,
}

impl Clashes<'_> {
    fn rewritten(&self, key: &Scalar) -> String {
        let text = Replacement::apply(self.replacements, self.before, key.span.clone());
        key.quoting.map(|quoting| Literal::new(&text, 0..text.len(), quoting).text).unwrap_or_default()
    }
}

impl Visitor for Clashes<'_> {
    fn keys(&mut self, keys: &[Scalar]) {
        for pair in repeats(keys, |key| self.rewritten(key)) {
            let [first, second] = pair.map(|key| key.written(self.before));
            if first != second {
                let message = format!("`{first}` and `{second}` would both be the key `{}`", self.rewritten(pair[0]));
                let error = Diagnostic::error(Kind::Duplicate, message).help("join the two entries first");
                self.errors.extend(pair.map(|key| error.clone().at_span(key.span.clone())));
            }
        }
    }
}
