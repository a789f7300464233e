//! Runs rules: queries, formulas and actions.
//!
//! A [`Rule`] is a list of nodes whose tags have been looked up in the baked tables. Those tables never change, so the
//! lookup is done once. Whatever can change at run time, such as a mod's tags or a reloaded type, is asked of the registry
//! when the rule runs.
//!
//! A [`Reader`] holds the collections of the scopes, and knows how to read one tag, do one step of arithmetic and make one
//! comparison. A parsed rule is run by walking its nodes and calling those steps. A macro writes out the same calls as
//! code, so the two cannot disagree. For the common cases, a parsed rule also has the shortcuts in `jumps` and `steps`.

pub mod arithmetic;
mod candidates;
mod evaluate;
mod explain;
mod jumps;
mod plan;
mod reader;
mod scope_list;
mod slices;
mod steps;
mod text;

pub use candidates::candidates;
pub use explain::{explain_action, explain_formula, explain_query, show_number};
pub use plan::{Plan, PlannedChange, Refusal};
pub use reader::{Reader, Scoped};
pub use scope_list::ScopeList;
pub use slices::{BLOCK, test_block};
pub use text::{Origin, known, parse, to_saved_text, to_text};

use crate::number::Number;
use crate::registry::Registry;
use gptags_format::rule::{Arithmetic, Node, Operator, Reference, first_parts};
use gptags_format::tables::Slot;
use jumps::Jumps;
use std::sync::Arc;
use steps::Steps;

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
    Shared(Arc<Compiled>),
}

/// A rule that was made at run time.
pub struct Compiled {
    nodes: Box<[Node<Resolved>]>,
    jumps: Jumps,
    steps: Option<Steps>,
}

impl Rule {
    /// The rule without nodes.
    pub const EMPTY: Self = Self::Constant(&[]);

    /// Looks up the tags of some nodes.
    pub fn new(registry: &Registry, nodes: &[Node<Reference>]) -> Self {
        let nodes: Box<[_]> = nodes.iter().map(|node| node.map(|&tag| Resolved::new(registry, tag))).collect();
        if nodes.is_empty() {
            Self::EMPTY
        } else {
            Self::Shared(Arc::new(Compiled { jumps: Jumps::new(&nodes), steps: Steps::new(&nodes), nodes }))
        }
    }

    /// Its nodes.
    #[inline]
    pub fn nodes(&self) -> &[Node<Resolved>] {
        match self {
            Self::Constant(nodes) => nodes,
            Self::Shared(compiled) => &compiled.nodes,
        }
    }

    /// Every tag in it, from left to right.
    pub fn references(&self) -> impl Iterator<Item = Reference> + Clone {
        gptags_format::rule::tags(self.nodes()).map(|tag| tag.reference)
    }

    /// The answer to a query, from one state of the registry.
    #[inline(always)]
    pub fn test(&self, reader: Reader<'_>) -> bool {
        let jumps = self.compiled().map(|compiled| &compiled.jumps);
        let looked_up =
            jumps.and_then(|jumps| reader.registry().read_once_with_baked_types(|| jumps.look_up(&reader))?);
        looked_up.unwrap_or_else(|| self.ask_each_question(&reader))
    }

    #[inline(never)]
    fn ask_each_question(&self, reader: &Reader<'_>) -> bool {
        reader.registry().read(|_| match self {
            Self::Constant(nodes) => reader.test(nodes),
            Self::Shared(compiled) => compiled.jumps.run(reader, &compiled.nodes),
        })
    }

    /// The value of a formula, from one state of the registry.
    #[inline(always)]
    pub fn number(&self, reader: Reader<'_>) -> Number {
        let steps = self.compiled().and_then(|compiled| compiled.steps.as_ref());
        let stepped = steps.and_then(|steps| reader.registry().read_once_with_baked_types(|| steps.number(&reader))?);
        stepped.unwrap_or_else(|| self.walk_to_number(&reader))
    }

    #[inline(never)]
    fn walk_to_number(&self, reader: &Reader<'_>) -> Number {
        reader.registry().read(|_| reader.number(self.nodes()))
    }

    #[inline(always)]
    fn compiled(&self) -> Option<&Compiled> {
        if let Self::Shared(compiled) = self { Some(compiled) } else { None }
    }

    /// The rule with each old id replaced by the tag that redirects lead it to; `None` if it has no old ids.
    pub fn follow_redirects(&self, registry: &Registry) -> Option<Self> {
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
    pub fn of(registry: &Registry, operation: &Rule) -> Self {
        let nodes = unresolved(operation.nodes());
        let [Node::Operator(Operator::Assign(arithmetic), _), Node::Tag(_, target), ref rest @ ..] = nodes[..] else {
            unreachable!("the parser makes an operation start with its assignment and its tag");
        };
        let [value, guard] = first_parts(rest).map(|part| Rule::new(registry, part));
        Self { target, arithmetic, value, guard }
    }
}

/// Some nodes without their slots, to print them or to build another rule from them.
pub fn unresolved(nodes: &[Node<Resolved>]) -> Vec<Node<Reference>> {
    nodes.iter().map(|node| node.map(|tag| tag.reference)).collect()
}
