//! `tag!` and `key!`.

use crate::call::Call;
use gptags_build::name_table::Meaning;
use gptags_format::name;
use gptags_format::value::ValueType;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

pub(crate) fn tag(call: &Call) -> syn::Result<TokenStream> {
    Ok(constant(call, call.names.find(&call.text).map_err(|message| call.error(message))?))
}

pub(crate) fn key(call: &Call) -> syn::Result<TokenStream> {
    let meaning = call.names.find(&call.text).map_err(|message| call.error(message))?;
    let (tag, gptags) = (constant(call, meaning), &call.gptags);
    let primitive = Ident::new(meaning.value_type.name(), Span::call_site());
    Ok(match meaning.value_type {
        ValueType::Tag => quote!(#tag.typed::<#gptags::Tag>()),
        _ => quote!(#tag.typed::<::core::primitive::#primitive>()),
    })
}

/// An associated constant, which may stand in a pattern although the field of `Tag` is private.
fn constant(call: &Call, meaning: Meaning<'_>) -> TokenStream {
    let (gptags, id) = (&call.gptags, Literal::u64_unsuffixed(name::id(meaning.name)));
    match rename_warning(call.span, &call.text, meaning) {
        Some(warning) => quote!(#gptags::__private::Id::<{ #warning #id }>::TAG),
        None => quote!(#gptags::__private::Id::<#id>::TAG),
    }
}

/// A statement that warns at `span`, if `written` is an old name.
pub(crate) fn rename_warning(span: Span, written: &str, meaning: Meaning<'_>) -> Option<TokenStream> {
    (written != meaning.name).then(|| {
        let note = format!("`{written}` is now `{}`; write the new name", meaning.name);
        let item = Ident::new("RENAMED_TAG", span);
        quote!({ #[deprecated(note = #note)] const #item: () = (); let () = #item; };)
    })
}
