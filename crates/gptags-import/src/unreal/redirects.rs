//! Decides which of Unreal's redirects are kept.

use super::import::Names;
use super::{Redirect, is_none};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name::{self, quoted};
use gptags_format::redirects::Redirects;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The redirects whose chain ends at a tag, each step as written but for its case. Every other one is reported.
pub(super) fn choose(
    written: &[Redirect<'_>],
    names: &mut Names<'_>,
    problems: &mut Vec<Diagnostic>,
) -> BTreeMap<String, String> {
    let mut kept = exact_ones_of_ours(written, names);
    let settled = with_existing(&kept, names);
    let mut dropped = Vec::new();
    let steps = first_steps(written, &settled, names, &mut dropped);
    for redirect in steps.values() {
        let (mut end, mut seen) = (&redirect.new, HashSet::new());
        while let Some(next) = steps.get(&names.tags.key(end)).filter(|next| seen.insert(&next.old)) {
            end = &next.new;
        }
        if steps.contains_key(&names.tags.key(end)) {
            dropped.push((*redirect, "it leads into a loop".to_owned(), String::new()));
        } else if tag_behind(end, &settled, names).is_none() {
            dropped.push((redirect, format!("it ends at {}, which is not a tag", quoted(end)), String::new()));
        } else {
            let next = steps.get(&names.tags.key(&redirect.new)).map(|next| next.old.as_str());
            let known = names.tags.get(&redirect.new).or(next).map(str::to_owned);
            let target = known.unwrap_or_else(|| names.existing.spell(&redirect.new));
            names.respellings.note(&redirect.new, &target, &redirect.origin);
            kept.insert(redirect.old.clone(), target);
        }
    }
    // Here a redirect covers its subtree, so another one may take over the name of one that is dropped.
    let all = with_existing(&kept, names);
    problems.extend(dropped.into_iter().map(|(Redirect { old, origin, .. }, why, help)| {
        let mut message = format!("the redirect of {} is dropped: {why}", quoted(old));
        let cover = all.covering(old).map(|(cover, _)| cover).filter(|cover| cover != old);
        if let Some((cover, tag)) = cover.zip(tag_behind(old, &all, names)) {
            message += &format!("; that name now loads as `{tag}`, through the redirect of `{cover}`");
        }
        origin.warning(Kind::DroppedRedirect, message, help).about(old)
    }));
    kept
}

/// The tag of the import or of the project that a name is, or is led to.
fn tag_behind(name: &str, redirects: &Redirects, names: &Names<'_>) -> Option<String> {
    let end = || redirects.follow(&names.existing.spell(name)).filter(|end| is_tag(end, names));
    names.tags.get(name).map(str::to_owned).or_else(end)
}

/// Whether the import or the project has a tag of exactly this spelling.
fn is_tag(name: &str, names: &Names<'_>) -> bool {
    names.tags.get(name) == Some(name) || names.existing.has(name)
}

fn with_existing(redirects: &BTreeMap<String, String>, names: &Names<'_>) -> Redirects {
    let mut all = redirects.clone();
    all.extend(names.existing.redirects.as_map().clone());
    Redirects::new(all)
}

/// Those of our own export that are sound by our own rules, where case counts and a redirect covers its subtree.
fn exact_ones_of_ours(written: &[Redirect<'_>], names: &Names<'_>) -> BTreeMap<String, String> {
    let mut ours = BTreeMap::new();
    for Redirect { old, new, .. } in written.iter().filter(|redirect| redirect.ours) {
        let is_tag_here = names.tags.get(old) == Some(old) || (names.existing.is_update() && names.existing.has(old));
        if name::validate(old).is_ok() && name::validate(new).is_ok() && !is_tag_here {
            ours.entry(old.clone()).or_insert_with(|| new.clone());
        }
    }
    let all = with_existing(&ours, names);
    ours.retain(|_, new| all.follow(new).is_some_and(|end| is_tag(&end, names)));
    ours
}

/// The first sound redirect of each old name that is not settled yet. `dropped` gets the others, with why and what to do.
fn first_steps<'a, 'b>(
    written: &'a [Redirect<'b>],
    settled: &Redirects,
    names: &Names<'_>,
    dropped: &mut Vec<(&'a Redirect<'b>, String, String)>,
) -> HashMap<String, &'a Redirect<'b>> {
    let (tags, existing) = (&names.tags, names.existing);
    let mut steps = HashMap::<String, &Redirect<'_>>::new();
    for redirect @ Redirect { old, new, .. } in written {
        let earlier = steps.get(&tags.key(old)).map(|first| &first.new).or_else(|| settled.as_map().get(old));
        let is_same = |earlier: &str| {
            let ends = [earlier, new].map(|name| tag_behind(name, settled, names));
            tags.key(earlier) == tags.key(new) || (ends[0].is_some() && ends[0] == ends[1])
        };
        let mut help = String::new();
        let why = match (name::validate(old), earlier) {
            (Err(error), _) => format!("that is not a legal tag name: {error}"),
            (_, Some(earlier)) if is_same(earlier) => {
                // A whole import is complete without the project's copy of a redirect.
                if !existing.is_update() && existing.redirects.as_map().contains_key(old) {
                    steps.entry(tags.key(old)).or_insert(redirect);
                }
                continue;
            }
            _ if tags.get(old).is_some() => "that name is still a tag".to_owned(),
            _ if new.is_empty() || is_none(new) => "it has no new name".to_owned(),
            (_, Some(earlier)) => format!("an earlier one leads to {}", quoted(earlier)),
            _ if existing.is_update() && existing.has(&existing.spell(old)) => {
                help =
                    format!("to follow Unreal's rename, run `cargo gptags mv {} {new} --merge`", existing.spell(old));
                "that name is still a tag in this project".to_owned()
            }
            (_, None) => {
                steps.insert(tags.key(old), redirect);
                continue;
            }
        };
        dropped.push((redirect, why, help));
    }
    steps
}
