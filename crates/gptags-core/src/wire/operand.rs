//! The `value` of a condition or an operation.
//!
//! People write a number, `true`, `false`, a tag's name, `{"tag": ..}` or `{"value_of": ..}`. An operation may also have
//! `{"formula": ..}`, and a `"scope"` beside `"formula"` or `"tag"`.

use super::text::{FormulaText, ScopeId};
use super::{Context, EXACT_IN_A_DOUBLE, Id, JSON_NUMBER, XML_TEXT, check_family, is_by_name, visit_wrapped};
use crate::rule::{Rule, unresolved};
use gptags_format::rule::{Node, OWN_SCOPE, Read, Reference};
use gptags_format::value::ValueType;
use gptags_format::variants::Variant;
use serde::de::{self, Deserializer, EnumAccess, IgnoredAny, IntoDeserializer, MapAccess, VariantAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// An operand, which is 1 unless it is given.
pub struct Value<C> {
    /// A number, or a tag of the rule's own collection.
    pub operand: Node<Reference>,
    /// For an operation that has a formula or changes another scope: that scope, and the formula to use for the operand.
    /// It is saved here because binary formats have no room for another field.
    pub scoped_formula: Option<(u64, Rule)>,
    /// What its tag is as a family.
    family: u64,
    /// Its tag was written as a name, by a person.
    is_name: bool,
    /// And that name was not inside `{"tag": ..}`.
    is_bare: bool,
    context: PhantomData<C>,
}

impl<C> Value<C> {
    /// Wraps an operand.
    pub fn new(operand: Node<Reference>) -> Self {
        Self { operand, scoped_formula: None, family: 0, is_name: false, is_bare: false, context: PhantomData }
    }

    /// Wraps the scope and the formula of an operation.
    pub fn formula(scope: u64, formula: Rule) -> Self {
        Self { scoped_formula: Some((scope, formula)), ..Self::default() }
    }

    /// Takes a tag that was read to mean its family.
    pub(super) fn use_family(&mut self) {
        if let Node::Tag(Read::Itself, tag) = &mut self.operand {
            tag.id = self.family;
        }
    }

    fn tag(read: Read, tag: Id<C>) -> Self {
        Self {
            family: tag.2,
            is_name: tag.is_written_by_hand(),
            ..Self::new(Node::Tag(read, Reference { scope: OWN_SCOPE, id: tag.0 }))
        }
    }
}

impl<C: Context> Value<C> {
    /// Refuses a bare name beside a tag that holds a number: its id would pass for one, where its value was meant.
    pub(super) fn check_beside<E: de::Error>(&self, subject: u64, needs_a_number: bool) -> Result<(), E> {
        let (Node::Tag(Read::Itself, other), true) = (self.operand, self.is_bare) else { return Ok(()) };
        C::registry().read(|view| match view.value_type(subject) {
            // A tag without a type may hold an id.
            ValueType::U64 if !needs_a_number => Ok(()),
            ValueType::Tag => Ok(()),
            ty => Err(E::custom(format_args!(
                r#"`{}` has the type {ty}, but the `value` is a tag; for that tag's value, write {{"value_of": "{}"}}"#,
                view.show(subject),
                view.show(other.id)
            ))),
        })
    }

    /// Refuses a tag that a person wrote and that `subject` cannot hold.
    pub(super) fn check_family<E: de::Error>(&self, subject: u64, may_be_an_ancestor: bool) -> Result<(), E> {
        let (Node::Tag(Read::Itself, value), true) = (self.operand, self.is_name) else { return Ok(()) };
        let is_ancestor =
            C::registry().read(|view| view.value_family(subject).is_some_and(|it| view.is_under(it, value.id)));
        if may_be_an_ancestor && is_ancestor { Ok(()) } else { check_family::<C, E>(subject, value.id) }
    }
}

impl<C> Default for Value<C> {
    fn default() -> Self {
        Self::new(Node::Whole(1))
    }
}

macro_rules! binary {
    ($($(#[$doc:meta])* $position:literal $variant:ident($content:ty),)*) => {
        /// The form in binary formats, which store the position of the variant.
        enum Binary<C> {
            $($(#[$doc])* $variant($content),)*
        }

        const VARIANTS: &[&str] = &[$(stringify!($variant)),*];

        impl<C: Context> Serialize for Binary<C> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(it) => out.serialize_newtype_variant("Operand", $position, stringify!($variant), it),)*
                }
            }
        }

        impl<C: Context> Binary<C> {
            fn read<'de, A: EnumAccess<'de>>(data: A) -> Result<Self, A::Error> {
                match data.variant_seed(Variant { names: VARIANTS, are_fields: false })? {
                    $(($position, content) => content.newtype_variant().map(Self::$variant),)*
                    _ => unreachable!("the index is that of a variant"),
                }
            }
        }
    };
}

binary! {
    0 Unsigned(u64),
    1 Signed(i64),
    2 Decimal(f64),
    3 Tag(Id<C>),
    4 ValueOf(Id<C>),
    5 Formula((ScopeId<C>, FormulaText<C>)),
    /// For an operation that gives a tag to a tag-valued tag of another scope. No formula can say that.
    6 ScopedTag((ScopeId<C>, Id<C>)),
}

/// Whether the digits and the power of ten are both exact in a double. Other decimals can come back from serde_json
/// one bit off.
fn is_read_exactly(decimal: f64) -> bool {
    decimal == 0.0 || (1e-7..1e14).contains(&decimal.abs()) && format!("{decimal:.14e}").parse() == Ok(decimal)
}

impl<C: Context> Value<C> {
    fn to_binary(&self) -> Binary<C> {
        match (&self.scoped_formula, self.operand) {
            (Some((scope, formula)), _) => match unresolved(formula.nodes())[..] {
                [Node::Tag(Read::Itself, tag)] => Binary::ScopedTag((ScopeId::new(*scope), Id::new(tag.id))),
                _ => Binary::Formula((ScopeId::new(*scope), FormulaText::new(formula.clone()))),
            },
            (_, Node::Whole(whole @ 0..)) => Binary::Unsigned(whole as u64),
            (_, Node::Whole(whole)) => Binary::Signed(whole as i64),
            (_, Node::Decimal(decimal)) => Binary::Decimal(decimal),
            (_, Node::Tag(Read::Itself, tag)) => Binary::Tag(Id::new(tag.id)),
            (_, Node::Tag(_, tag)) => Binary::ValueOf(Id::new(tag.id)),
            _ => Binary::Unsigned(1),
        }
    }

    fn from_binary(binary: Binary<C>) -> Self {
        match binary {
            Binary::Unsigned(whole) => Self::new(Node::Whole(whole.into())),
            Binary::Signed(whole) => Self::new(Node::Whole(whole.into())),
            Binary::Decimal(decimal) => Self::new(Node::Decimal(decimal)),
            Binary::Tag(id) => Self::tag(Read::Itself, id),
            Binary::ValueOf(id) => Self::tag(Read::Value, id),
            Binary::Formula((scope, formula)) => Self::formula(scope.0, formula.0),
            Binary::ScopedTag((scope, id)) => {
                let value = Self::tag(Read::Itself, id);
                Self { scoped_formula: Some((scope.0, Rule::new(C::registry(), &[value.operand]))), ..value }
            }
        }
    }
}

impl<C: Context> Serialize for Value<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // No name starts with a sign, so a number in a string has one.
        let is_fragile = |size: u64| is_by_name() && size > EXACT_IN_A_DOUBLE;
        match self.to_binary() {
            binary if !serializer.is_human_readable() => binary.serialize(serializer),
            Binary::Unsigned(whole) if is_fragile(whole) => serializer.collect_str(&format_args!("{whole:+}")),
            Binary::Unsigned(whole) => serializer.serialize_u64(whole),
            Binary::Signed(whole) if is_fragile(whole.unsigned_abs()) => {
                serializer.collect_str(&format_args!("{whole:+}"))
            }
            Binary::Signed(whole) => serializer.serialize_i64(whole),
            Binary::Decimal(decimal) if decimal.is_nan() => serializer.serialize_str("+NaN"),
            Binary::Decimal(decimal) if is_read_exactly(decimal) => serializer.serialize_f64(decimal),
            Binary::Decimal(decimal) => serializer.collect_str(&format_args!("{decimal:+?}")),
            Binary::Tag(id) => serializer.collect_map([("tag", id)]),
            Binary::ValueOf(id) => serializer.collect_map([("value_of", id)]),
            Binary::Formula((scope, formula)) => serialize_with_scope(serializer, "formula", formula, scope),
            Binary::ScopedTag((scope, id)) => serialize_with_scope(serializer, "tag", id, scope),
        }
    }
}

fn serialize_with_scope<S: Serializer, C: Context>(
    serializer: S,
    key: &str,
    value: impl Serialize,
    scope: ScopeId<C>,
) -> Result<S::Ok, S::Error> {
    let has_scope = scope.0 != OWN_SCOPE;
    let mut map = serializer.serialize_map(Some(1 + usize::from(has_scope)))?;
    map.serialize_entry(key, &value)?;
    if has_scope {
        map.serialize_entry("scope", &scope)?;
    }
    map.end()
}

impl<'de, C: Context> Deserialize<'de> for Value<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Self::default())
        } else {
            deserializer.deserialize_enum("Operand", VARIANTS, Self::default())
        }
    }
}

impl<'de, C: Context> Visitor<'de> for Value<C> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, a tag's name, or {"value_of": "Some.Tag"}"#)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Self, A::Error> {
        Binary::read(data).map(Self::from_binary)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self, E> {
        self.visit_i128(value.into())
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Self, E> {
        self.visit_i128(whole.into())
    }

    fn visit_i64<E: de::Error>(self, whole: i64) -> Result<Self, E> {
        self.visit_i128(whole.into())
    }

    fn visit_i128<E: de::Error>(self, whole: i128) -> Result<Self, E> {
        if (i64::MIN.into()..=u64::MAX.into()).contains(&whole) {
            Ok(Self::new(Node::Whole(whole)))
        } else {
            Err(E::custom(format_args!("{whole} does not fit in 64 bits; write it as a decimal")))
        }
    }

    fn visit_f64<E: de::Error>(self, decimal: f64) -> Result<Self, E> {
        Ok(Self::new(Node::Decimal(decimal)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        let is_known = C::registry().read(|view| view.find(text).is_some());
        let is_numeric = !is_known && !text.starts_with(|first: char| first.is_ascii_alphabetic());
        match (text.parse(), text.parse()) {
            (Ok(whole), _) if is_numeric => self.visit_i128(whole),
            (_, Ok(decimal)) if is_numeric => self.visit_f64(decimal),
            _ => Id::<C>::deserialize(text.into_deserializer())
                .map(|id| Self { is_bare: true, ..Self::tag(Read::Itself, id) }),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        // A string, because RON gives the key of a map only so, and the field of a struct so too.
        let binary = match map.next_key::<String>()?.as_deref() {
            Some("value_of" | "ValueOf") => Binary::ValueOf(map.next_value()?),
            Some(key @ ("tag" | "formula" | "scope")) => return scoped_fields(key.to_owned(), map),
            // The binary form comes here too: for `flatten` and most enums, serde replays it as if people could read it.
            Some("Unsigned") => Binary::Unsigned(map.next_value()?),
            Some("Signed") => Binary::Signed(map.next_value()?),
            Some("Decimal") => Binary::Decimal(map.next_value()?),
            Some("Tag") => Binary::Tag(map.next_value()?),
            Some("Formula") => Binary::Formula(map.next_value()?),
            Some("ScopedTag") => Binary::ScopedTag(map.next_value()?),
            key @ Some(JSON_NUMBER | XML_TEXT) => return visit_wrapped(self, key, map),
            Some(other) => return Err(de::Error::unknown_field(other, &["tag", "value_of", "formula"])),
            None => return Err(de::Error::invalid_length(0, &self)),
        };
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(de::Error::invalid_length(2, &self)),
            None => Ok(Self::from_binary(binary)),
        }
    }
}

/// Reads `formula` or `tag`, and perhaps `scope`, in either order. The first key has been read already.
fn scoped_fields<'de, C: Context, A: MapAccess<'de>>(first_key: String, mut map: A) -> Result<Value<C>, A::Error> {
    let (mut scope, mut formula, mut tag, mut next_key) = (ScopeId::new(OWN_SCOPE), None, None, Some(first_key));
    while let Some(key) = next_key {
        match key.as_str() {
            "formula" | "tag" if formula.is_some() || tag.is_some() => {
                return Err(de::Error::custom("a `value` has one `formula` or one `tag`; remove the other"));
            }
            "formula" => formula = Some(map.next_value()?),
            "tag" => tag = Some(map.next_value()?),
            "scope" => scope = map.next_value()?,
            other => return Err(de::Error::unknown_field(other, &["formula", "tag", "scope"])),
        }
        next_key = map.next_key()?;
    }
    Ok(Value::from_binary(match (formula, tag) {
        (Some(formula), _) => Binary::Formula((scope, formula)),
        (_, Some(tag)) if scope.0 == OWN_SCOPE => Binary::Tag(tag),
        (_, Some(tag)) => Binary::ScopedTag((scope, tag)),
        (None, None) => return Err(de::Error::missing_field("formula")),
    }))
}
