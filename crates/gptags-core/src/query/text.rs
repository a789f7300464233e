//! Queries and operations to and from text, with the registry's names.

use crate::error::QueryError;
use crate::registry::View;
use gptags_format::name;
use gptags_format::query::{self, Known, Node, Operation, Spelling};
use std::convert::Infallible;

/// What to make of a name that is not registered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// Refuse it: it is probably misspelt.
    Checked,
    /// Hash it: it comes from a save, and its mod may be absent.
    Hashed,
}

fn lookup(view: View<'_>, names: Names) -> impl FnMut(Spelling<'_>) -> Result<Known, String> {
    move |spelling| match (spelling, names) {
        (Spelling::Id(id), _) => Ok(Known { id: view.follow(id), value_type: None }),
        (Spelling::Name(text), Names::Hashed) if view.find(text).is_none() => {
            Ok(Known { id: name::id(text), value_type: None })
        }
        (Spelling::Name(text), _) => {
            let id = view.parse(text).map_err(|error| error.to_string())?;
            Ok(Known { id, value_type: Some(view.value_type(id)) })
        }
    }
}

/// Parses a query, and checks its names and types. One from a save is held to no types, since a mod may change its own.
pub fn parse(view: View<'_>, text: &str, names: Names) -> Result<Vec<Node<u64>>, QueryError> {
    let mut typed = lookup(view, names);
    let mut find = |spelling: Spelling<'_>| {
        typed(spelling).map(|known| Known { value_type: known.value_type.filter(|_| names == Names::Checked), ..known })
    };
    let resolved = query::parse(text).and_then(|nodes| query::resolve(&nodes, &mut find));
    resolved.map_err(|error| QueryError::new(error, text))
}

/// Parses an operation, and checks its names and types.
pub fn parse_operation(view: View<'_>, text: &str, names: Names) -> Result<Operation<u64>, QueryError> {
    let resolved = query::parse_operation(text).and_then(|it| query::resolve_operation(&it, &mut lookup(view, names)));
    resolved.map_err(|error| QueryError::new(error, text))
}

/// The text of a query, or of a part of one.
pub fn show(view: View<'_>, nodes: &[Node<u64>]) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = query::write_query(&mut text, nodes, &|id| Some((view.name(id)?, view.value_type(id))));
    text
}

/// The text of an operation.
pub fn show_operation(view: View<'_>, operation: &Operation<u64>) -> String {
    let mut text = String::new();
    let _ = query::write_operation(&mut text, operation, &|id| Some((view.name(id)?, view.value_type(id))));
    text
}

/// The query with each tag as it is named today.
pub fn follow(view: View<'_>, nodes: &[Node<u64>]) -> Vec<Node<u64>> {
    let followed = nodes.iter().map(|node| node.try_map(|term| term.try_map(|&id| Ok(view.follow(id)))));
    let Ok(followed) = followed.collect::<Result<_, Infallible>>();
    followed
}
