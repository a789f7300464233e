//! `tag_enum!`: an enum with a variant for each child of a tag.

use crate::call::Call;
use crate::tag::tag;
use gptags_build::idents;
use gptags_format::name;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitStr, Token};

const USAGE: &str = r#"`tag_enum!` takes one definition: `tag_enum! { pub enum Element = "Element" }`"#;

struct Definition {
    /// The attributes and the visibility.
    before: TokenStream,
    name: Ident,
    family: LitStr,
}

fn definition(input: ParseStream<'_>) -> syn::Result<Definition> {
    let mut before = TokenStream::new();
    while input.parse::<Option<Token![enum]>>()?.is_none() {
        input.parse::<TokenTree>()?.to_tokens(&mut before);
    }
    let name = input.parse()?;
    input.parse::<Token![=]>()?;
    let family = input.parse()?;
    input.parse::<Option<Token![;]>>()?;
    Ok(Definition { before, name, family })
}

fn variants(children: &[&str]) -> Vec<Ident> {
    let ident = |name: String| match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(&name, Span::call_site()),
    };
    idents::variants(children).into_iter().map(ident).collect()
}

pub(crate) fn expand(call: &Call) -> syn::Result<TokenStream> {
    let Definition { before, name, family } =
        definition.parse2(call.input.clone()).map_err(|error| Error::new(error.span(), USAGE))?;
    let parent = call.find(&family)?.name;
    let children = call.names.ask(|table| Some(Vec::from_iter(table.children(parent))).filter(|all| !all.is_empty()));
    let children = children
        .ok_or_else(|| Error::new(family.span(), format!("`{parent}` has no children to be variants; add some")))?;
    let (gptags, family, count) = (&call.gptags, tag(call, &family)?, children.len());
    let (variants, ids) = (variants(&children), children.iter().map(|child| name::id(child)));
    let docs = children.iter().map(|child| format!("`{child}`"));
    let [value, formatter] = ["__gptags_value", "__gptags_formatter"].map(|name| Ident::new(name, Span::mixed_site()));
    Ok(quote! {
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
        #before enum #name {
            #(#[doc = #docs] #variants,)*
        }

        impl #name {
            /// Every variant, in the order of their names.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];

            /// The tag of this variant.
            #[must_use]
            pub const fn tag(self) -> #gptags::Tag {
                match self {
                    #(Self::#variants => #gptags::Tag::from_id(#ids),)*
                }
            }

            /// The variant of a tag that is one of the children, or is under one.
            #[must_use]
            pub fn from_tag(#value: #gptags::Tag) -> ::core::option::Option<Self> {
                ::core::convert::TryFrom::try_from(#value).ok()
            }
        }

        impl ::core::convert::From<#name> for #gptags::Tag {
            fn from(#value: #name) -> Self {
                #value.tag()
            }
        }

        impl ::core::convert::TryFrom<#gptags::Tag> for #name {
            type Error = #gptags::NoVariantError;

            fn try_from(#value: #gptags::Tag) -> ::core::result::Result<Self, #gptags::NoVariantError> {
                #gptags::__private::variant_of(&Self::ALL, #family, #value)
            }
        }

        impl ::core::fmt::Display for #name {
            fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.tag(), #formatter)
            }
        }

        #gptags::__save_as_tag!(#name);
    })
}
