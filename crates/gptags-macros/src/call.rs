//! One use of a macro: `kind [path to gptags] digest (table and source) input`.

use crate::names::Names;
use gptags_build::name_table::Meaning;
use gptags_format::rule;
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{Error, LitStr};

pub(crate) struct Call {
    /// The macro's name.
    pub(crate) kind: String,
    /// `$crate`, whatever the game calls its dependency.
    pub(crate) gptags: TokenStream,
    pub(crate) names: Names,
    /// What the game wrote inside the macro.
    pub(crate) input: TokenStream,
}

impl Call {
    pub(crate) fn parse(input: TokenStream) -> syn::Result<Self> {
        use TokenTree::{Group, Ident, Literal};
        let mut tokens = input.into_iter();
        let [Some(Ident(kind)), Some(Group(gptags)), Some(Literal(digest)), Some(Group(names))] =
            std::array::from_fn(|_| tokens.next())
        else {
            return Err(Error::new(Span::call_site(), "use this through `tag!` or another macro of gptags"));
        };
        let span = tokens.clone().next().map_or_else(Span::call_site, |first| first.span());
        let names = Names::new(digest.to_string(), &names).map_err(|message| Error::new(span, message))?;
        Ok(Self { kind: kind.to_string(), gptags: gptags.stream(), names, input: tokens.collect() })
    }

    /// The input of a macro that takes one string literal.
    pub(crate) fn string(&self) -> syn::Result<LitStr> {
        let advice = match self.kind.as_str() {
            "key" => ", as in `key!(\"Stat.Health\")`",
            "tag" | "scope" => "; for a name that is known only at run time, use `parse`",
            _ => "; for a text that is known only at run time, use `parse`",
        };
        string(self.input.clone(), &format!("`{}!` takes one string literal{advice}", self.kind))
    }

    /// The tag that a literal names.
    pub(crate) fn find(&self, name: &LitStr) -> syn::Result<Meaning<'_>> {
        self.names.find(&name.value()).map_err(|message| Error::new(name.span(), message))
    }

    pub(crate) fn check_scope(&self, name: &str) -> Result<(), String> {
        let declared = self.names.ask(|table| table.scopes().find(|scope| *scope == name));
        declared.map(drop).ok_or_else(|| rule::unknown_scope(name, self.names.table.scopes()))
    }
}

/// The one string literal that a macro takes, with or without a comma after it.
pub(crate) fn string(input: TokenStream, usage: &str) -> syn::Result<LitStr> {
    let parser = |input: syn::parse::ParseStream<'_>| Ok((input.parse()?, input.parse::<Option<syn::Token![,]>>()?).0);
    syn::parse::Parser::parse2(parser, input).map_err(|error| Error::new(error.span(), usage))
}
