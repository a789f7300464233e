//! Rules to and from text, with the registry's names.

use super::parsed::is_family;
use super::{Resolved, Rule, unresolved};
use crate::error::QueryError;
use crate::registry::{Registry, View};
use gptags_format::rule::{self, Form, Known, Local, Names, Node, Operator, Read, Reference, Spell, Spelling};
use gptags_format::value::ValueType;
use gptags_format::{limits, name};

/// Where a rule's text comes from, which decides how strictly it is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A person wrote it. An unknown name is most likely misspelt, and is refused.
    Person,
    /// A person or a game wrote it. Its names are taken as a person's, and its ids as a save's.
    DataFile,
    /// A game saved it. An unknown name may belong to a mod that is absent now, and is kept as its id. A plain name is
    /// its oldest meaning.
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

/// It gives saved ids, which [`parse`] then loads.
impl Names<'static> for RegistryNames<'_> {
    fn tag(&mut self, spelling: Spelling<'_>) -> Result<Known<'static>, String> {
        let (view, history) = (self.view, self.view.history());
        let text = match spelling {
            Spelling::Id(id) if self.origin == Origin::Person => {
                return Ok(Known::id(history.saved_id(view.follow(id))));
            }
            Spelling::Id(id) => return Ok(Known::id(id)),
            Spelling::Name(text) => text,
        };
        let may_be_unknown = match self.origin {
            Origin::Person => false,
            Origin::DataFile => text.contains('#') && history.load(name::id(text)).is_some(),
            Origin::Save => true,
        };
        if may_be_unknown && view.find(text).is_none() {
            return Ok(Known::id(name::id(text)));
        }
        let id = view.parse(text).map_err(|error| error.to_string())?;
        let known = Known { value_type: Some(view.value_type(id)), ..known(view, id) };
        Ok(match self.origin {
            Origin::Save => Known { id: name::id(text), family: None, ..known },
            _ => Known { id: history.saved_id(id), ..known },
        })
    }

    fn scope(&mut self, text: &str) -> Result<(), String> {
        let is_accepted = self.origin == Origin::Save || self.view.scope_name(name::id(text)).is_some();
        if is_accepted { Ok(()) } else { Err(rule::unknown_scope(text, self.view.scopes())) }
    }

    /// An operation is saved as fields, so its text is a person's even where the names are treated as a save's.
    fn checks_types(&self) -> bool {
        self.origin != Origin::Save || self.form == Form::Operation
    }
}

/// The nodes with each tag's id replaced. `replace` also gets the id that it loads as in its place in the rule.
fn with_ids(view: View<'_>, nodes: &[Node<Reference>], replace: impl Fn(u64, u64) -> u64) -> Vec<Node<Reference>> {
    let replaced = nodes.iter().enumerate().map(|(at, node)| {
        node.map(|reference| {
            let (tag, family) = view.load_both(reference.id);
            Reference { id: replace(reference.id, if is_family(nodes, at) { family } else { tag }), ..*reference }
        })
    });
    replaced.collect()
}

/// Parses a rule, checks its names and types, and follows redirects and histories.
pub fn parse(registry: &'static Registry, text: &str, form: Form, origin: Origin) -> Result<Rule, QueryError> {
    parse_next(registry, text, form, origin, &mut Vec::new())
}

/// As [`parse`], for one text of a list of statements, which share the names that `let` gives.
pub fn parse_next(
    registry: &'static Registry,
    text: &str,
    form: Form,
    origin: Origin,
    locals: &mut Vec<Local>,
) -> Result<Rule, QueryError> {
    let is_saved = |nodes: &Vec<Node<rule::Mention<'_>>>| {
        origin == Origin::Save || rule::tags(nodes).all(|it| matches!(it.tag.spelling, Spelling::Id(_)))
    };
    let may_be_a_long_save = text.len() > limits::RULE_BYTES && origin != Origin::Person;
    let long_save = may_be_a_long_save.then(|| rule::parse_saved(text, form).ok().filter(is_saved)).flatten();
    let resolve = |nodes: Vec<_>| {
        registry.read(|view| {
            let saved = rule::resolve(&nodes, &mut RegistryNames { view, origin, form })?;
            Ok(Rule::new(registry, &with_ids(view, &saved, |_, loaded| loaded)))
        })
    };
    let nodes = long_save.map_or_else(|| rule::parse_next(text, form, locals), Ok);
    nodes.and_then(resolve).map_err(|error| QueryError::new(error, text))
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

/// Spells the saved ids of a rule: by name, if it has a view, but for the listed ones.
struct SavedNames<'a>(Option<View<'a>>, Vec<u64>);

impl Spell<'static> for SavedNames<'_> {
    fn tag(&self, id: u64) -> Known<'static> {
        let Some(view) = self.0.filter(|_| !self.1.contains(&id)) else { return Known::id(id) };
        let history = view.history();
        match history.load(id).and_then(|row| history.saved_as(row.tag)).filter(|row| row.saved == id) {
            Some(numbered) => Known { name: Some(numbered.text), ..Known::id(id) },
            None => known(view, id),
        }
    }

    fn scope(&self, id: u64) -> Option<&'static str> {
        self.0?.scope_name(id)
    }
}

/// The text that a save holds for a rule.
///
/// Each tag is `id(123)`, so that it loads whatever has become of the tag, while a name is a person's and is checked.
/// If `is_named`, a tag keeps its plain name wherever that loads as the same tag, and is `"Name#1"` elsewhere.
pub fn to_saved_text(view: View<'_>, nodes: &[Node<Resolved>], is_named: bool) -> String {
    let saved_id = |id, loaded| if is_named && loaded == id { id } else { view.history().saved_id(id) };
    let saved = with_ids(view, &unresolved(nodes), saved_id);
    // While its mod is absent, `Class = Mod.Disguise` would load as that tag, and not as its value.
    let copied = nodes.windows(3).zip(saved.iter().skip(2)).filter_map(|nodes| match nodes {
        (
            [Node::Operator(Operator::Assign(_) | Operator::With, _), _, Node::Tag(Read::Value, tag)],
            Node::Tag(_, saved),
        ) => (tag.slot.is_none() && view.value_type(tag.reference.id) == ValueType::Tag).then_some(saved.id),
        _ => None,
    });
    rule::to_text(&saved, &SavedNames(is_named.then_some(view), copied.collect()))
}
