//! Finds the keys that a map has twice, or would have twice after a rewrite.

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

/// Why a data file must not be rewritten so: it would no longer parse, or a map would get a key twice.
///
/// The replacements are in order. The errors have their spans in `before`.
pub fn check_rewrite(syntax: Syntax, before: &str, replacements: &[(Range<usize>, &str)]) -> Vec<Diagnostic> {
    let mut clashes = Clashes { before, replacements, errors: Vec::new() };
    let parsed_before = super::read(before, syntax, &mut clashes).is_ok();
    // A reader does not give these as keys, since a table may have no headers, and `check` must not fail on its values.
    if syntax == Syntax::Csv {
        clashes.keys(&lines::csv_headers(before));
    }
    if parsed_before
        && clashes.errors.is_empty()
        && let Err(error) = super::read(&clashes.replaced(0..before.len()), syntax, &mut Nothing)
    {
        let cause = replacements.iter().rfind(|(span, _)| span.start <= error.span.start).or(replacements.first());
        let error = Diagnostic::error(Kind::Syntax, format!("with the new name, {}", error.message));
        let error = error.help("choose another name, or put this text in quotes");
        return vec![error.at_span(cause.map_or(0..0, |(span, _)| span.clone()))];
    }
    clashes.errors
}

struct Nothing;

impl Visitor for Nothing {}

struct Clashes<'a> {
    before: &'a str,
    replacements: &'a [(Range<usize>, &'a str)],
    errors: Vec<Diagnostic>,
}

impl Clashes<'_> {
    /// A part of the text, with the replacements that lie in it.
    fn replaced(&self, part: Range<usize>) -> String {
        let first = self.replacements.partition_point(|(span, _)| span.start < part.start);
        let (mut text, mut done) = (String::new(), part.start);
        for (span, new) in self.replacements[first..].iter().take_while(|(span, _)| span.end <= part.end) {
            text.extend([&self.before[done..span.start], new]);
            done = span.end;
        }
        text + &self.before[done..part.end]
    }

    fn rewritten(&self, key: &Scalar) -> String {
        let text = self.replaced(key.span.clone());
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
