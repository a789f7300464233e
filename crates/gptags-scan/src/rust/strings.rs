//! Tells the Rust strings that are given straight to gptags from all others.

use super::lex::Token;
use crate::Doubt;
use crate::candidates::{Candidate, Hint};
use gptags_format::rule::Form;

/// The candidates among the strings of a file, whose `tokens` are without comments.
pub(crate) fn candidates(text: &str, tokens: &[Token]) -> impl Iterator<Item = Candidate> {
    tokens.iter().enumerate().filter_map(move |(at, token)| {
        let (literal, hint) = (token.literal(text)?, hint(text, tokens, at));
        Candidate::value(literal, hint.unwrap_or(Hint::None), hint.is_none().then_some(Doubt::RustString))
    })
}

/// What gptags makes of the string at an index; `None` if it is not given to gptags.
pub(crate) fn hint(text: &str, tokens: &[Token], at: usize) -> Option<Hint> {
    let near = |offset: isize| {
        let token = tokens.get(at.wrapping_add_signed(offset)).filter(|token| token.quoting().is_none());
        token.map_or("", |token| &text[token.span.clone()])
    };
    match [-4, -3, -2, -1, 1, 2, 3].map(near) {
        [.., ".", "parse", "::"] => of_type((4..16).map(near).take_while(|word| *word != ">").last()?),
        [_, ":", ty, "=", ".", "parse", _] | [_, "::", ty, "=", ".", "parse", _] => of_type(ty),
        // The type is not written, so the text decides.
        [.., ".", "parse", _] => Some(Hint::None),
        [ty, "::", "from_name" | "parse" | "from_str" | "try_from", "(", ")" | ",", ..] => of_type(ty),
        ["registry", "::", "register" | "register_defaults" | "unregister" | "is_registered", "(", ..]
        | ["Vocabulary", "::", "from_names", "(", ..] => Some(Hint::TagCall),
        _ => None,
    }
}

fn of_type(name: &str) -> Option<Hint> {
    Some(match name {
        "Tag" => Hint::TagCall,
        "TagQuery" => Hint::Rule(Form::Query),
        "TagFormula" => Hint::Rule(Form::Formula),
        "TagOperation" => Hint::Rule(Form::Operation),
        "TagAction" => Hint::Rule(Form::Action),
        "_" => Hint::None,
        _ => return None,
    })
}
