//! Reads the tags that C++ declares, also through a project's own macros and helper functions.

mod lex;
mod wrapper;

use super::{Entries, Origin, Tag};
use gptags_format::diagnostic::Kind;
use gptags_format::text::Text;
use lex::{Class, Token};
use std::collections::BTreeMap;
use std::ops::Range;
use wrapper::Wrapper;

/// The start of the names of Unreal's macros. They take a variable, the tag, and perhaps a comment.
const MACRO: &str = "UE_DEFINE_GAMEPLAY_TAG";
/// It takes the tag, and perhaps a comment.
const FUNCTION: &str = "AddNativeGameplayTag";
/// What may stand around a string and leave it the same text.
const STRING_WORDS: [&str; 8] = ["TEXT", "_T", "L", "u", "u8", "FName", "FString", "FStringView"];
/// How many wrappers deep a declaration is looked for.
const MOST_WRAPPERS: usize = 4;

/// A project's own macros that declare tags, by name.
#[derive(Default)]
pub(super) struct Macros(BTreeMap<String, Wrapper>);

impl Macros {
    /// Takes in the `#define`s of a file. Tells whether any was new.
    pub fn learn(&mut self, text: &str) -> bool {
        let known = self.0.len();
        if text.contains("define") && self.may_declare(text) {
            for (name, wrapper) in lex::tokens(text).defines.iter().filter_map(|define| Wrapper::of_macro(define)) {
                let is_unreals = ["", "_COMMENT", "_STATIC"].iter().any(|end| name.strip_prefix(MACRO) == Some(end));
                if !is_unreals && wrapper.body.iter().any(|token| self.declares(token)) {
                    self.0.entry(name).or_insert(wrapper);
                }
            }
        }
        self.0.len() > known
    }

    /// A quick test that no file with a declaration fails.
    pub fn may_declare(&self, text: &str) -> bool {
        text.contains(MACRO) || text.contains(FUNCTION) || self.0.keys().any(|name| text.contains(name))
    }

    fn declares(&self, token: &Token) -> bool {
        token.class == Class::Word
            && (token.text.starts_with(MACRO) || token.text == FUNCTION || self.0.contains_key(&token.text))
    }

    /// What one call declares. `None` stands for a tag whose name is not written out.
    fn declared(&self, call: &Call<'_>, depth: usize) -> Vec<Option<(String, String)>> {
        if let Some(wrapper) = self.0.get(&call.name.text) {
            return self.declared_through(wrapper, call, depth);
        }
        let arguments = &call.arguments[usize::from(call.name.text != FUNCTION).min(call.arguments.len())..];
        let name = arguments.iter().take(if call.name.text == FUNCTION { 1 } else { usize::MAX }).enumerate();
        let tag = name.into_iter().find_map(|(index, argument)| Some((index, literal(argument)?)));
        vec![tag.map(|(index, name)| {
            let comment = arguments.get(index + 1).and_then(|argument| literal(argument)).unwrap_or_default();
            // Unreal's default comment, which Lyra and its followers put before their own.
            (name, comment.strip_prefix("(Native)").map_or(&*comment, str::trim_start).to_owned())
        })]
    }

    fn declared_through(&self, wrapper: &Wrapper, call: &Call<'_>, depth: usize) -> Vec<Option<(String, String)>> {
        if depth == MOST_WRAPPERS {
            return vec![None];
        }
        let body = wrapper.expand(&call.arguments);
        calls(&body, |name| self.declares(name)).flat_map(|inner| self.declared(&inner, depth + 1)).collect()
    }
}

/// `name(arguments)`.
struct Call<'a> {
    name: &'a Token,
    arguments: Vec<&'a [Token]>,
    /// The indexes of its tokens.
    tokens: Range<usize>,
}

impl<'a> Call<'a> {
    /// The call whose name is the token at `start`.
    fn at(tokens: &'a [Token], start: usize) -> Option<Self> {
        tokens.get(start + 1).filter(|next| next.is("("))?;
        let (mut arguments, mut first, mut depth) = (Vec::new(), start + 2, 0);
        for (index, token) in tokens.iter().enumerate().skip(first).filter(|(_, token)| token.class == Class::Mark) {
            match token.text.as_str() {
                "," | ")" if depth == 0 => {
                    arguments.push(&tokens[first..index]);
                    first = index + 1;
                    if token.is(")") {
                        return Some(Self { name: &tokens[start], arguments, tokens: start..first });
                    }
                }
                "(" | "{" => depth += 1,
                ")" | "}" => depth -= 1,
                ";" => break,
                _ => {}
            }
        }
        None
    }

    /// Whether this is rather a function's own declaration, whose parameters start with a type.
    fn is_signature(&self) -> bool {
        let is_parameter = |argument: &&[Token]| match argument {
            [first, second, ..] => {
                first.class == Class::Word && (second.class == Class::Word || second.is("&") || second.is("*"))
            }
            _ => false,
        };
        self.arguments.iter().all(is_parameter)
    }
}

fn calls<'a>(tokens: &'a [Token], is_wanted: impl Fn(&Token) -> bool) -> impl Iterator<Item = Call<'a>> {
    let starts = (0..tokens.len()).filter(move |&index| is_wanted(&tokens[index]));
    starts.filter_map(|start| Call::at(tokens, start)).filter(|call| !call.is_signature())
}

/// The text of an argument that is made only of string literals.
fn literal(argument: &[Token]) -> Option<String> {
    let is_plain = |token: &Token| match token.class {
        Class::String => true,
        Class::Word => STRING_WORDS.contains(&token.text.as_str()),
        Class::Mark => "(){}+*".contains(&token.text),
    };
    let mut strings = argument.iter().filter(|token| token.class == Class::String).peekable();
    (argument.iter().all(is_plain) && strings.peek().is_some()).then(|| strings.map(|token| &*token.text).collect())
}

pub(super) fn read<'a>(text: &'a Text, macros: &Macros, entries: &mut Entries<'a>) {
    let code = lex::tokens(text.as_str()).code;
    let mut found = Vec::new();
    for call in calls(&code, |name| macros.declares(name)) {
        let tags = macros.declared(&call, 0);
        let mut through_helper = Vec::new();
        if let Some((name, helper)) = tags.contains(&None).then(|| Wrapper::of_function(&code, &call)).flatten() {
            // `AddTag` is the usual name for such a helper, and also a method of containers, with fewer arguments.
            let uses = calls(&code, |token| token.is(name)).map(|it| (macros.declared_through(&helper, &it, 0), it));
            let is_ours = |(tags, call): &(Vec<_>, Call<'_>)| !tags.contains(&None) || helper.takes(&call.arguments);
            through_helper.extend(uses.filter(is_ours));
        }
        found.extend(if through_helper.is_empty() { vec![(tags, call)] } else { through_helper });
    }
    for (tags, call) in found {
        let string = code[call.tokens.clone()].iter().find(|token| token.class == Class::String);
        let origin = Origin { text, span: string.unwrap_or(call.name).span.clone() };
        for tag in tags {
            let Some((name, comment)) = tag else {
                let message = "this declares a tag whose name is not written here, so it is left out";
                let help = "add it with `cargo gptags add`, or import a list of such names too";
                entries.problems.push(origin.warning(Kind::LeftOut, message, help));
                continue;
            };
            if comment.contains(char::REPLACEMENT_CHARACTER) {
                let message = "this tag's comment is not UTF-8, so some of its characters are lost";
                let help = "name the file's encoding, like --encoding windows-1252";
                entries.problems.push(origin.warning(Kind::LeftOut, message, help));
            }
            entries.tags.push(Tag { name, comment, origin: origin.clone() });
        }
    }
}
