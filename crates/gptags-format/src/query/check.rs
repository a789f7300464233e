//! Looks up the names in a parsed query, and checks what it asks against their types.

use super::{Arithmetic, Comparison, Mention, Node, Operand, Operation, Spelling, Term};
use crate::diagnostic::{Diagnostic, Kind};
use crate::name::quoted;
use crate::value::ValueType;

/// What a vocabulary says of a name.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    /// The id that the name means today.
    pub id: u64,
    /// Its type, or `None` to check nothing about it.
    pub value_type: Option<ValueType>,
}

/// Finds a name, or says why not and what to do.
pub type Lookup<'a> = dyn FnMut(Spelling<'_>) -> Result<Known, String> + 'a;

/// A tag in the course of checking.
struct Found<'a> {
    mention: Mention<'a>,
    known: Known,
}

impl Found<'_> {
    fn error<T>(&self, what: &str) -> Result<T, Diagnostic> {
        let message = match self.mention.spelling {
            Spelling::Name(name) => format!("{} {what}", quoted(name)),
            Spelling::Id(id) => format!("`id({id})` {what}"),
        };
        Err(Diagnostic::error(Kind::Type, message).at_span(self.mention.span.clone()))
    }
}

fn find<'a>(mention: &Mention<'a>, lookup: &mut Lookup<'_>) -> Result<Found<'a>, Diagnostic> {
    let unknown = |message: String| Diagnostic::error(Kind::UnknownTag, message).at_span(mention.span.clone());
    let mut known = lookup(mention.spelling).map_err(unknown)?;
    // A bare id is the way to write what a program built without types in mind, so it is never held to one.
    known.value_type = known.value_type.filter(|_| matches!(mention.spelling, Spelling::Name(_)));
    Ok(Found { mention: mention.clone(), known })
}

/// The query with ids for its names.
pub fn resolve(nodes: &[Node<Mention<'_>>], lookup: &mut Lookup<'_>) -> Result<Vec<Node<u64>>, Diagnostic> {
    let mut term = |term: &Term<Mention<'_>>| {
        let term = term.try_map(|mention| find(mention, lookup))?;
        if let (Err(what), Some(subject)) = (check_term(&term, |found| found.known.value_type), term.tags().next()) {
            return subject.error(&what);
        }
        term.try_map(|found| Ok(found.known.id))
    };
    nodes.iter().map(|node| node.try_map(&mut term)).collect()
}

/// The operation with ids for its names.
pub fn resolve_operation(
    operation: &Operation<Mention<'_>>,
    lookup: &mut Lookup<'_>,
) -> Result<Operation<u64>, Diagnostic> {
    let tag = find(&operation.tag, lookup)?;
    let operand = match operation.operand.try_map(|mention| find(mention, lookup))? {
        // `Player.Class = Classes.Mage` can only mean the tag itself, also while its mod is absent.
        Operand::ValueOf(other)
            if tag.known.value_type == Some(ValueType::Tag)
                && other.known.value_type != Some(ValueType::Tag)
                && matches!(other.mention.spelling, Spelling::Name(_)) =>
        {
            Operand::Tag(other)
        }
        operand => operand,
    };
    if let Err(what) =
        check_assignment(tag.known.value_type, operation.arithmetic, &operand, |other| other.known.value_type)
    {
        return tag.error(&what);
    }
    Ok(Operation {
        tag: tag.known.id,
        arithmetic: operation.arithmetic,
        operand: operand.try_map(|found| Ok(found.known.id))?,
        guard: resolve(&operation.guard, lookup)?,
    })
}

/// Checks a term against the types of its tags. The error goes on from the name of its first tag.
pub fn check_term<T>(term: &Term<T>, type_of: impl Fn(&T) -> Option<ValueType>) -> Result<(), String> {
    match term {
        Term::Is(tag, _) => match type_of(tag) {
            None | Some(ValueType::Tag) => Ok(()),
            Some(ty) => Err(format!("has the type {ty}, but `is` needs the type tag; declare that, or use `==`")),
        },
        Term::Compare(tag, comparison, operand) => match type_of(tag) {
            Some(ty @ (ValueType::Tag | ValueType::Bool))
                if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                Err(format!("has the type {ty}, which has no order; use `==` or `!=`"))
            }
            ty => check_operand(ty, operand, type_of),
        },
        _ => Ok(()),
    }
}

/// As [`check_term`], for the change that an operation makes.
pub(super) fn check_assignment<T>(
    ty: Option<ValueType>,
    arithmetic: Arithmetic,
    operand: &Operand<T>,
    type_of: impl Fn(&T) -> Option<ValueType>,
) -> Result<(), String> {
    if ty == Some(ValueType::Tag) && arithmetic != Arithmetic::Set {
        return Err("has the type tag, which has no arithmetic; set it with `=`".into());
    }
    check_operand(ty, operand, type_of)
}

fn check_operand<T>(
    ty: Option<ValueType>,
    operand: &Operand<T>,
    type_of: impl Fn(&T) -> Option<ValueType>,
) -> Result<(), String> {
    let Some(ty) = ty else { return Ok(()) };
    let other_is_tag = match operand {
        // Zero is every type's "absent".
        Operand::Unsigned(0) => return Ok(()),
        Operand::Unsigned(2..) | Operand::Signed(_) | Operand::Decimal(_) if ty == ValueType::Bool => {
            return Err("has the type bool; write `true` or `false`".into());
        }
        Operand::Tag(_) => true,
        Operand::ValueOf(other) => type_of(other).map_or(ty == ValueType::Tag, |other| other == ValueType::Tag),
        _ => false,
    };
    match (ty == ValueType::Tag, other_is_tag) {
        (true, false) => {
            Err("holds a tag, but the other side is a number; write `is Some.Tag` or `tag(Some.Tag)`".into())
        }
        (false, true) => {
            Err(format!("has the type {ty}, but the other side is a tag; use a number, or declare the type tag"))
        }
        _ => Ok(()),
    }
}
