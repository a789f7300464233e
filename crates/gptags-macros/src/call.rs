//! One use of a macro: `kind [path to gptags] digest (table and source) input`.

use crate::names::Names;
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{Error, LitStr};

pub(crate) struct Call {
    pub(crate) kind: String,
    /// `$crate`, whatever the game calls its dependency.
    pub(crate) gptags: TokenStream,
    pub(crate) names: Names,
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl Call {
    pub(crate) fn parse(input: TokenStream) -> syn::Result<Self> {
        use TokenTree::{Group, Ident, Literal};
        let mut tokens = input.into_iter();
        let [Some(Ident(kind)), Some(Group(gptags)), Some(Literal(digest)), Some(Group(names))] =
            std::array::from_fn(|_| tokens.next())
        else {
            return Err(Error::new(Span::call_site(), "use this through `tag!`, `key!` or `query!`"));
        };
        let kind = kind.to_string();
        let usage = match kind.as_str() {
            "query" => "`query!` takes one string literal; for a text that is known only at run time, use `parse`",
            "key" => "`key!` takes one string literal, as in `key!(\"Stat.Health\")`",
            _ => "`tag!` takes one string literal; for a name that is known only at run time, use `parse`",
        };
        let literal = string(tokens.collect(), usage)?;
        let names = Names::new(digest.to_string(), &names).map_err(|message| Error::new(literal.span(), message))?;
        Ok(Self { kind, gptags: gptags.stream(), names, text: literal.value(), span: literal.span() })
    }

    pub(crate) fn error(&self, message: String) -> Error {
        Error::new(self.span, message)
    }
}

/// The one string literal that a macro takes, with or without a comma after it.
pub(crate) fn string(input: TokenStream, usage: &str) -> syn::Result<LitStr> {
    let parser = |input: syn::parse::ParseStream<'_>| Ok((input.parse()?, input.parse::<Option<syn::Token![,]>>()?).0);
    syn::parse::Parser::parse2(parser, input).map_err(|error| Error::new(error.span(), usage))
}
