//! The redirects that a vocabulary needs after a rename, so that every name it ever had keeps its meaning.

use gptags_format::redirects::Redirects;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{limits, name};
use std::collections::{BTreeMap, HashMap, HashSet};

/// All redirects after the rename, in which the name `old` is redirected or else forgotten. The error is an old name that
/// would come to mean another tag.
pub(super) fn after_rename(
    before: &Vocabulary,
    old: &str,
    new: &str,
    is_redirected: bool,
    shipped: &HashSet<&str>,
) -> Result<BTreeMap<String, String>, String> {
    let mut redirects = before.redirects.clone();
    let Some(family) = before.find(old).map(|index| before.family(index)) else { return Ok(redirects) };
    let moved = |tag: &str| name::renamed(tag, old, new).unwrap_or_else(|| tag.to_owned());
    // Histories are left out here. They get their own entries once the redirects are known.
    let by_redirects = (!before.history.is_empty()).then(|| Redirects::new(before.redirects.clone()));
    let meaning = |tag: &str| match &by_redirects {
        Some(redirects) => redirects.follow(tag).filter(|end| end != tag).map(|end| moved(&end)),
        None => before.resolve(tag).map(|index| moved(before.name(index))),
    };
    let flattens = family.len() > 1 && name::is_under(old, new);
    let mut new_names: HashSet<String> = family.map(|index| moved(before.name(index))).collect();
    new_names.extend(name::lineage(new).map(str::to_owned));

    let mut olds: Vec<&str> = before.old_names.iter().map(|old| old.name.as_str()).collect();
    olds.sort_unstable();
    if let Some(reused) = olds.iter().find(|&&name| new_names.contains(name) && meaning(name).as_deref() != Some(name))
    {
        return Err((*reused).to_owned());
    }
    if new_names.contains(old) {
        return Err(old.to_owned());
    }
    redirects.retain(|key, _| !new_names.contains(key));
    match is_redirected {
        true => drop(redirects.insert(old.to_owned(), new.to_owned())),
        false => redirects.values_mut().for_each(|target| *target = moved(target)),
    }

    // A name may have reached its tag through a redirect that is gone now. Parents get their new redirects
    // first, since those mostly cover their children too.
    for depth in 1..=olds.iter().map(|name| name.split('.').count()).max().unwrap_or(0) {
        let now = Redirects::new(redirects.clone());
        let mut ends = HashMap::new();
        let merges = redirects.iter().filter(|(from, to)| name::is_under(from, to)).count();
        for &name in olds.iter().filter(|name| name.split('.').count() == depth && !new_names.contains(**name)) {
            let Some(wanted) = meaning(name) else { continue };
            // A chain that ends above its own start would give endless old names; a single step does not.
            let climbs = wanted == new && name::is_under(name, new);
            let is_step = || now.covering(name).is_some_and(|(from, to)| name::is_under(from, to));
            // An old id does not survive two merges into an ancestor without a redirect of its own. Most such names never
            // existed, so one gets it only if it has shipped, or if flattening the tree level by level would make it.
            let likely = flattens && wanted == new && depth == old.split('.').count() + 1;
            let is_lost = || merges > 1 && (likely || shipped.contains(name)) && !keeps_id(&now, name, &wanted);
            if (climbs && !is_step()) || follow(&now, name, &mut ends).as_ref() != Some(&wanted) || is_lost() {
                redirects.insert(name.to_owned(), wanted);
            }
        }
    }
    Ok(redirects)
}

/// As [`Redirects::follow`], for one name of many. `ends` remembers the answers, so that a chain is walked only once.
fn follow(redirects: &Redirects, name: &str, ends: &mut HashMap<String, Option<String>>) -> Option<String> {
    let (mut walked, mut name) = (Vec::new(), name.to_owned());
    let end = loop {
        match (ends.get(&name), redirects.covering(&name)) {
            (Some(end), _) => break end.clone(),
            (None, None) => break Some(name),
            _ if walked.len() > redirects.as_map().len() + limits::SEGMENTS || name.len() > limits::NAME_BYTES => {
                break None;
            }
            (None, Some((old, new))) => {
                let next = [new, &name[old.len()..]].concat();
                walked.push(std::mem::replace(&mut name, next));
            }
        }
    };
    ends.extend(walked.into_iter().map(|name| (name, end.clone())));
    end
}

/// Whether a save that holds the id of `old` loads as `live`.
fn keeps_id(redirects: &Redirects, old: &str, live: &str) -> bool {
    let mut found = false;
    // Past the limit, the check of the whole edit refuses it.
    let _ = redirects.old_names(live, &mut { limits::OLD_IDS }, |name| found |= name == old);
    found
}
