//! Queries, formulas, operations and actions, and the scopes that they read.

mod action;
mod condition;
mod formula;
mod operand;
mod operation;
mod plan;
mod query;
mod run;
mod scope;
pub(crate) mod uses;

pub use action::TagAction;
pub use condition::{TagCondition, evaluate_conditions};
pub use formula::TagFormula;
pub use operand::Operand;
pub use operation::TagOperation;
pub use plan::{ActionPlan, Refusal};
pub use query::TagQuery;
pub use run::ActionRun;
pub use scope::{ParseScopeError, Scope, Scopes};

use gptags_core::collection::Collection;
use gptags_core::rule::{Reader, Scoped};

/// A rule as a macro wrote it out. It gives `None` if the registry changed meanwhile, and the rule's nodes must be walked.
pub(crate) type Code<R> = fn(&Collection, &[Scoped<'_>]) -> Option<R>;

/// One holder alone, for a rule to read.
#[inline(always)]
fn reader(holder: &(impl crate::Holder + ?Sized)) -> Reader<'_> {
    Reader::of(crate::baked::registry(), holder.contents(), &[])
}

/// What queries, formulas and actions have in common. Each has a field `rule`, and a constructor `from_rule`.
macro_rules! rule_as_text {
    ($name:ident, $form:ident) => {
        impl $name {
            /// Every tag that it names, in any scope, from left to right.
            #[inline]
            pub fn tags(&self) -> impl Iterator<Item = $crate::Tag> {
                self.rule.references().map(|tag| $crate::Tag(tag.id))
            }

            /// What it reads and changes, from left to right. A tag that stands only as a value is not among them.
            #[doc(hidden)]
            #[inline]
            pub fn uses(&self) -> impl Iterator<Item = $crate::holder::TagUse> + Clone {
                $crate::rules::uses::uses(&self.rule)
            }

            /// Whether it has `random()`.
            #[doc(hidden)]
            #[inline]
            pub fn is_random(&self) -> bool {
                self.rule.nodes().iter().any(|node| matches!(node, gptags_format::rule::Node::Random(_)))
            }

            /// Replaces old ids with the tags that redirects lead to, as loading does.
            #[inline]
            pub fn follow_redirects(&mut self) {
                if let Some(followed) = self.rule.follow_redirects(registry()) {
                    *self = Self::from_rule(followed);
                }
            }
        }

        /// Checks names, scopes and types against the registry as it is now, and follows redirects.
        impl std::str::FromStr for $name {
            type Err = $crate::QueryError;

            #[inline]
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                rule::parse(registry(), text, gptags_format::rule::Form::$form, rule::Origin::Person)
                    .map(Self::from_rule)
            }
        }

        /// Text that parses back to an equal rule. A tag or a scope without a name is written `id(123)`.
        impl fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&registry().read(|view| rule::to_text(view, self.rule.nodes())))
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }

        /// Equal rules have the same parts in the same order.
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.rule == other.rule
            }
        }

        // No rule holds NaN.
        impl Eq for $name {}
    };
}

use rule_as_text;
