//! Names for the collections that a rule reads besides its own.

use crate::baked::registry;
use crate::{Holder, TagCollection};
use gptags_core::rule::{Contents, Reader, ScopeList};
use gptags_format::{name, rule};
use std::fmt;
use std::str::FromStr;

/// The name of a collection in a rule: `target` in `target:Stat.Health`.
///
/// A tag file declares scopes, as in `"scopes": ["target"]`. Get one from [`scope!`](crate::scope), or with `parse`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(pub(crate) u64);

impl Scope {
    /// The collection that a bare tag reads. It is the default, and has no name.
    pub const OWN: Self = Self(rule::OWN_SCOPE);
    /// `source`, which needs no declaration: whoever caused an effect.
    pub const SOURCE: Self = Self::from_name(name::SOURCE_SCOPE);

    /// Hashes a name. It does not check that the scope is declared.
    #[inline]
    pub const fn from_name(name: &str) -> Self {
        Self(name::const_id(name))
    }

    /// Its name, if it is declared.
    #[inline]
    pub fn name(self) -> Option<&'static str> {
        registry().read(|view| view.scope_name(self.0))
    }

    /// Every scope that is declared now.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        registry().read(|view| view.scopes()).into_iter().map(Self::from_name)
    }
}

/// The name; `(own)` for [`Scope::OWN`], and `id(123)` for a scope that is not declared.
impl fmt::Display for Scope {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None if *self == Self::OWN => f.pad("(own)"),
            None => write!(f, "id({})", self.0),
        }
    }
}

impl fmt::Debug for Scope {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scope({self})")
    }
}

/// Why a text does not name a declared scope. It suggests the nearest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseScopeError(String);

impl fmt::Display for ParseScopeError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseScopeError {}

impl FromStr for Scope {
    type Err = ParseScopeError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseScopeError> {
        let scope = Self::from_name(text);
        registry().read(|view| match view.scope_name(scope.0) {
            Some(_) => Ok(scope),
            None => Err(ParseScopeError(rule::unknown_scope(text, view.scopes()))),
        })
    }
}

/// The holders that a rule reads: its own, and one for each scope.
///
/// To a query or a formula, a scope that is not supplied is empty. Two scopes may be the same holder. With up to four
/// scopes it allocates nothing.
///
/// ```
/// use gptags::{Scopes, collection, query, scope};
///
/// let (hero, rat) = (collection! { "Stat.Level": 5 }, collection! { "Stat.Level": 1 });
/// let scopes = Scopes::new(&hero).with(scope!("target"), &rat);
/// assert!(query!("Stat.Level > target:Stat.Level").matches_in(&scopes));
/// ```
#[derive(Clone)]
pub struct Scopes<'a> {
    pub(crate) own: Contents<'a>,
    pub(crate) others: ScopeList<'a>,
}

impl<'a> Scopes<'a> {
    /// Only the holder that bare tags read.
    #[inline]
    pub fn new(own: &'a (impl Holder + ?Sized)) -> Self {
        Self { own: own.contents(), others: ScopeList::default() }
    }

    /// Supplies a scope, or replaces its holder.
    #[must_use]
    #[inline(always)]
    pub fn with<'b>(self, scope: Scope, holder: &'b (impl Holder + ?Sized)) -> Scopes<'b>
    where
        'a: 'b,
    {
        let mut scopes: Scopes<'b> = self;
        if scope == Scope::OWN {
            scopes.own = holder.contents();
        } else {
            scopes.others.set(scope.0, holder.contents());
        }
        scopes
    }

    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::of(registry(), self.own, &self.others)
    }
}

impl<'a> From<&'a TagCollection> for Scopes<'a> {
    #[inline]
    fn from(own: &'a TagCollection) -> Self {
        Self::new(own)
    }
}

/// The names of the supplied scopes.
impl fmt::Debug for Scopes<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.others.iter().map(|(scope, _)| Scope(*scope))).finish()
    }
}
