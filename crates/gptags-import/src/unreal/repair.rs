//! Gives legal names to tags that have none, so that no two tags become one.
//!
//! A repaired tag keeps its Unreal name as metadata. A later update finds it by that, whatever it is called by then.

use super::Entries;
use super::destination::Existing;
use super::spellings::Spellings;
use gptags_format::name;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The key of that metadata.
pub(super) const UNREAL_NAME: &str = "unreal_name";

/// Gives the entries the names of earlier repairs and, if `is_asked_for`, repairs the rest.
///
/// Returns each new repair, parents too, from the name in Unreal to the name here.
pub(super) fn repair(
    entries: &mut Entries<'_>,
    existing: &Existing<'_>,
    keep_case: bool,
    is_asked_for: bool,
) -> BTreeMap<String, String> {
    let mut repairs = Repairs { taken: Spellings::new(keep_case), done: HashMap::new(), reserved: HashSet::new() };
    let written = || entries.tags.iter().map(|tag| tag.name.as_str());
    let earlier: Vec<_> = existing.earlier_repairs().collect();
    if earlier.is_empty() && !is_asked_for {
        return BTreeMap::new();
    }
    let all: HashSet<String> = written().flat_map(name::lineage).map(|part| repairs.taken.key(part)).collect();
    for (unreal, here) in earlier {
        let unreal = repairs.taken.key(unreal);
        repairs.reserved.extend(all.contains(&unreal).then(|| repairs.taken.key(here)));
        repairs.done.insert(unreal, here.to_owned());
    }
    let olds = entries.redirects.iter().map(|redirect| redirect.old.as_str());
    for name in written().chain(olds).chain(existing.names()) {
        let legal = name::lineage(name).find(|part| name::validate(part).is_ok());
        legal.into_iter().for_each(|legal| drop(repairs.taken.add(legal)));
    }
    // In byte order, so that the result does not depend on the order of the files.
    let mut names: Vec<&str> = written().collect();
    names.sort_unstable();
    let mut new = BTreeMap::new();
    for name in names {
        repairs.add(name, is_asked_for, &mut new);
    }
    let tags = entries.tags.iter_mut().map(|tag| &mut tag.name).chain(entries.types.iter_mut().map(|(tag, ..)| tag));
    for name in tags.chain(entries.redirects.iter_mut().flat_map(|redirect| [&mut redirect.old, &mut redirect.new])) {
        if let Some(repaired) = repairs.done.get(&repairs.taken.key(name)) {
            name.clone_from(repaired);
        }
    }
    new
}

struct Repairs {
    /// The names that a repair may not give.
    taken: Spellings,
    /// The repaired name, by the key of the Unreal name.
    done: HashMap<String, String>,
    /// The keys of names that earlier repairs gave. A tag that Unreal has since given such a name needs another.
    reserved: HashSet<String>,
}

impl Repairs {
    fn add(&mut self, name: &str, is_asked_for: bool, new: &mut BTreeMap<String, String>) {
        // An empty segment belongs to the next one, or at the end to the last one.
        let stem = name.trim_end_matches('.');
        let dots = stem.match_indices('.').map(|(at, _)| at).filter(|&at| at > 0 && !stem[..at].ends_with('.'));
        let (mut parent, mut start, mut is_repaired) = (String::new(), 0, false);
        for end in dots.chain([name.len()]) {
            let (unreal, segment) = (&name[..end], &name[start..end]);
            let key = self.taken.key(unreal);
            start = end + 1;
            if let Some(done) = self.done.get(&key) {
                (parent, is_repaired) = (done.clone(), true);
            } else if !is_repaired && name::validate(unreal).is_ok() && !self.reserved.contains(&key) {
                unreal.clone_into(&mut parent);
            } else {
                let wanted =
                    [parent.as_str(), if parent.is_empty() { "" } else { "." }, &legal_segment(segment)].concat();
                let numbered = (2..).map(|number| format!("{wanted}_{number}"));
                let free = std::iter::once(wanted.clone()).chain(numbered).find(|it| self.taken.get(it).is_none());
                let may_repair = !stem.trim().is_empty() && (is_asked_for || name::validate(segment).is_ok());
                let Some(free) = free.filter(|free| may_repair && name::validate(free).is_ok()) else { return };
                (parent, is_repaired) = (self.taken.add(&free), true);
                self.done.insert(key, parent.clone());
                new.insert(unreal.to_owned(), parent.clone());
            }
        }
    }
}

/// `Long Bow` gives `Long_Bow`, `+P` gives `PlusP`, and `Café` gives `Cafe`.
fn legal_segment(segment: &str) -> String {
    let ascii = deunicode::deunicode(segment).replace('+', "Plus").replace('&', "And").replace('%', "Percent");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_");
    if joined.is_empty() { "_".to_owned() } else { joined }
}
