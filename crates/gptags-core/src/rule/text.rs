//! Rules to and from text, with the registry's names.

use super::{Resolved, Rule, unresolved};
use crate::error::QueryError;
use crate::registry::{Registry, View};
use gptags_format::name;
use gptags_format::rule::{self, Form, Known, Names, Node, Spell, Spelling};

/// Where a rule's text comes from, which decides how strictly it is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A person wrote it. An unknown name is most likely misspelt, and is refused.
    Person,
    /// A game saved it. An unknown name may belong to a mod that is absent now, and is kept as its id.
    Save,
}

/// What the registry knows of a tag. Of one without a name, that is only its id.
pub fn known(view: View<'_>, id: u64) -> Known<'static> {
    match view.name(id) {
        None => Known::id(id),
        name => {
            let family = view.value_family(id).and_then(|family| view.name(family));
            Known { id, name, value_type: Some(view.value_type(id)), family }
        }
    }
}

struct RegistryNames<'a> {
    view: View<'a>,
    origin: Origin,
    form: Form,
}

impl Names<'static> for RegistryNames<'_> {
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'static>, String> {
        let view = self.view;
        let id = match spelling {
            Spelling::Id(id) => return Ok(Known::id(view.follow(id))),
            Spelling::Name(text) if self.origin == Origin::Save && view.find(text).is_none() => {
                return Ok(Known::id(name::id(text)));
            }
            Spelling::Name(text) => view.parse(text).map_err(|error| error.to_string())?,
        };
        let known = Known { value_type: Some(view.value_type(id)), ..known(view, id) };
        Ok(Known { family: known.family.filter(|_| self.origin == Origin::Person), ..known })
    }

    fn scope(&mut self, text: &str) -> Result<(), String> {
        let is_accepted = self.origin == Origin::Save || self.view.scope_name(name::id(text)).is_some();
        if is_accepted { Ok(()) } else { Err(rule::unknown_scope(text, self.view.scopes())) }
    }

    /// An operation is saved as fields, so its text is a person's even where the names are treated as a save's.
    fn checks_types(&self) -> bool {
        self.origin == Origin::Person || self.form == Form::Operation
    }
}

/// Parses a rule, checks its names and types, and follows redirects.
pub fn parse(registry: &Registry, text: &str, form: Form, origin: Origin) -> Result<Rule, QueryError> {
    let resolve =
        |nodes: Vec<_>| registry.read(|view| rule::resolve(&nodes, &mut RegistryNames { view, origin, form }));
    let nodes = rule::parse(text, form).and_then(resolve).map_err(|error| QueryError::new(error, text))?;
    Ok(Rule::new(registry, &nodes))
}

impl Spell<'static> for View<'_> {
    fn tag(&self, id: u64) -> Known<'static> {
        known(*self, id)
    }

    fn scope(&self, id: u64) -> Option<&'static str> {
        self.scope_name(id)
    }
}

/// The text of a rule, or of a whole part of one.
pub fn to_text(view: View<'_>, nodes: &[Node<Resolved>]) -> String {
    rule::to_text(&unresolved(nodes), &view)
}
