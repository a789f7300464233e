//! What `tag!`, `key!`, `query!` and `vocabulary!` expand to. Games use them through `gptags`.

mod call;
mod library;
mod names;
mod query;
mod tag;

use call::Call;
use proc_macro::TokenStream;

/// Expands `tag!`, `key!` or `query!`. The macro that forwards to it puts a vocabulary before the user's input.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    let expanded = Call::parse(input.into()).and_then(|call| match call.kind.as_str() {
        "tag" => tag::tag(&call),
        "key" => tag::key(&call),
        _ => query::query(&call),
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
