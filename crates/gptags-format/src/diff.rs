//! How two vocabularies differ, tag by tag and in words.

use crate::history::Outcome;
use crate::name;
use crate::redirects::Redirects;
use crate::value::{FAMILY_PREFIX, ValueType};
use crate::vocabulary::Vocabulary;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

/// One difference between an old vocabulary and a new one. A tag that has no name is given by its id, in decimal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// Only the new vocabulary has this tag.
    #[non_exhaustive]
    Added {
        /// Its name.
        tag: String,
    },
    /// Only the old vocabulary has this tag, and no redirect leads it anywhere.
    #[non_exhaustive]
    Removed {
        /// Its name.
        tag: String,
    },
    /// A redirect of either vocabulary joins two names, and the tag has kept its parent.
    #[non_exhaustive]
    Renamed {
        /// Its name in the old vocabulary.
        from: String,
        /// Its name in the new one.
        to: String,
        /// Whether only the name of an ancestor changed.
        with_parent: bool,
    },
    /// A tag has another parent. The two names are the same if it is known only by its id.
    #[non_exhaustive]
    Moved {
        /// Its name in the old vocabulary.
        from: String,
        /// Its name in the new one.
        to: String,
    },
    /// A tag's value has another type, or must be in another family.
    #[non_exhaustive]
    Retyped {
        /// Its name in the new vocabulary.
        tag: String,
        /// The old type.
        from: ValueType,
        /// The new type.
        to: ValueType,
        /// The family that the old type names, as in `tag:Classes`.
        from_family: Option<String>,
        /// The family that the new type names.
        to_family: Option<String>,
    },
    /// A tag has become a parent, and its saved values go to a child.
    #[non_exhaustive]
    Split {
        /// Its name in the old vocabulary.
        tag: String,
        /// The child's name in the new one.
        into: String,
    },
    /// An old name is free to be a tag again, and its history has taken over from its redirect.
    #[non_exhaustive]
    Reused {
        /// The name.
        name: String,
        /// Where its redirect led.
        was: String,
    },
    /// The new vocabulary's history drops a tag's saved values instead of converting them.
    #[non_exhaustive]
    ValueDropped {
        /// Its name in the old vocabulary.
        tag: String,
    },
    /// A name's history differs, and no other difference accounts for that.
    #[non_exhaustive]
    History {
        /// The name.
        name: String,
        /// How many earlier meanings it has in the old vocabulary.
        from: usize,
        /// How many it has in the new one.
        to: usize,
    },
    /// A redirect came, went or leads elsewhere, and no renamed or moved tag accounts for it.
    #[non_exhaustive]
    Redirected {
        /// The name that is redirected.
        name: String,
        /// Where it leads in the old vocabulary.
        from: Option<String>,
        /// Where it leads in the new one.
        to: Option<String>,
    },
    /// Only the new vocabulary declares this scope.
    #[non_exhaustive]
    ScopeAdded {
        /// Its name.
        scope: String,
    },
    /// Only the old vocabulary declares this scope.
    #[non_exhaustive]
    ScopeRemoved {
        /// Its name.
        scope: String,
    },
    /// An entry of a tag's metadata came, went or changed. This alone makes no difference to `==` or the fingerprint.
    #[non_exhaustive]
    Metadata {
        /// The tag's name in the new vocabulary.
        tag: String,
        /// The entry's key.
        key: String,
        /// Its old value.
        from: Option<String>,
        /// Its new value.
        to: Option<String>,
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added { tag } => write!(f, "added `{tag}`"),
            Self::Removed { tag } => write!(f, "removed `{tag}`"),
            Self::Renamed { from, to, .. } => write!(f, "renamed `{from}` to `{to}`"),
            Self::Moved { from, to } if from == to => write!(f, "moved `{from}` to another parent"),
            Self::Moved { from, to } => write!(f, "moved `{from}` to `{to}`"),
            Self::Retyped { tag, from, to, from_family, to_family } => {
                let written = |ty: &ValueType, family: &Option<String>| match family {
                    Some(family) => format!("{FAMILY_PREFIX}{family}"),
                    None => ty.to_string(),
                };
                write!(f, "retyped `{tag}` from {} to {}", written(from, from_family), written(to, to_family))
            }
            Self::Split { tag, into } => write!(f, "split `{tag}`, whose saved values go to `{into}`"),
            Self::Reused { name, was } => write!(f, "reused `{name}`, which was an old name of `{was}`"),
            Self::ValueDropped { tag } => write!(f, "dropped the saved values of `{tag}`"),
            Self::History { name, from, to } if from == to => write!(f, "changed the history of `{name}`"),
            Self::History { name, from, to } => {
                write!(f, "changed the number of earlier meanings of `{name}` from {from} to {to}")
            }
            Self::Redirected { name, from: Some(from), to: Some(to) } => {
                write!(f, "redirected `{name}` to `{to}` instead of `{from}`")
            }
            Self::Redirected { name, to: Some(to), .. } => write!(f, "redirected `{name}` to `{to}`"),
            Self::Redirected { name, to: None, .. } => write!(f, "removed the redirect of `{name}`"),
            Self::ScopeAdded { scope } => write!(f, "added the scope `{scope}`"),
            Self::ScopeRemoved { scope } => write!(f, "removed the scope `{scope}`"),
            Self::Metadata { tag, key, from: Some(from), to: Some(to) } => {
                write!(f, "changed the metadata {key:?} of `{tag}` from {from:?} to {to:?}")
            }
            Self::Metadata { tag, key, to: Some(to), .. } => write!(f, "set the metadata {key:?} of `{tag}` to {to:?}"),
            Self::Metadata { tag, key, to: None, .. } => write!(f, "removed the metadata {key:?} of `{tag}`"),
        }
    }
}

/// Every difference between two vocabularies, but for their comments.
///
/// It prints one on each line, or `no differences`. The tags that were renamed along with their parent are counted on
/// the parent's line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VocabularyDiff {
    differences: Vec<Difference>,
}

impl VocabularyDiff {
    /// Whether the two agree on every tag, parent, type, redirect, history, scope and entry of metadata.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }

    /// What became of the old tags, by name; then the added tags; then what they say of other sources' tags; then
    /// the remaining redirects and histories; then the scopes.
    pub fn iter(&self) -> std::slice::Iter<'_, Difference> {
        self.differences.iter()
    }
}

impl<'a> IntoIterator for &'a VocabularyDiff {
    type Item = &'a Difference;
    type IntoIter = std::slice::Iter<'a, Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for VocabularyDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("no differences");
        }
        // Each line, with the number of tags that went along with its tag.
        let mut lines: Vec<(&Difference, usize)> = Vec::new();
        let mut line_of: HashMap<&str, usize> = HashMap::new();
        for difference in self {
            if let Difference::Renamed { from, with_parent: true, .. } = difference {
                if let Some(&line) = name::lineage(from).find_map(|ancestor| line_of.get(ancestor)) {
                    lines[line].1 += 1;
                    continue;
                }
            }
            if let Difference::Renamed { from, .. } | Difference::Moved { from, .. } = difference {
                line_of.insert(from, lines.len());
            }
            lines.push((difference, 0));
        }
        for (index, (difference, carried)) in lines.into_iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            match carried {
                0 => write!(f, "{difference}")?,
                1 => write!(f, "{difference}, with 1 tag under it")?,
                _ => write!(f, "{difference}, with {carried} tags under it")?,
            }
        }
        Ok(())
    }
}

/// What a vocabulary declares about one tag.
#[derive(Clone, Copy, Default)]
struct Facts<'a> {
    value_type: ValueType,
    family: Option<&'a str>,
    meta: Option<&'a BTreeMap<String, String>>,
}

/// One of the two vocabularies, indexed by id so that tags without names are found too.
struct Side<'a> {
    vocabulary: &'a Vocabulary,
    index_of: HashMap<u64, usize>,
    facts: HashMap<u64, Facts<'a>>,
    redirects: Redirects,
}

impl<'a> Side<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        let facts = |tag: &str| Facts {
            value_type: vocabulary.value_type(tag),
            family: vocabulary.families.get(tag).map(String::as_str),
            meta: vocabulary.meta.get(tag),
        };
        Self {
            vocabulary,
            index_of: vocabulary.tags.iter().enumerate().map(|(index, tag)| (tag.id, index)).collect(),
            facts: tags_with_facts(vocabulary).map(|tag| (name::id(tag), facts(tag))).collect(),
            redirects: Redirects::new(vocabulary.redirects.clone()),
        }
    }

    fn label(&self, index: usize) -> String {
        let tag = &self.vocabulary.tags[index];
        tag.name.clone().unwrap_or_else(|| tag.id.to_string())
    }

    fn facts(&self, id: u64) -> Facts<'a> {
        self.facts.get(&id).copied().unwrap_or_default()
    }

    /// The index here of a tag of the other side: under the same id, or where this side's redirects lead its name.
    fn find(&self, other: &Side<'_>, index: usize) -> Option<usize> {
        let tag = &other.vocabulary.tags[index];
        let redirected = || self.index_of.get(&name::id(&self.redirects.follow(tag.name.as_deref()?)?));
        self.index_of.get(&tag.id).or_else(redirected).copied()
    }
}

/// What changed on the way from `old` to `new`.
pub fn between(old: &Vocabulary, new: &Vocabulary) -> VocabularyDiff {
    let (old, new) = (Side::new(old), Side::new(new));
    let outcomes = outcomes(old.vocabulary, new.vocabulary);
    let successors = successors(&old, &new, &outcomes);
    let mut differences = Vec::new();
    for (index, successor) in successors.iter().enumerate() {
        let Some(successor) = *successor else {
            differences.push(Difference::Removed { tag: old.label(index) });
            continue;
        };
        let (before, after) = (&old.vocabulary.tags[index], &new.vocabulary.tags[successor]);
        if before.parent.map(|parent| successors[parent]) != after.parent.map(Some) {
            differences.push(Difference::Moved { from: old.label(index), to: new.label(successor) });
        } else if before.id != after.id {
            let (from, to) = (old.label(index), new.label(successor));
            differences.push(Difference::Renamed { with_parent: name::leaf(&from) == name::leaf(&to), from, to });
        }
        differences.extend(changed_facts((&old, before.id), (&new, after.id), || new.label(successor)));
        if let Some(Outcome { tag, family, drops, .. }) = outcomes.get(&before.id) {
            differences.extend((tag != family).then(|| Difference::Split { tag: old.label(index), into: tag.clone() }));
            differences.extend(drops.then(|| Difference::ValueDropped { tag: old.label(index) }));
        }
    }
    let kept: HashSet<usize> = successors.into_iter().flatten().collect();
    let added = (0..new.vocabulary.tags.len()).filter(|index| !kept.contains(index));
    differences.extend(added.map(|index| Difference::Added { tag: new.label(index) }));
    differences.extend(facts_of_other_sources(&old, &new));
    let redirects = other_redirects(old.vocabulary, new.vocabulary, &differences);
    differences.extend(redirects);
    let histories = other_histories(old.vocabulary, new.vocabulary, &differences);
    differences.extend(histories);
    let (before, after) = (&old.vocabulary.scopes, &new.vocabulary.scopes);
    differences.extend(before.difference(after).map(|scope| Difference::ScopeRemoved { scope: scope.clone() }));
    differences.extend(after.difference(before).map(|scope| Difference::ScopeAdded { scope: scope.clone() }));
    VocabularyDiff { differences }
}

/// What the old tags load as in the new vocabulary, by id, where its histories have a say in that.
fn outcomes(old: &Vocabulary, new: &Vocabulary) -> HashMap<u64, Outcome> {
    let of_old_tags = new.saved_meanings().into_iter().filter(|(meaning, _)| *meaning == old.current(&meaning.name));
    of_old_tags.map(|(meaning, outcome)| (name::id(&meaning.name), outcome)).collect()
}

/// For each old tag, its index in the new vocabulary.
fn successors(old: &Side<'_>, new: &Side<'_>, outcomes: &HashMap<u64, Outcome>) -> Vec<Option<usize>> {
    let by_history = |index: usize| new.index_of.get(&name::id(&outcomes.get(&old.vocabulary.tags[index].id)?.family));
    let successor = |index| by_history(index).copied().or_else(|| new.find(old, index));
    let mut successors: Vec<_> = (0..old.vocabulary.tags.len()).map(successor).collect();
    // The "old" vocabulary may be the later release, in which case it is the one that has the redirects.
    for index in 0..new.vocabulary.tags.len() {
        if let Some(predecessor) = old.find(new, index) {
            successors[predecessor].get_or_insert(index);
        }
    }
    successors
}

/// How the facts of a tag differ, given its id on each side.
fn changed_facts(
    (old, old_id): (&Side<'_>, u64),
    (new, new_id): (&Side<'_>, u64),
    label: impl Fn() -> String,
) -> Vec<Difference> {
    let (before, after) = (old.facts(old_id), new.facts(new_id));
    let mut differences = Vec::new();
    // A family that was only renamed is the same family.
    let same_family = match (before.family, after.family) {
        (Some(from), Some(to)) => {
            let leads = |side: &Side<'_>, from, to| side.redirects.follow(from).as_deref() == Some(to);
            from == to || leads(new, from, to) || leads(old, to, from)
        }
        (from, to) => from == to,
    };
    if before.value_type != after.value_type || !same_family {
        differences.push(Difference::Retyped {
            tag: label(),
            from: before.value_type,
            to: after.value_type,
            from_family: before.family.map(str::to_owned),
            to_family: after.family.map(str::to_owned),
        });
    }
    let none = BTreeMap::new();
    let (before, after) = (before.meta.unwrap_or(&none), after.meta.unwrap_or(&none));
    for key in keys(before, after).into_iter().filter(|&key| before.get(key) != after.get(key)) {
        let (from, to) = (before.get(key).cloned(), after.get(key).cloned());
        differences.push(Difference::Metadata { tag: label(), key: key.to_owned(), from, to });
    }
    differences
}

/// The names that a vocabulary declares something about, some of them twice. A tag with a family has a type too.
fn tags_with_facts(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    vocabulary.types.keys().chain(vocabulary.meta.keys()).map(String::as_str)
}

/// A mod's vocabulary may give a type or metadata to a tag that it does not list.
fn facts_of_other_sources(old: &Side<'_>, new: &Side<'_>) -> Vec<Difference> {
    let is_unlisted = |tag: &&str| [old, new].iter().all(|side| !side.index_of.contains_key(&name::id(tag)));
    let tags: BTreeSet<&str> = tags_with_facts(old.vocabulary).chain(tags_with_facts(new.vocabulary)).collect();
    let changed = |tag: &str| changed_facts((old, name::id(tag)), (new, name::id(tag)), || tag.to_owned());
    tags.into_iter().filter(is_unlisted).flat_map(changed).collect()
}

/// The changed redirects that are not those of the renamed and moved tags in `known`.
fn other_redirects(old: &Vocabulary, new: &Vocabulary, known: &[Difference]) -> Vec<Difference> {
    let mut explained = HashSet::new();
    for difference in known {
        if let Difference::Renamed { from, to, .. } | Difference::Moved { from, to } = difference {
            explained.extend([from.as_str(), to.as_str()]);
        }
    }
    let changed = keys(&old.redirects, &new.redirects).into_iter().filter_map(|name| {
        let (from, to) = (old.redirects.get(name).cloned(), new.redirects.get(name).cloned());
        (from != to && !explained.contains(name)).then(|| match (from, to) {
            (Some(was), None) if new.current(name) > old.current(name) => Difference::Reused { name: name.into(), was },
            (from, to) => Difference::Redirected { name: name.to_owned(), from, to },
        })
    });
    changed.collect()
}

/// The changed histories, but for those that have only grown and whose names are in `known`.
fn other_histories(old: &Vocabulary, new: &Vocabulary, known: &[Difference]) -> Vec<Difference> {
    use Difference::{Added, Moved, Renamed, Retyped, Split};
    let explained = HashSet::<&str>::from_iter(known.iter().filter_map(|difference| match difference {
        Added { tag }
        | Retyped { tag, .. }
        | Split { tag, .. }
        | Renamed { from: tag, .. }
        | Moved { from: tag, .. } => Some(tag.as_str()),
        _ => None,
    }));
    let changed = keys(&old.history, &new.history).into_iter().filter_map(|name| {
        let [before, after] = [old, new].map(|side| side.history.get(name).map_or(&[][..], Vec::as_slice));
        let is_explained = before == after || after.starts_with(before) && explained.contains(name);
        (!is_explained).then(|| Difference::History { name: name.to_owned(), from: before.len(), to: after.len() })
    });
    changed.collect()
}

fn keys<'a, V>(a: &'a BTreeMap<String, V>, b: &'a BTreeMap<String, V>) -> BTreeSet<&'a str> {
    a.keys().chain(b.keys()).map(String::as_str).collect()
}
