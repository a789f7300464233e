//! A macro or a function that hands its arguments on to a declaration of a tag.

use super::Call;
use super::lex::{Class, Token};

pub(super) struct Wrapper {
    parameters: Vec<String>,
    pub body: Vec<Token>,
}

impl Wrapper {
    /// A macro with parameters and its name, from what follows `#define`.
    pub fn of_macro(define: &[Token]) -> Option<(String, Self)> {
        let head = Call::at(define, 0).filter(|head| head.name.span.end == define[1].span.start)?;
        Some((head.name.text.clone(), Self::new(&head, &define[head.tokens.end..])))
    }

    /// The function or named lambda around a call whose parameters the call uses, and its name.
    pub fn of_function<'a>(code: &'a [Token], call: &Call<'_>) -> Option<(&'a str, Self)> {
        let body = &code[call.tokens.clone()];
        let mut blocks =
            std::iter::successors(opening(code, call.tokens.start, "{", "}"), |&at| opening(code, at, "{", "}"));
        blocks.find_map(|block| {
            // Words such as `const` may stand between the parameters and the block.
            let close = code[..block].iter().rposition(|token| token.class != Class::Word)?;
            let before = opening(code, close, "(", ")").filter(|_| code[close].is(")"))?.checked_sub(1)?;
            let name = if code[before].is("]") { opening(code, before, "[", "]")?.checked_sub(2)? } else { before };
            let is_keyword = ["if", "for", "while", "switch"].iter().any(|word| code[name].is(word));
            let head = Call::at(code, before).filter(|_| code[name].class == Class::Word && !is_keyword)?;
            let wrapper = Self::new(&head, body);
            body.iter().any(|token| wrapper.position(token).is_some()).then_some((code[name].text.as_str(), wrapper))
        })
    }

    fn new(head: &Call<'_>, body: &[Token]) -> Self {
        let name = |parameter: &&[Token]| {
            let words = parameter.iter().take_while(|token| !token.is("=")).filter(|token| token.class == Class::Word);
            words.last().map_or("__VA_ARGS__".to_owned(), |word| word.text.clone())
        };
        Self { parameters: head.arguments.iter().map(name).collect(), body: body.to_vec() }
    }

    /// Whether there is one argument for each parameter.
    pub fn takes(&self, arguments: &[&[Token]]) -> bool {
        arguments.len() == self.parameters.len()
    }

    fn position(&self, token: &Token) -> Option<usize> {
        self.parameters.iter().position(|parameter| token.is(parameter))
    }

    /// The body with each parameter replaced by its argument, and `#parameter` by the argument as a string.
    pub fn expand(&self, arguments: &[&[Token]]) -> Vec<Token> {
        let mut expanded: Vec<Token> = Vec::new();
        for token in &self.body {
            let Some(position) = self.position(token) else {
                expanded.push(token.clone());
                continue;
            };
            let argument = arguments.get(position).copied().unwrap_or_default();
            match &mut expanded[..] {
                [.., before, hash] if hash.is("#") && !before.is("#") => {
                    (hash.class, hash.text) = (Class::String, argument.iter().map(|token| &*token.text).collect());
                }
                _ if token.is("__VA_ARGS__") => {
                    let comma = Token { class: Class::Mark, text: ",".to_owned(), span: 0..0 };
                    expanded.extend(arguments.get(position..).unwrap_or_default().join(&comma));
                }
                _ => expanded.extend_from_slice(argument),
            }
        }
        expanded
    }
}

/// The index of the innermost bracket that is open at the token `at`.
fn opening(code: &[Token], at: usize, open: &str, close: &str) -> Option<usize> {
    let mut depth = 0;
    code[..at].iter().rposition(|token| {
        depth += i32::from(token.is(close)) - i32::from(token.is(open));
        depth < 0
    })
}
