//! A question about a collection, written as text.

use crate::baked::registry;
use crate::{QueryError, Tag, TagCollection, TagCondition};
use gptags_core::condition;
use gptags_core::query::{self, BLOCK, Names};
use gptags_format::query::Node;
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// A yes-or-no question about a collection, from [`query!`](crate::query) or from `parse`.
///
/// | Text | True when |
/// |---|---|
/// | `Effects.Debuff` | it holds that tag or a descendant |
/// | `exact(Effects.Debuff)` | it holds that tag itself |
/// | `Stat.Level >= 10`, `Stat.Health < Stat.MaxHealth` | the values compare so, by `==` `!=` `<` `<=` `>` `>=` |
/// | `Player.Class is Classes.Melee` | the value is that tag or a descendant |
/// | `not`, `and`, `or`, `xor`, `( )`, `true`, `false` | they bind in that order |
///
/// The empty query, which is the default, is true.
///
/// ```
/// use gptags::{TagCollection, TagQuery, tag};
///
/// let query: TagQuery = "Effects.Buff and not Effects.Debuff".parse()?;
/// assert!(query.matches(&TagCollection::from([tag!("Effects.Buff.Speed")])));
/// # Ok::<(), gptags::QueryError>(())
/// ```
#[derive(Clone, Default)]
pub struct TagQuery {
    pub(crate) nodes: Cow<'static, [Node<u64>]>,
    /// The same question as code, from `query!`.
    pub(crate) compiled: Option<fn(&TagCollection) -> bool>,
}

impl TagQuery {
    #[inline]
    pub(crate) fn from_nodes(nodes: Vec<Node<u64>>) -> Self {
        Self { nodes: nodes.into(), compiled: None }
    }

    /// The query that answers as [`evaluate_conditions`](crate::evaluate_conditions) does.
    #[inline]
    pub fn from_conditions(conditions: &[TagCondition]) -> Self {
        Self::from_nodes(condition::to_query(&conditions.iter().map(TagCondition::test).collect::<Vec<_>>()))
    }

    /// Whether it is the empty query, which matches everything.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The answer for one collection.
    #[inline(always)]
    pub fn matches(&self, collection: &TagCollection) -> bool {
        if let Some(compiled) = self.compiled {
            let generation = registry().generation();
            let answer = compiled(collection);
            if registry().generation() == generation {
                return answer;
            }
        }
        query::matches(registry(), collection.store(), &self.nodes)
    }

    /// The positions in a slice of the collections that match, ascending.
    ///
    /// It looks its tags up once for many collections, so it is faster than [`matches`](Self::matches) on each.
    ///
    /// ```
    /// # use gptags::{TagCollection, query, tag};
    /// let party = [TagCollection::new(), TagCollection::from([tag!("Effects.Debuff.Slow")])];
    /// assert_eq!(query!("Effects.Debuff").positions(&party).collect::<Vec<_>>(), [1]);
    /// ```
    pub fn positions<'a, T: AsRef<TagCollection>>(&'a self, items: &'a [T]) -> impl Iterator<Item = usize> + 'a {
        self.masks(items).enumerate().flat_map(|(nth, mut mask)| {
            std::iter::from_fn(move || {
                let bit = (mask != 0).then(|| mask.trailing_zeros())?;
                mask &= mask - 1;
                Some(nth * BLOCK + bit as usize)
            })
        })
    }

    /// The items of a slice that match, as quickly as [`positions`](Self::positions).
    pub fn filter<'a, T: AsRef<TagCollection>>(&'a self, items: &'a [T]) -> impl Iterator<Item = &'a T> {
        self.positions(items).map(|at| &items[at])
    }

    /// How many items of a slice match.
    pub fn count<T: AsRef<TagCollection>>(&self, items: &[T]) -> usize {
        self.masks(items).map(|mask| mask.count_ones() as usize).sum()
    }

    fn masks<T: AsRef<TagCollection>>(&self, items: &[T]) -> impl Iterator<Item = u64> {
        items.chunks(BLOCK).map(|block| {
            registry().read(|view| query::evaluate_block(view, block, |item| item.as_ref().store(), &self.nodes))
        })
    }

    /// Tells a designer which parts pass and which fail, and what the values are.
    ///
    /// ```text
    /// FAIL  Stat.Level >= 10 and not Effects.Debuff
    ///   pass  Stat.Level >= 10  (Stat.Level = 12)
    ///   FAIL  not Effects.Debuff  (Effects.Debuff.Poison = 3)
    /// ```
    #[inline]
    pub fn explain(&self, collection: &TagCollection) -> impl fmt::Display + use<> {
        registry().read(|view| query::explain(view, collection.store(), &self.nodes))
    }

    /// Every tag that it names, from left to right.
    #[inline]
    pub fn tags(&self) -> impl Iterator<Item = Tag> {
        gptags_format::query::tags(&self.nodes).map(|&id| Tag(id))
    }

    /// For an index from families to collections: families such that whatever matches contains at least one.
    ///
    /// It is `None` if an empty collection matches. Where there is a choice, it takes those whose `size`s sum to the
    /// least. `size` must not change the registry.
    pub fn candidate_families(&self, size: impl Fn(Tag) -> usize) -> Option<Vec<Tag>> {
        let mut ids = registry().read(|view| query::candidates(view, &self.nodes, true, &|id| size(Tag(id))))?;
        ids.sort_unstable();
        ids.dedup();
        Some(ids.into_iter().map(Tag).collect())
    }

    /// Replaces old ids with the tags that redirects lead to, as loading does.
    #[inline]
    pub fn follow_redirects(&mut self) {
        let followed = registry().read(|view| query::follow(view, &self.nodes));
        if *followed != *self.nodes {
            *self = Self::from_nodes(followed);
        }
    }
}

/// Checks names and types against the registry as it is now, and follows redirects.
impl FromStr for TagQuery {
    type Err = QueryError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, QueryError> {
        registry().read(|view| query::parse(view, text, Names::Checked)).map(Self::from_nodes)
    }
}

impl From<TagCondition> for TagQuery {
    #[inline]
    fn from(condition: TagCondition) -> Self {
        Self::from_conditions(&[condition])
    }
}

impl FromIterator<TagCondition> for TagQuery {
    fn from_iter<I: IntoIterator<Item = TagCondition>>(conditions: I) -> Self {
        Self::from_conditions(&Vec::from_iter(conditions))
    }
}

/// Text that parses back to an equal query. A tag without a name is written `id(123)`.
impl fmt::Display for TagQuery {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&registry().read(|view| query::show(view, &self.nodes)))
    }
}

impl fmt::Debug for TagQuery {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TagQuery({self})")
    }
}

/// Equal queries have the same parts in the same order.
impl PartialEq for TagQuery {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
    }
}

// No query holds NaN.
impl Eq for TagQuery {}
