//! The redirects that a vocabulary needs after a rename, so that every name it ever had keeps its meaning.

use gptags_format::merge::Merged;
use gptags_format::redirects::Redirects;
use gptags_format::{limits, name};
use std::collections::{BTreeMap, HashSet};

/// What to do about the name that is given up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GivenUp {
    Redirect,
    Forget,
}

/// Whether renaming `old` to `new` takes back the last rename.
pub(super) fn is_undo(before: &Merged, old: &str, new: &str) -> bool {
    before.vocabulary.redirects.get(new).is_some_and(|target| target == old)
}

/// All redirects after the rename. The error is an old name that would come to mean another tag.
pub(super) fn rewire(
    before: &Merged,
    old: &str,
    new: &str,
    given_up: GivenUp,
    shipped: &HashSet<&str>,
) -> Result<BTreeMap<String, String>, String> {
    let vocabulary = &before.vocabulary;
    let mut redirects = vocabulary.redirects.clone();
    let Some(family) = vocabulary.find(old).map(|index| vocabulary.family(index)) else { return Ok(redirects) };
    let moved = |tag: &str| name::renamed(tag, old, new).unwrap_or_else(|| tag.to_owned());
    let meaning = |tag: &str| before.resolve(tag).map(|index| moved(vocabulary.name(index)));
    let flattens = family.len() > 1 && name::is_under(old, new);
    let mut born: HashSet<String> = family.map(|index| moved(vocabulary.name(index))).collect();
    born.extend(name::lineage(new).map(str::to_owned));

    let mut olds: Vec<&str> = before.old_names.iter().map(|old| old.name.as_str()).collect();
    olds.sort_unstable();
    if let Some(reused) = olds.iter().find(|&&name| born.contains(name) && meaning(name).as_deref() != Some(name)) {
        return Err((*reused).to_owned());
    }
    if born.contains(old) {
        return Err(old.to_owned());
    }
    redirects.retain(|key, _| !born.contains(key));
    match given_up {
        GivenUp::Redirect => drop(redirects.insert(old.to_owned(), new.to_owned())),
        GivenUp::Forget => redirects.values_mut().for_each(|target| *target = moved(target)),
    }

    // A name may have reached its tag through a redirect that is gone now. Parents are mended first, which mostly
    // mends their children too.
    for depth in 1..=olds.iter().map(|name| name.split('.').count()).max().unwrap_or(0) {
        let now = Redirects::new(redirects.clone());
        let merges = redirects.iter().filter(|(from, to)| name::is_under(from, to)).count();
        for &name in olds.iter().filter(|name| name.split('.').count() == depth && !born.contains(**name)) {
            let Some(wanted) = meaning(name) else { continue };
            // A chain that ends above its own start would give endless old names; a single step does not.
            let climbs = wanted == new && name::is_under(name, new);
            let is_step = || now.covering(name).is_some_and(|(from, to)| name::is_under(from, to));
            // Ids are not carried through two merges into an ancestor. Most such names never existed, so only those get a
            // redirect that have shipped, or that a tree flattened level by level would have had.
            let likely = flattens && wanted == new && depth == old.split('.').count() + 1;
            let is_lost = || merges > 1 && (likely || shipped.contains(name)) && !keeps_id(&now, name, &wanted);
            if (climbs && !is_step()) || now.follow(name).as_ref() != Some(&wanted) || is_lost() {
                redirects.insert(name.to_owned(), wanted);
            }
        }
    }
    Ok(redirects)
}

/// Whether a save that holds the id of `old` loads as `live`.
fn keeps_id(redirects: &Redirects, old: &str, live: &str) -> bool {
    let mut found = false;
    // Past the limit, the check of the whole edit refuses it.
    let _ = redirects.old_names(live, &mut { limits::OLD_IDS }, |name| found |= name == old);
    found
}
