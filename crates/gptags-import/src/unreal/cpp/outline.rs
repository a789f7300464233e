//! Finds calls in C++ tokens, the functions around them, and the values of the variables in them.

use super::lex::{Class, Token};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// A variable with a longer value holds no name.
const LONGEST_VALUE: usize = 64;
/// Only this many blocks around a place are looked at.
const MOST_BLOCKS: usize = 64;

/// `name(arguments)`.
#[derive(Clone)]
pub(super) struct Call {
    pub name: Token,
    /// With its value in place of each variable that has one.
    pub arguments: Vec<Vec<Token>>,
    /// Whether it follows `.` or `->`.
    pub is_method: bool,
    /// The functions and named lambdas that it stands in, outermost first. They have no body.
    pub functions: Vec<Rc<Wrapper>>,
}

impl Call {
    pub fn tokens(&self) -> Vec<Token> {
        let arguments = self.arguments.join(&Token::mark(","));
        [vec![Token::mark(";"), self.name.clone(), Token::mark("(")], arguments, vec![Token::mark(")")]].concat()
    }
}

/// A macro or a function that hands its arguments on to the calls in its body.
#[derive(Clone)]
pub(super) struct Wrapper {
    pub name: Token,
    pub parameters: Vec<String>,
    pub body: Vec<Token>,
}

impl Wrapper {
    /// A macro with parameters, from what follows `#define`.
    pub fn of_macro(define: &[Token]) -> Option<Self> {
        let [name, open, ..] = define else { return None };
        let close =
            define.iter().position(|it| it.is(")")).filter(|_| open.is("(") && name.span.end == open.span.start)?;
        Some(Self {
            body: define[close + 1..].to_vec(),
            ..Self::new(name, define.get(2..close)?.split(|it| it.is(",")))
        })
    }

    fn new<'a>(name: &Token, parameters: impl Iterator<Item = &'a [Token]>) -> Self {
        let name_of = |parameter: &[Token]| {
            let words = parameter.iter().take_while(|token| !token.is("=")).filter(|token| token.class == Class::Word);
            words.last().map_or("__VA_ARGS__".to_owned(), |word| word.text.clone())
        };
        Self { name: name.clone(), parameters: parameters.map(name_of).collect(), body: Vec::new() }
    }

    /// Whether a call has no argument too many. It may have fewer, since defaults stand in a header.
    pub fn takes(&self, call: &Call) -> bool {
        call.arguments.len() <= self.parameters.len() || self.parameters.last().is_some_and(|it| it == "__VA_ARGS__")
    }

    pub fn position(&self, token: &Token) -> Option<usize> {
        self.parameters.iter().position(|parameter| token.is(parameter))
    }

    /// The body with each parameter replaced by its argument, and `#parameter` by the argument as a string. `None` if that
    /// needs more `room`.
    pub fn expand(&self, arguments: &[Vec<Token>], room: &mut usize) -> Option<Vec<Token>> {
        let mut expanded: Vec<Token> = Vec::new();
        for token in &self.body {
            let argument = match self.position(token).map(|position| arguments.get(position..).unwrap_or_default()) {
                None => vec![token.clone()],
                Some(rest) if token.is("__VA_ARGS__") => rest.join(&Token::mark(",")),
                Some(rest) => rest.first().cloned().unwrap_or_default(),
            };
            *room = room.checked_sub(argument.iter().map(|token| 1 + token.text.len() / 64).sum::<usize>() + 1)?;
            match &mut expanded[..] {
                [.., before, hash] if hash.is("#") && !before.is("#") && !token.is("#") => {
                    (hash.class, hash.text) = (Class::String, argument.iter().map(|token| &*token.text).collect());
                }
                _ => expanded.extend(argument),
            }
        }
        Some(expanded)
    }
}

#[derive(Default)]
struct Block {
    function: Option<Rc<Wrapper>>,
    /// `None` for a parameter, and for a variable that has been changed.
    variables: HashMap<String, Option<Vec<Token>>>,
}

struct Reader<'a> {
    code: &'a [Token],
    /// For the index of each bracket, that of the one which matches it.
    partners: HashMap<usize, usize>,
    blocks: Vec<Block>,
}

/// The calls of the names that are wanted, apart from those inside another.
pub(super) fn calls(code: &[Token], is_wanted: &dyn Fn(&Token) -> bool) -> Vec<Call> {
    let mut reader = Reader { code, partners: HashMap::new(), blocks: vec![Block::default()] };
    // Each kind by itself, since `#if` can leave one unbalanced.
    for [open, close] in [["(", ")"], ["[", "]"], ["{", "}"]] {
        let mut waiting = Vec::new();
        for (at, token) in code.iter().enumerate() {
            waiting.extend(token.is(open).then_some(at));
            let start = waiting.pop_if(|_| token.is(close));
            reader.partners.extend(start.into_iter().flat_map(|start| [(start, at), (at, start)]));
        }
    }
    let (mut calls, mut at) = (Vec::new(), 0);
    while let Some(token) = code.get(at) {
        if let Some(call) = is_wanted(token).then(|| reader.call(at)).flatten() {
            calls.push(call);
            at = reader.partners[&(at + 1)];
        } else if token.is("{") {
            let function = reader.function_before(at);
            let parameters = function.iter().flat_map(|it| &it.parameters).map(|name| (name.clone(), None));
            reader.blocks.push(Block { variables: parameters.collect(), function: function.map(Rc::new) });
        } else if token.is("}") && reader.blocks.len() > 1 {
            reader.blocks.pop();
        } else if token.class == Class::Word {
            reader.variable(at);
        }
        at += 1;
    }
    calls
}

impl Reader<'_> {
    fn is(&self, at: usize, texts: &[&str]) -> bool {
        self.code.get(at).is_some_and(|token| texts.iter().any(|text| token.is(text)))
    }

    fn is_word(&self, at: usize) -> bool {
        self.code.get(at).is_some_and(|token| token.class == Class::Word)
    }

    /// The parts between the commas in the parentheses that open at an index.
    fn arguments(&self, open: usize) -> Option<Vec<Range<usize>>> {
        let close = *self.partners.get(&open).filter(|_| self.is(open, &["("]))?;
        let (mut parts, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at < close {
            if self.is(at, &[","]) {
                parts.push(std::mem::replace(&mut start, at + 1)..at);
            }
            at = self.partners.get(&at).map_or(at, |&partner| partner.max(at)) + 1;
        }
        parts.push(start..close);
        Some(parts)
    }

    fn call(&self, name: usize) -> Option<Call> {
        let arguments = self.arguments(name + 1)?;
        // In a function's own declaration, each parameter starts with a type.
        let is_parameter = |part: &Range<usize>| {
            self.is_word(part.start) && (self.is_word(part.start + 1) || self.is(part.start + 1, &["&", "*"]))
        };
        (!arguments.iter().all(is_parameter)).then(|| Call {
            name: self.code[name].clone(),
            arguments: arguments.into_iter().map(|part| self.with_values(part)).collect(),
            is_method: self.is(name.wrapping_sub(1), &[".", ">"]),
            functions: self.blocks.iter().rev().take(MOST_BLOCKS).rev().filter_map(|it| it.function.clone()).collect(),
        })
    }

    /// The function or named lambda whose body opens at an index.
    fn function_before(&self, brace: usize) -> Option<Wrapper> {
        // Words such as `const`, and a lambda's `-> Type`, may stand between the parameters and the body.
        let close = (0..brace).rfind(|&at| !self.is_word(at) && !self.is(at, &["-", ">", "&"]))?;
        let open = *self.partners.get(&close).filter(|_| self.is(close, &[")"]))?;
        let before = open.checked_sub(1)?;
        let name = if self.is(before, &["]"]) { self.partners.get(&before)?.checked_sub(2)? } else { before };
        let parameters = self.arguments(open)?.into_iter().map(|part| &self.code[part]);
        let is_function = self.is_word(name) && !self.is(name, &["if", "for", "while", "switch", "catch"]);
        is_function.then(|| Wrapper::new(&self.code[name], parameters))
    }

    /// Notes the value of the variable that is declared at an index, or forgets that of one which is changed there.
    fn variable(&mut self, at: usize) {
        let (name, before) = (&self.code[at].text, at.wrapping_sub(1));
        let is_assigned = self.is(at + 1, &["="]) && !self.is(at + 2, &["="]);
        let is_constructed = self.is(before, &["FName", "FString"]) && self.is(at + 1, &["(", "{"]);
        let is_changed = (self.is(at + 1, &["+"]) && self.is(at + 2, &["="]))
            || (self.is(at + 1, &["."]) && !self.is(at + 2, &["ToString"]));
        if is_constructed || (is_assigned && (self.is_word(before) || self.is(before, &["*", "&"]))) {
            let start = at + 1 + usize::from(is_assigned);
            let end = (start..start + LONGEST_VALUE).find(|&at| self.is(at, &[";"]));
            let value = end.map(|end| self.with_values(start..end)).filter(|value| value.len() < LONGEST_VALUE);
            self.blocks.last_mut().into_iter().for_each(|it| drop(it.variables.insert(name.clone(), value.clone())));
        } else if is_assigned || is_changed {
            let mut blocks = self.blocks.iter_mut().rev().take(MOST_BLOCKS);
            blocks.find_map(|block| block.variables.get_mut(name)).into_iter().for_each(|value| *value = None);
        }
    }

    fn with_values(&self, part: Range<usize>) -> Vec<Token> {
        let value = |at: usize| {
            let token = &self.code[at];
            let mut blocks = self.blocks.iter().rev().take(MOST_BLOCKS);
            let is_variable = token.class == Class::Word && !self.is(at.wrapping_sub(1), &[".", ">", ":"]);
            let value = blocks.find_map(|block| block.variables.get(&token.text)).filter(|_| is_variable);
            value.cloned().flatten().unwrap_or_else(|| vec![token.clone()])
        };
        part.flat_map(value).collect()
    }
}
