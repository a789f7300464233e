//! `collection!`: names, each perhaps with a value of its declared type.

use crate::call::Call;
use crate::tag::{key, known, tag};
use gptags_format::rule;
use gptags_format::value::ValueType;
use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::HashSet;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitInt, LitStr, Token};

const USAGE: &str =
    r#"`collection!` takes names, each perhaps with a value: `collection! { "Stat.Health": 100.0, "Status.OnFire" }`"#;

/// A name, and the tokens of its value if it has one.
type Entry = (LitStr, Option<TokenStream>);

pub(crate) fn expand(call: &Call) -> syn::Result<TokenStream> {
    let entries = entries.parse2(call.input.clone()).map_err(|error| Error::new(error.span(), USAGE))?;
    let (gptags, collection) = (&call.gptags, Ident::new("__gptags_collection", Span::mixed_site()));
    let mut seen = HashSet::new();
    let mut statements = Vec::new();
    for (name, value) in &entries {
        let meaning = call.find(name)?;
        if !seen.insert(meaning.name) {
            return Err(Error::new(name.span(), format!("`{}` is written twice; keep one", meaning.name)));
        }
        statements.push(match value {
            None if meaning.value_type == ValueType::Tag => {
                let message = format!("`{0}` holds a tag, so it needs one: `\"{0}\": \"Some.Tag\"`", meaning.name);
                return Err(Error::new(name.span(), message));
            }
            None => tag(call, name).map(|tag| quote!(#collection.add(#tag);))?,
            Some(value) => {
                let (key, value) = (key(call, name)?, typed_value(call, name, value)?);
                quote!(#collection.set(#key, #value);)
            }
        });
    }
    let mutable = (!statements.is_empty()).then(|| quote!(mut));
    Ok(quote!({ let #mutable #collection = #gptags::TagCollection::new(); #(#statements)* #collection }))
}

fn entries(input: ParseStream<'_>) -> syn::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    while !input.is_empty() {
        let name = input.parse()?;
        let value = input.parse::<Option<Token![:]>>()?.map(|_| value(input)).transpose()?;
        entries.push((name, value));
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(entries)
}

/// The tokens up to the next entry. A comma alone does not end a value, since `f::<A, B>()` has one.
fn value(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::from(input.parse::<TokenTree>()?);
    while !(input.is_empty() || input.peek(Token![,]) && (input.peek2(LitStr) || input.peek2(syn::parse::End))) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(tokens)
}

/// The value as an expression of the tag's type. The compiler checks all but the names of tags.
fn typed_value(call: &Call, name: &LitStr, value: &TokenStream) -> syn::Result<TokenStream> {
    let meaning = call.find(name)?;
    let bare_name = syn::parse2::<LitStr>(value.clone()).ok();
    if meaning.value_type != ValueType::Tag {
        if let Some(text) = bare_name {
            let message = format!("`{}` has the type {}, which cannot hold a name", meaning.name, meaning.value_type);
            return Err(Error::new(text.span(), message));
        }
        let is_float = matches!(meaning.value_type, ValueType::F32 | ValueType::F64);
        return Ok(whole_as_float(value).filter(|_| is_float).unwrap_or_else(|| value.clone()));
    }
    let is_bare = bare_name.is_some();
    let Some(held) = bare_name.or_else(|| name_in_tag_macro(value)) else { return Ok(value.clone()) };
    let held_meaning = match call.find(&held) {
        // That `tag!` may be another crate's, and reports an unknown name itself.
        Err(_) if !is_bare => return Ok(value.clone()),
        found => found?,
    };
    rule::check_value(known(meaning), known(held_meaning)).map_err(|message| Error::new(held.span(), message))?;
    if is_bare { tag(call, &held) } else { Ok(value.clone()) }
}

/// `100.0` for `100`.
fn whole_as_float(value: &TokenStream) -> Option<TokenStream> {
    let whole = syn::parse2::<LitInt>(value.clone()).ok().filter(|whole| whole.suffix().is_empty())?;
    let mut float: Literal = format!("{}.0", whole.base10_digits()).parse().ok()?;
    float.set_span(whole.span());
    Some(float.into_token_stream())
}

/// The name in `tag!("..")`.
fn name_in_tag_macro(value: &TokenStream) -> Option<LitStr> {
    match &Vec::from_iter(value.clone())[..] {
        [TokenTree::Group(whole)] if whole.delimiter() == Delimiter::None => name_in_tag_macro(&whole.stream()),
        [.., TokenTree::Ident(name), TokenTree::Punct(bang), TokenTree::Group(input)]
            if name == "tag" && bang.as_char() == '!' =>
        {
            syn::parse2(input.stream()).ok()
        }
        _ => None,
    }
}
