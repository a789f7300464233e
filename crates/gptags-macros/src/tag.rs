//! `tag!`, `key!` and `scope!`.

use crate::call::Call;
use gptags_build::name_table::Meaning;
use gptags_format::name;
use gptags_format::rule::Known;
use gptags_format::value::ValueType;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Error, LitStr};

/// An associated constant, which may be used in a pattern although the field of `Tag` is private.
pub(crate) fn tag(call: &Call, written: &LitStr) -> syn::Result<TokenStream> {
    let meaning = call.find(written)?;
    let (gptags, id) = (&call.gptags, Literal::u64_unsuffixed(name::id(meaning.name)));
    Ok(match rename_warning(written.span(), &written.value(), meaning) {
        Some(warning) => quote!(#gptags::__private::Id::<{ #warning #id }>::TAG),
        None => quote!(#gptags::__private::Id::<#id>::TAG),
    })
}

pub(crate) fn key(call: &Call, written: &LitStr) -> syn::Result<TokenStream> {
    let (tag, gptags, ty) = (tag(call, written)?, &call.gptags, call.find(written)?.value_type);
    let primitive = Ident::new(ty.name(), Span::call_site());
    Ok(match ty {
        ValueType::Tag => quote!(#tag.typed::<#gptags::Tag>()),
        _ => quote!(#tag.typed::<::core::primitive::#primitive>()),
    })
}

pub(crate) fn scope(call: &Call, written: &LitStr) -> syn::Result<TokenStream> {
    call.check_scope(&written.value()).map_err(|message| Error::new(written.span(), message))?;
    let (gptags, id) = (&call.gptags, name::id(&written.value()));
    Ok(quote!(#gptags::__private::Id::<#id>::SCOPE))
}

/// A tag as the checks of rules take it.
pub(crate) fn known(meaning: Meaning<'_>) -> Known<'_> {
    Known {
        id: name::id(meaning.name),
        name: Some(meaning.name),
        value_type: Some(meaning.value_type),
        family: meaning.family,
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
