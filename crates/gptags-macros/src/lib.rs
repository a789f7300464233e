//! What `tag!`, `query!` and the other macros expand to. Games use them through `gptags`.

mod call;
mod collection;
mod library;
mod names;
mod rule;
mod tag;
mod tag_enum;

use call::Call;
use gptags_format::rule::Form;
use proc_macro::TokenStream;

/// Expands any macro that checks names. The macro that forwards to it puts a vocabulary before the user's input.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    let expanded = Call::parse(input.into()).and_then(|call| match call.kind.as_str() {
        "tag" => tag::tag(&call, &call.string()?),
        "key" => tag::key(&call, &call.string()?),
        "scope" => tag::scope(&call, &call.string()?),
        "query" => rule::expand(&call, Form::Query),
        "formula" => rule::expand(&call, Form::Formula),
        "action" => rule::expand(&call, Form::Action),
        "collection" => collection::expand(&call),
        _ => tag_enum::expand(&call),
    });
    // The error alone stands for an expression or a pattern of any type, so no second error follows from it.
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Expands `vocabulary!`.
#[doc(hidden)]
#[proc_macro]
pub fn library(input: TokenStream) -> TokenStream {
    library::expand(input.into()).into()
}
