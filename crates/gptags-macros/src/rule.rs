//! `query!`, `formula!` and `action!`: the parsed rule as a constant.
//!
//! A query or a formula also gets its steps written out as code, which the optimiser turns into what a programmer would
//! have written by hand.

use crate::call::Call;
use crate::tag::{known, rename_warning};
use gptags_format::rule::{self, Comparison, Form, Known, Logic, Names, Node, Operator, Read, Reference, Spelling};
use gptags_format::rule::{first_parts, parts};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// A larger rule gets no code: it would cost build time, and could nest deeper than the compiler allows.
const MOST_NODES_AS_CODE: usize = 96;

/// Looks names up for one rule, and keeps a warning for each old one.
struct RuleNames<'a> {
    call: &'a Call,
    span: Span,
    warnings: BTreeMap<String, Option<TokenStream>>,
}

impl<'a> Names<'a> for RuleNames<'a> {
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'a>, String> {
        match spelling {
            Spelling::Id(id) => Ok(Known::id(self.call.names.table.follow(id))),
            Spelling::Name(written) => {
                let meaning = self.call.names.find(written)?;
                self.warnings.insert(written.to_owned(), rename_warning(self.span, written, meaning));
                Ok(known(meaning))
            }
        }
    }

    fn scope(&mut self, name: &str) -> Result<(), String> {
        self.call.check_scope(name)
    }
}

pub(crate) fn expand(call: &Call, form: Form) -> syn::Result<TokenStream> {
    let literal = call.string()?;
    let (text, mut names) = (literal.value(), RuleNames { call, span: literal.span(), warnings: BTreeMap::new() });
    let nodes = rule::parse(&text, form).and_then(|nodes| rule::resolve(&nodes, &mut names)).map_err(|error| {
        syn::Error::new(literal.span(), format!("{}\n{}", error.message, rule::excerpt(&text, error.span)))
    })?;
    let gptags = &call.gptags;
    // Hygiene does not keep a game's constant or static from capturing a variable, so the name must be unlikely too.
    let writer =
        Writer { private: quote!(#gptags::__private), reader: Ident::new("__gptags_reader", Span::mixed_site()) };
    let (private, constants) = (&writer.private, nodes.iter().map(|node| writer.node(node)));
    let constant = quote!(const { &[#(#constants),*] });
    let rule = match form {
        Form::Query => {
            let code = writer.function(&nodes, quote!(bool), |nodes| writer.condition(nodes));
            quote!(#private::query(#constant, #code))
        }
        Form::Formula => {
            let code = writer.function(&nodes, quote!(f64), |nodes| {
                let number = writer.number(nodes);
                quote!(#private::Value::to_f64(#number))
            });
            quote!(#private::formula(#constant, #code))
        }
        _ => quote!(#private::action(#constant)),
    };
    let warnings = names.warnings.values();
    Ok(quote!({ #(#warnings)* #rule }))
}

struct Writer {
    private: TokenStream,
    reader: Ident,
}

impl Writer {
    /// The path of a variant of one of the enums that `__private` exports.
    fn variant(&self, of: &str, variant: impl Debug) -> TokenStream {
        let (private, of, variant) =
            (&self.private, format_ident!("{of}"), format_ident!("{}", format!("{variant:?}")));
        quote!(#private::#of::#variant)
    }

    fn tag(&self, Reference { scope, id }: &Reference) -> TokenStream {
        let private = &self.private;
        quote!(#private::InScope::<#scope, #id>::TAG)
    }

    fn decimal(decimal: f64) -> TokenStream {
        let bits = decimal.to_bits();
        quote!(::core::primitive::f64::from_bits(#bits))
    }

    fn node(&self, node: &Node<Reference>) -> TokenStream {
        let private = &self.private;
        let (variant, fields) = match *node {
            Node::Constant(answer) => (quote!(Constant), vec![quote!(#answer)]),
            Node::Whole(whole) => (quote!(Whole), vec![quote!(#whole)]),
            Node::Decimal(decimal) => (quote!(Decimal), vec![Self::decimal(decimal)]),
            Node::Tag(read, tag) => (quote!(Tag), vec![self.variant("Read", read), self.tag(&tag)]),
            Node::Local(local) => {
                let name = local.name();
                (quote!(Local), vec![quote!(#private::Local::new(#name))])
            }
            Node::Random(nth) => (quote!(Random), vec![quote!(#nth)]),
            Node::Sign(sign) => (quote!(Sign), vec![self.variant("Sign", sign)]),
            Node::Operator(operator, len) => (quote!(Operator), vec![self.operator(operator), quote!(#len)]),
        };
        quote!(#private::Node::#variant(#(#fields),*))
    }

    fn operator(&self, operator: Operator) -> TokenStream {
        let (variant, field) = match operator {
            Operator::Group(logic) => (quote!(Group), self.variant("Logic", logic)),
            Operator::Compare(comparison) => (quote!(Compare), self.variant("Comparison", comparison)),
            Operator::Call(function) => (quote!(Call), self.variant("Function", function)),
            Operator::Assign(arithmetic) => (quote!(Assign), self.variant("Arithmetic", arithmetic)),
            _ => return self.variant("Operator", operator),
        };
        let private = &self.private;
        quote!(#private::Operator::#variant(#field))
    }

    /// The code of a rule as an optional function, which returns the primitive type `result`.
    fn function(
        &self,
        nodes: &[Node<Reference>],
        result: TokenStream,
        body: impl Fn(&[Node<Reference>]) -> TokenStream,
    ) -> TokenStream {
        let reads_effects = nodes
            .iter()
            .any(|node| matches!(node, Node::Random(_) | Node::Tag(Read::Base | Read::Stacks | Read::Remaining, _)));
        if reads_effects || !(1..=MOST_NODES_AS_CODE).contains(&nodes.len()) {
            return quote!(::core::option::Option::None);
        }
        let (Self { private, reader }, body) = (self, body(nodes));
        let [own, others] = ["__gptags_own", "__gptags_others"].map(|name| Ident::new(name, Span::mixed_site()));
        // One question needs no type, and always sees one state of the registry.
        let is_one_question = matches!(
            nodes,
            [Node::Tag(Read::Has | Read::Exact, _)] | [Node::Operator(Operator::Not, _), Node::Tag(..)]
        );
        let body = if is_one_question {
            quote!(let #reader = #private::reader(#own, #others); ::core::option::Option::Some(#body))
        } else {
            quote!(#private::reader(#own, #others).in_one_state(#[inline(always)] |#reader| #body))
        };
        // A closure would be called through a shim, which is not inlined.
        quote!({
            #[inline(always)]
            fn __gptags_code(#own: &#private::Collection, #others: &[#private::Scoped<'_>]) -> ::core::option::Option<::core::primitive::#result> {
                #body
            }
            ::core::option::Option::Some(__gptags_code)
        })
    }

    fn condition(&self, nodes: &[Node<Reference>]) -> TokenStream {
        let Self { private, reader } = self;
        match nodes {
            [Node::Tag(read, tag)] => {
                let (method, tag) = (if *read == Read::Exact { quote!(has_exact) } else { quote!(has) }, self.tag(tag));
                quote!(#reader.#method(&#tag))
            }
            [Node::Operator(Operator::Compare(Comparison::Is), _), Node::Tag(_, tag), Node::Tag(_, family)] => {
                let (tag, family) = (self.tag(tag), self.tag(family));
                quote!(#reader.is(&#tag, &#family))
            }
            [Node::Operator(Operator::Compare(comparison), _), sides @ ..] => {
                let ([left, right], comparison) =
                    (first_parts(sides).map(|side| self.side(side)), self.variant("Comparison", comparison));
                quote!(#private::Reader::compare(#left, #comparison, #right))
            }
            [Node::Operator(Operator::Group(logic), _), inner @ ..] => {
                let parts = parts(inner).map(|part| self.condition(part));
                match logic {
                    Logic::And => quote!((#(#parts)&&*)),
                    Logic::Or => quote!((#(#parts)||*)),
                    Logic::Xor => quote!((#(#parts)^*)),
                }
            }
            [Node::Operator(Operator::Not, _), inner @ ..] => {
                let inner = self.condition(inner);
                quote!((!#inner))
            }
            _ => {
                let answer = nodes != [Node::Constant(false)];
                quote!(#answer)
            }
        }
    }

    fn side(&self, nodes: &[Node<Reference>]) -> TokenStream {
        let (number, is_a_tag) = (self.number(nodes), matches!(nodes, [Node::Tag(Read::Value, _)]));
        quote!((#number, #is_a_tag))
    }

    fn number(&self, nodes: &[Node<Reference>]) -> TokenStream {
        let Self { private, reader } = self;
        match nodes {
            [Node::Whole(whole)] => quote!(#private::Value::whole(#whole)),
            [Node::Decimal(decimal)] => {
                let decimal = Self::decimal(*decimal);
                quote!(<#private::Value as ::core::convert::From<::core::primitive::f64>>::from(#decimal))
            }
            [Node::Tag(read, tag)] => {
                let (read, tag) = (self.variant("Read", read), self.tag(tag));
                quote!(#reader.read(#read, &#tag))
            }
            [Node::Operator(Operator::Chain, _), inner @ ..] => {
                let mut parts = parts(inner);
                let mut result = self.number(parts.next().unwrap_or_default());
                while let (Some([Node::Sign(sign)]), Some(operand)) = (parts.next(), parts.next()) {
                    let (sign, operand) = (self.variant("Sign", sign), self.number(operand));
                    result = quote!(#private::Value::step(#result, #sign, #operand));
                }
                result
            }
            [Node::Operator(Operator::Call(function), _), arguments @ ..] => {
                let mut arguments = parts(arguments).map(|part| self.number(part));
                let (function, first) = (self.variant("Function", function), arguments.next());
                quote!(#private::call(#function, #first, [#(#arguments),*]))
            }
            [Node::Operator(Operator::Negate, _), inner @ ..] => {
                let inner = self.number(inner);
                quote!((-#inner))
            }
            _ => unreachable!("the parser puts only numbers where a number is needed"),
        }
    }
}
