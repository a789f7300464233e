//! `query!`: the parsed query as a constant, and beside it the code that a programmer would have written.

use crate::call::Call;
use crate::tag::rename_warning;
use gptags_format::name;
use gptags_format::query::{self, Comparison, Known, Logic, Node, Operand, Spelling, Term};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// A larger query gets no code of its own: it would cost build time, and could nest deeper than the compiler allows.
const COMPILED_NODES: usize = 48;

pub(crate) fn query(call: &Call) -> syn::Result<TokenStream> {
    let mut warnings = BTreeMap::new();
    let mut lookup = |spelling: Spelling<'_>| match spelling {
        Spelling::Id(id) => Ok(Known { id: call.names.table.follow(id), value_type: None }),
        Spelling::Name(written) => {
            let meaning = call.names.find(written)?;
            warnings.insert(written.to_owned(), rename_warning(call.span, written, meaning));
            Ok(Known { id: name::id(meaning.name), value_type: Some(meaning.value_type) })
        }
    };
    let nodes = query::parse(&call.text).and_then(|nodes| query::resolve(&nodes, &mut lookup));
    let nodes =
        nodes.map_err(|error| call.error(format!("{}\n{}", error.message, query::excerpt(&call.text, error.span))))?;
    let gptags = &call.gptags;
    // Hygiene does not keep a game's constant or static from capturing a variable, so the name must be unlikely too.
    let writer = Writer { private: quote!(#gptags::__private), tags: Ident::new("__gptags_held", Span::mixed_site()) };
    let Writer { private, tags } = &writer;
    let code = match nodes.len() {
        1..=COMPILED_NODES => {
            let code = writer.code(&nodes);
            // A closure would be called through a shim, which is not inlined.
            quote!({
                #[inline(always)]
                fn __gptags_matches(#tags: &#gptags::TagCollection) -> ::core::primitive::bool { #code }
                ::core::option::Option::Some(__gptags_matches)
            })
        }
        _ => quote!(::core::option::Option::None),
    };
    let (warnings, nodes) = (warnings.values(), nodes.iter().map(|node| writer.node(node)));
    Ok(quote!({ #(#warnings)* #private::query(&[#(#nodes),*], #code) }))
}

struct Writer {
    private: TokenStream,
    tags: Ident,
}

impl Writer {
    fn node(&self, node: &Node<u64>) -> TokenStream {
        let private = &self.private;
        match node {
            Node::Term(term) => {
                let term = self.term(term);
                quote!(#private::Node::Term(#term))
            }
            Node::Not(len) => quote!(#private::Node::Not(#len)),
            Node::Group(logic, len) => {
                let logic = format_ident!("{}", format!("{logic:?}"));
                quote!(#private::Node::Group(#private::Logic::#logic, #len))
            }
        }
    }

    fn term(&self, term: &Term<u64>) -> TokenStream {
        let private = &self.private;
        match term {
            Term::Constant(answer) => quote!(#private::Term::Constant(#answer)),
            Term::Has(id) => quote!(#private::Term::Has(#id)),
            Term::Exact(id) => quote!(#private::Term::Exact(#id)),
            Term::Compare(id, comparison, operand) => {
                let rest = self.comparison(*comparison, operand);
                quote!(#private::Term::Compare(#id, #rest))
            }
            Term::Is(id, family) => quote!(#private::Term::Is(#id, #family)),
        }
    }

    fn comparison(&self, comparison: Comparison, operand: &Operand<u64>) -> TokenStream {
        let (private, comparison) = (&self.private, format_ident!("{}", format!("{comparison:?}")));
        let operand = match *operand {
            Operand::Unsigned(whole) => quote!(Unsigned(#whole)),
            Operand::Signed(whole) => quote!(Signed(#whole)),
            Operand::Decimal(decimal) => {
                let bits = decimal.to_bits();
                quote!(Decimal(const { ::core::primitive::f64::from_bits(#bits) }))
            }
            Operand::Tag(id) => quote!(Tag(#id)),
            Operand::ValueOf(id) => quote!(ValueOf(#id)),
        };
        quote!(#private::Comparison::#comparison, #private::Operand::#operand)
    }

    fn code(&self, nodes: &[Node<u64>]) -> TokenStream {
        let Self { private, tags } = self;
        match nodes {
            [] => quote!(true),
            [Node::Term(Term::Has(id)), ..] => quote!(#tags.contains(#private::Id::<#id>::TAG)),
            [Node::Term(Term::Exact(id)), ..] => quote!(#tags.contains_exact(#private::Id::<#id>::TAG)),
            [Node::Term(Term::Compare(id, comparison, operand)), ..] => {
                let rest = self.comparison(*comparison, operand);
                quote!(#private::compare(#tags, #id, #rest))
            }
            [Node::Term(term), ..] => {
                let term = self.term(term);
                quote!(#private::answer(#tags, &#term))
            }
            [Node::Not(_), inner @ ..] => {
                let inner = self.code(inner);
                quote!((!#inner))
            }
            [Node::Group(logic, _), inner @ ..] => {
                let parts = query::parts(inner).map(|part| self.code(part));
                match logic {
                    Logic::And => quote!((#(#parts)&&*)),
                    Logic::Or => quote!((#(#parts)||*)),
                    Logic::Xor => quote!((#(#parts)^*)),
                }
            }
        }
    }
}
