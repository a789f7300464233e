//! The renames of two branches together, so that what one branch says of a tag follows the other's rename of it.

use super::entries::Entries;
use crate::edit::open_file::TAGS;
use gptags_format::name;
use gptags_format::redirects::Redirects;
use gptags_format::vocabulary::Vocabulary;
use std::collections::BTreeMap;

/// What both branches did to the names of tags.
#[derive(Default)]
pub(super) struct Renames {
    /// Leads each name of the base or of a branch to the name that the tag has after the merge.
    redirects: Redirects,
    /// The redirects that only the merge needs. One branch renamed a tag and the other its parent, which gave the tag
    /// a name that is now old too.
    pub added: BTreeMap<String, String>,
    /// Why renames contradict each other, each with the families that it is about. Those keep each branch's names.
    pub conflicts: Vec<(String, Vec<String>)>,
}

struct Branch<'a> {
    entries: &'a Entries,
    tree: Vocabulary,
    renames: Redirects,
}

impl<'a> Branch<'a> {
    fn new(entries: &'a Entries, base: &Entries, base_tree: &Vocabulary) -> Self {
        let (tree, before, now) = (entries.tree(), base.redirects(), entries.redirects());
        let mut renames = now.clone();
        renames.retain(|old, _| !before.contains_key(old));
        // A rename that was taken back shows only as a redirect that is gone.
        for (old, new) in before.into_iter().filter(|(old, _)| !now.contains_key(old)) {
            if tree.find(&old).is_some() && tree.find(&new).is_none() && base_tree.find(&new).is_some() {
                renames.entry(new).or_insert(old);
            }
        }
        Self { entries, tree, renames: Redirects::new(renames) }
    }

    fn new_name(&self, name: &str) -> String {
        self.renames.follow(name).unwrap_or_else(|| name.to_owned())
    }
}

impl Renames {
    pub fn new(base: &Entries, ours: &Entries, theirs: &Entries) -> Self {
        let base_tree = base.tree();
        let [ours, theirs] = [ours, theirs].map(|entries| Branch::new(entries, base, &base_tree));
        let mut renames = Self::default();
        renames.compare(&ours, &theirs, &base_tree);
        renames.compare(&theirs, &ours, &base_tree);

        let mut all = renames.added.clone();
        all.extend(ours.renames.as_map().clone().into_iter().chain(theirs.renames.as_map().clone()));
        all.retain(|old, new| !renames.is_contested(old) && !renames.is_contested(new));
        let together = Redirects::new(all.clone());
        for (old, new) in all.iter().filter(|(old, _)| together.follow(old).is_none()) {
            let why = format!("the renames of both sides lead `{old}` in a circle");
            renames.conflicts.push((why, vec![old.clone(), new.clone()]));
        }
        all.retain(|old, _| !renames.is_contested(old));
        renames.added.retain(|old, _| all.contains_key(old));
        Self { redirects: Redirects::new(all), ..renames }
    }

    /// Finds what the renames of one branch mean for the other.
    fn compare(&mut self, one: &Branch<'_>, other: &Branch<'_>, base: &Vocabulary) {
        for old in one.renames.as_map().keys() {
            let (new, there) = (one.new_name(old), other.new_name(old));
            let joined = other.new_name(&new);
            if there == *old || there == new {
                continue;
            }
            if other.renames.as_map().contains_key(old) || base.find(&there).is_some() {
                let [first, second] = if new < there { [&new, &there] } else { [&there, &new] };
                let why = format!("`{old}` is renamed to `{first}` on one side and to `{second}` on the other");
                self.conflicts.push((why, vec![old.clone(), new, there]));
            } else if there != joined {
                self.added.insert(there, joined);
            }
        }
        for old in other.tree.names() {
            let new = one.new_name(old);
            if new == old || other.tree.find(&new).is_none() {
                continue;
            }
            let is_own =
                other.entries.get(TAGS, &new).is_some() || other.renames.as_map().values().any(|it| *it == new);
            let why = if base.find(&new).is_none() && is_own {
                format!("one side renames `{old}` to `{new}`, which the other gives to another tag")
            } else if other.entries.value_type(old) != other.entries.value_type(&new) {
                format!("one side merges `{old}` into `{new}`, and the other gives the two different types")
            } else {
                continue;
            };
            let sources = [one, other].into_iter().flat_map(|branch| {
                branch.renames.as_map().keys().filter(|from| name::is_within(&new, &branch.new_name(from)))
            });
            let names = sources.flat_map(|from| [from.clone(), one.new_name(from), other.new_name(from)]);
            self.conflicts.push((why, [old.to_owned(), new.clone()].into_iter().chain(names).collect()));
        }
    }

    /// Whether a name is in a family on whose name the branches disagree.
    pub fn is_contested(&self, name: &str) -> bool {
        self.conflicts.iter().flat_map(|(_, families)| families).any(|family| name::is_within(name, family))
    }

    pub fn new_name(&self, name: &str) -> String {
        self.redirects.follow(name).filter(|_| !self.is_contested(name)).unwrap_or_else(|| name.to_owned())
    }
}
