//! Turns query text into nodes, without looking at any vocabulary.

use super::lex::{self, KEYWORDS, Kind, Token, syntax};
use super::operators::{ASSIGNMENTS, COMPARISONS, keyword};
use super::{Logic, Mention, Node, Operand, Operation, Spelling, Term};
use crate::diagnostic::{self, Diagnostic};
use crate::limits;
use crate::name::{self, quoted};

/// Parses a query. Empty text gives no nodes, which is true.
pub fn parse(text: &str) -> Result<Vec<Node<Mention<'_>>>, Diagnostic> {
    let parser = Parser::new(text)?;
    if parser.peek().kind == Kind::End { Ok(Vec::new()) } else { parser.query() }
}

/// Parses an operation.
pub fn parse_operation(text: &str) -> Result<Operation<Mention<'_>>, Diagnostic> {
    let mut parser = Parser::new(text)?;
    let tag = parser.tag()?;
    let Some(&(arithmetic, _)) = ASSIGNMENTS.iter().find(|(_, symbol)| parser.eat(symbol)) else {
        return parser.expected("one of `=`, `+=`, `-=`, `*=`, `/=`, `min=` and `max=`");
    };
    let operand = parser.operand()?;
    let guard = match parser.eat("if") {
        true => parser.query()?,
        false if parser.peek().kind == Kind::End => Vec::new(),
        false => return parser.expected("`if` or the end"),
    };
    Ok(Operation { tag, arithmetic, operand, guard })
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    nodes: Vec<Node<Mention<'a>>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self, Diagnostic> {
        Ok(Self { tokens: lex::tokens(text)?, at: 0, nodes: Vec::new() })
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at]
    }

    fn is_mark(&self, ahead: usize, mark: &str) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.kind == Kind::Mark && token.text == mark)
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.is_mark(0, mark);
        self.at += usize::from(found);
        found
    }

    /// Takes `name(`.
    fn eat_call(&mut self, name: &str) -> bool {
        let found = self.peek().kind == Kind::Name && self.peek().text == name && self.is_mark(1, "(");
        self.at += 2 * usize::from(found);
        found
    }

    fn close<T>(&mut self, inner: T) -> Result<T, Diagnostic> {
        if self.eat(")") { Ok(inner) } else { self.expected("`)`") }
    }

    fn expected<T>(&self, what: &str) -> Result<T, Diagnostic> {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end".to_owned() } else { quoted(token.text) };
        let shouted = |token: &Token<'_>| {
            let lower = token.text.to_ascii_lowercase();
            (token.kind == Kind::Name && KEYWORDS.contains(&lower.as_str()))
                .then(|| format!("; write `{lower}` in lower case"))
        };
        let advice = match token.text {
            "=" if token.kind == Kind::Mark => Some("; compare with `==`".to_owned()),
            _ => shouted(token).or_else(|| shouted(&self.tokens[self.at.checked_sub(1)?])),
        };
        syntax(token.span.clone(), format!("expected {what}, found {found}{}", advice.unwrap_or_default()))
    }

    fn query(mut self) -> Result<Vec<Node<Mention<'a>>>, Diagnostic> {
        self.group(Logic::Xor, 0)?;
        if self.peek().kind == Kind::End { Ok(self.nodes) } else { self.expected("`and`, `or`, `xor` or the end") }
    }

    fn group(&mut self, logic: Logic, depth: usize) -> Result<(), Diagnostic> {
        let start = self.nodes.len();
        let mut parts = 0;
        while parts == 0 || self.eat(keyword(logic)) {
            match logic {
                Logic::Xor => self.group(Logic::Or, depth),
                Logic::Or => self.group(Logic::And, depth),
                Logic::And => self.unary(depth),
            }?;
            parts += 1;
        }
        if parts > 1 {
            self.nodes.insert(start, Node::Group(logic, self.nodes.len() - start));
        }
        Ok(())
    }

    fn unary(&mut self, depth: usize) -> Result<(), Diagnostic> {
        if depth == limits::QUERY_DEPTH && (self.is_mark(0, "not") || self.is_mark(0, "(")) {
            let message = format!("the query is nested deeper than the limit of {}; flatten it", limits::QUERY_DEPTH);
            return Err(Diagnostic::error(diagnostic::Kind::Limit, message).at_span(self.peek().span.clone()));
        }
        let start = self.nodes.len();
        if self.eat("not") {
            self.unary(depth + 1)?;
            self.nodes.insert(start, Node::Not(self.nodes.len() - start));
        } else if self.eat("(") {
            self.group(Logic::Xor, depth + 1)?;
            self.close(())?;
        } else {
            let term = self.term()?;
            self.nodes.push(Node::Term(term));
        }
        Ok(())
    }

    fn boolean(&mut self) -> Option<bool> {
        [("true", true), ("false", false)].into_iter().find(|(word, _)| self.eat(word)).map(|(_, answer)| answer)
    }

    fn term(&mut self) -> Result<Term<Mention<'a>>, Diagnostic> {
        if let Some(answer) = self.boolean() {
            return Ok(Term::Constant(answer));
        }
        if self.eat_call("exact") {
            let tag = self.tag()?;
            return self.close(Term::Exact(tag));
        }
        let tag = self.tag()?;
        if self.eat("is") {
            return Ok(Term::Is(tag, self.tag()?));
        }
        match COMPARISONS.iter().find(|(_, symbol)| self.eat(symbol)) {
            Some(&(comparison, _)) => Ok(Term::Compare(tag, comparison, self.operand()?)),
            None => Ok(Term::Has(tag)),
        }
    }

    fn operand(&mut self) -> Result<Operand<Mention<'a>>, Diagnostic> {
        if let Some(answer) = self.boolean() {
            return Ok(Operand::Unsigned(answer.into()));
        }
        if self.eat_call("tag") {
            let tag = self.tag()?;
            return self.close(Operand::Tag(tag));
        }
        let negative = self.eat("-");
        let token = self.peek().clone();
        match token.kind {
            Kind::Number => self.at += 1,
            _ if negative => return self.expected("a number"),
            Kind::Name | Kind::Quoted => return self.tag().map(Operand::ValueOf),
            Kind::Mark | Kind::End => return self.expected("a number or a tag"),
        }
        let number = if token.text.bytes().all(|byte| byte.is_ascii_digit()) {
            token.text.parse::<u64>().ok().and_then(|whole| match negative && whole > 0 {
                true => 0i64.checked_sub_unsigned(whole).map(Operand::Signed),
                false => Some(Operand::Unsigned(whole)),
            })
        } else {
            token.text.parse::<f64>().ok().map(|size| Operand::Decimal(if negative { -size } else { size }))
        };
        number.map_or_else(|| syntax(token.span, "this number does not fit in 64 bits; write it as a decimal"), Ok)
    }

    fn tag(&mut self) -> Result<Mention<'a>, Diagnostic> {
        let Token { kind, text, span } = self.peek().clone();
        if self.eat_call("id") {
            let id = self.peek().text.parse().ok().filter(|_| self.peek().kind == Kind::Number);
            let Some(id) = id else { return self.expected("an id, in digits") };
            self.at += 1;
            return self.close(Mention { spelling: Spelling::Id(id), span: span.start..self.peek().span.end });
        }
        match kind {
            Kind::Name if self.is_mark(1, "(") => syntax(
                span,
                format!(
                    "{} cannot be called here; there are `exact(Tag)`, `id(123)` and, as a value, `tag(Tag)`",
                    quoted(text)
                ),
            ),
            Kind::Name | Kind::Quoted => match name::check(text) {
                Ok(()) => {
                    self.at += 1;
                    Ok(Mention { spelling: Spelling::Name(text), span })
                }
                Err(error) => syntax(span, error.message),
            },
            _ if name::validate(text).is_ok() => syntax(
                span,
                format!("expected a tag, found {}; if that is a tag's name, put it in double quotes", quoted(text)),
            ),
            _ => self.expected("a tag"),
        }
    }
}
