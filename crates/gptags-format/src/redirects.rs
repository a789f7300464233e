//! What redirects mean: which old names lead to a live tag.
//!
//! One step replaces the longest redirected prefix of a name. A save holds only ids, which have no prefixes, so every
//! old name is found ahead of time by walking those steps backwards from each live tag.

use crate::{limits, name};
use std::collections::{BTreeMap, HashMap};

/// More old names exist than the limit allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMany;

/// A set of redirects, indexed in both directions.
#[derive(Clone, Debug, Default)]
pub struct Redirects {
    forward: BTreeMap<String, String>,
    backward: HashMap<String, Vec<Step>>,
}

#[derive(Clone, Debug)]
struct Step {
    old: String,
    /// The target is an ancestor of the old name.
    upward: bool,
    /// Another redirect starts under this one's old name, and wins for the names under it.
    shadowed: bool,
}

/// Where the walks from some names have ended, so that the steps of one long chain are walked only once.
pub type KnownEnds = HashMap<String, DeadEnd>;

/// Where following redirects from a name ends, when it is not at a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeadEnd {
    /// It comes back to where it was, or grows for ever.
    Loop,
    /// It stops at this name.
    At(String),
}

impl Redirects {
    /// Indexes redirects from old name to new name.
    pub fn new(forward: BTreeMap<String, String>) -> Self {
        let mut backward = HashMap::<String, Vec<Step>>::new();
        let mut pairs = forward.iter().peekable();
        while let Some((old, new)) = pairs.next() {
            let shadowed = pairs.peek().is_some_and(|(next, _)| name::is_under(next, old));
            let step = Step { old: old.clone(), upward: name::is_under(old, new), shadowed };
            backward.entry(new.clone()).or_default().push(step);
        }
        Self { forward, backward }
    }

    /// Old name to new name, as written.
    pub fn as_map(&self) -> &BTreeMap<String, String> {
        &self.forward
    }

    /// The longest prefix of a name that is redirected, and its target.
    pub fn covering(&self, name: &str) -> Option<(&str, &str)> {
        if self.forward.is_empty() {
            return None;
        }
        let (old, new) = name::lineage(name).find_map(|prefix| self.forward.get_key_value(prefix))?;
        Some((old, new))
    }

    /// Follows redirects from a name until none applies. `None` if they loop.
    pub fn follow(&self, name: &str) -> Option<String> {
        let mut name = name.to_owned();
        for _ in 0..=self.forward.len() + limits::SEGMENTS {
            let Some((old, new)) = self.covering(&name) else { return Some(name) };
            name = [new, &name[old.len()..]].concat();
            if name.len() > limits::NAME_BYTES {
                return None;
            }
        }
        None
    }

    /// Why a redirected name reaches no tag.
    pub fn dead_end_among(&self, old: &str, known: &mut KnownEnds) -> DeadEnd {
        // A few redirects can be made to pass through exponentially many names, so all walks share one bound.
        let most = 4 * self.forward.len() + 10_000;
        let mut walked = Vec::new();
        let mut name = old.to_owned();
        let end = loop {
            if let Some(end) = known.get(&name) {
                break end.clone();
            }
            let Some((old, new)) = self.covering(&name).filter(|_| known.len() < most) else { break DeadEnd::At(name) };
            let next = [new, &name[old.len()..]].concat();
            // If the walk comes back to this name, it is a loop. Otherwise the real end replaces this below.
            known.insert(name.clone(), DeadEnd::Loop);
            walked.push(std::mem::replace(&mut name, next));
            if name::validate(&name).is_err() {
                break DeadEnd::Loop;
            }
        };
        for name in walked {
            known.insert(name, end.clone());
        }
        end
    }

    /// Calls `found` with every old name of a live tag, taking one from `budget` for each.
    pub fn old_names(&self, live: &str, budget: &mut usize, found: impl FnMut(&str)) -> Result<(), TooMany> {
        if self.forward.is_empty() || self.covering(live).is_some() {
            return Ok(());
        }
        self.names_leading_to(live, budget, found)
    }

    /// As [`Redirects::old_names`], for a name that may be redirected itself.
    ///
    /// A name has only one step forward, so the walk back never meets a name twice unless the redirects loop.
    pub fn names_leading_to(&self, name: &str, budget: &mut usize, mut found: impl FnMut(&str)) -> Result<(), TooMany> {
        // Walking back through `A.B -> A` and `A.C -> A` again and again would give A.B.C, A.C.B, A.B.B.C and so on without
        // end. So a segment that one such step added may not pass through another. `tail` is how many bytes at the end
        // of the name may still pass.
        let mut work = vec![(name.to_owned(), usize::MAX)];
        while let Some((new, tail)) = work.pop() {
            for prefix in name::lineage(&new) {
                let Some(steps) = self.backward.get(prefix) else { continue };
                let suffix = &new[prefix.len()..];
                for step in steps {
                    let tail = match (step.upward, suffix.len() <= tail) {
                        (true, true) => suffix.len(),
                        (true, false) => continue,
                        (false, true) => usize::MAX,
                        (false, false) => tail,
                    };
                    let old = [&step.old, suffix].concat();
                    let taken = step.shadowed && self.covering(&old).is_some_and(|(by, _)| by != step.old);
                    let long = old.len() > 2 * limits::SEGMENTS && name::validate(&old).is_err();
                    if !taken && !long {
                        *budget = budget.checked_sub(1).ok_or(TooMany)?;
                        found(&old);
                        work.push((old, tail));
                    }
                }
            }
        }
        Ok(())
    }
}
