//! The scopes that a game supplies to a rule.

use super::reader::NOTHING;
use super::{Contents, Scoped};
use std::ops::Deref;

const INLINE: usize = 4;

/// Some scopes, each once, with their holders. Up to four need no allocation.
///
/// It is not a `SmallVec`, since that cannot be converted to a shorter lifetime, as adding a scope needs.
#[derive(Clone)]
pub struct ScopeList<'a> {
    len: usize,
    inline: [Scoped<'a>; INLINE],
    /// All of them, once there are too many for `inline`.
    spilled: Vec<Scoped<'a>>,
}

impl<'a> ScopeList<'a> {
    /// Gives a scope its holder, in place of any that it had.
    #[inline(always)]
    pub fn set(&mut self, scope: u64, holder: Contents<'a>) {
        let held = self.inline.get_mut(..self.len).unwrap_or(&mut self.spilled);
        if let Some(earlier) = held.iter_mut().find(|(other, _)| *other == scope) {
            earlier.1 = holder;
            return;
        }
        match self.inline.get_mut(self.len) {
            Some(free) => *free = (scope, holder),
            None if self.spilled.is_empty() => self.spilled = [&self.inline[..], &[(scope, holder)]].concat(),
            None => self.spilled.push((scope, holder)),
        }
        self.len += 1;
    }
}

impl Default for ScopeList<'_> {
    #[inline(always)]
    fn default() -> Self {
        Self { len: 0, inline: [(0, Contents::of(&NOTHING)); INLINE], spilled: Vec::new() }
    }
}

impl<'a> Deref for ScopeList<'a> {
    type Target = [Scoped<'a>];

    #[inline(always)]
    fn deref(&self) -> &[Scoped<'a>] {
        self.inline.get(..self.len).unwrap_or(&self.spilled)
    }
}
