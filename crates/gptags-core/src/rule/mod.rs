//! Runs rules: queries, formulas and actions.
//!
//! A [`Rule`] is a list of nodes whose tags have been looked up in the baked tables. Those tables never change, so the
//! lookup is done once. Whatever can change at run time, such as a mod's tags or a reloaded type, is asked of the registry
//! when the rule runs.
//!
//! A [`Reader`] has the holders of the scopes, and knows how to read one tag and make one comparison. A rule is run by
//! walking its nodes and calling those steps. For a query or a formula, a macro writes out the same calls as code, so the
//! two cannot disagree. A [`Run`] does the same for an action, and a [`Plan`] is a run on copies.

mod evaluate;
mod explain;
mod holder;
mod parsed;
mod plan;
mod reader;
mod refusal;
mod run;
mod scope_list;
mod text;

pub use evaluate::call;
pub use explain::{explain_action, explain_formula, explain_query};
pub use holder::{Contents, Effects, Statement, Target};
pub use parsed::Parsed;
pub use plan::{Plan, PlannedChange};
pub use reader::{Reader, Scoped};
pub use refusal::Refusal;
pub use run::{Access, Run};
pub use scope_list::ScopeList;
pub use text::{Origin, known, parse, parse_next, to_saved_text, to_text};

use crate::number::Value;
use crate::registry::Registry;
use gptags_format::rule::{Arithmetic, Node, Operator, Read, Reference, StatementParts};
use gptags_format::tables::Slot;
use std::sync::Arc;

/// A tag in a scope, with what the baked tables say of it.
#[derive(Clone, Copy, Debug)]
pub struct Resolved {
    /// The scope and the tag.
    pub reference: Reference,
    /// Its family and its type, if it is baked.
    pub slot: Option<Slot>,
}

impl Resolved {
    /// Looks a tag up.
    #[inline]
    pub fn new(registry: &Registry, reference: Reference) -> Self {
        Self { reference, slot: registry.baked_slot(reference.id) }
    }
}

/// The slot follows from the id.
impl PartialEq for Resolved {
    fn eq(&self, other: &Self) -> bool {
        self.reference == other.reference
    }
}

/// The nodes of a query, a formula or an action. Cloning it allocates nothing.
#[derive(Clone)]
pub enum Rule {
    /// Written by a macro.
    Constant(&'static [Node<Resolved>]),
    /// Made at run time.
    Shared(Arc<Parsed>),
}

impl Rule {
    /// The rule without nodes.
    pub const EMPTY: Self = Self::Constant(&[]);

    /// Looks up the tags of some nodes.
    pub fn new(registry: &'static Registry, nodes: &[Node<Reference>]) -> Self {
        if nodes.is_empty() { Self::EMPTY } else { Self::Shared(Arc::new(Parsed::new(registry, nodes))) }
    }

    /// Its nodes.
    #[inline]
    pub fn nodes(&self) -> &[Node<Resolved>] {
        match self {
            Self::Constant(nodes) => nodes,
            Self::Shared(parsed) => parsed.nodes(),
        }
    }

    /// Every tag in it, from left to right.
    pub fn references(&self) -> impl Iterator<Item = Reference> + Clone {
        gptags_format::rule::tags(self.nodes()).map(|tag| tag.reference)
    }

    fn applies_effects(&self) -> bool {
        self.nodes().iter().any(|node| matches!(node, Node::Tag(Read::Effect, _)))
    }

    /// The answer to a query, from one state of the registry.
    #[inline(never)]
    pub fn test(&self, reader: &Reader<'_>) -> bool {
        reader.registry().read_whole(|| reader.test(self.nodes()))
    }

    /// The value of a formula, from one state of the registry.
    #[inline(never)]
    pub fn number(&self, reader: &Reader<'_>) -> Value {
        reader.registry().read_whole(|| reader.number(self.nodes()))
    }

    /// The rule with each old id replaced by the tag that redirects lead it to; `None` if it has no old ids.
    pub fn follow_redirects(&self, registry: &'static Registry) -> Option<Self> {
        let before = unresolved(self.nodes());
        let after: Vec<_> = registry.read(|view| {
            before.iter().map(|node| node.map(|tag| Reference { id: view.follow(tag.id), ..*tag })).collect()
        });
        (after != before).then(|| Self::new(registry, &after))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Equal rules have the same parts in the same order.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.nodes() == other.nodes()
    }
}

/// The parts of an operation's text.
pub struct Assignment {
    /// The tag to change.
    pub target: Reference,
    /// How.
    pub arithmetic: Arithmetic,
    /// By what.
    pub value: Rule,
    /// The query after `if`.
    pub guard: Rule,
}

impl Assignment {
    /// Takes apart a rule that was parsed as an operation.
    pub fn of(registry: &'static Registry, operation: &Rule) -> Self {
        let nodes = unresolved(operation.nodes());
        let StatementParts { operator: Operator::Assign(arithmetic), subject: &[Node::Tag(_, target)], operand, guard } =
            StatementParts::of(&nodes)
        else {
            unreachable!("the parser makes an operation of one assignment");
        };
        let [value, guard] = [operand, guard].map(|part| Rule::new(registry, part));
        Self { target, arithmetic, value, guard }
    }
}

/// Some nodes without their slots, to print them or to build another rule from them.
pub fn unresolved(nodes: &[Node<Resolved>]) -> Vec<Node<Reference>> {
    nodes.iter().map(|node| node.map(|tag| tag.reference)).collect()
}
