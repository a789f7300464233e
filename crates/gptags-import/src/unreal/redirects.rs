//! Decides which of Unreal's redirects are kept.

use super::import::Spellings;
use super::{Redirect, is_none};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::name::{self, quoted};
use gptags_format::redirects::Redirects;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The redirects whose chain ends at a tag, each step as written but for its case. Every other one is reported.
pub(super) fn choose(
    written: &[Redirect<'_>],
    tags: &Spellings,
    problems: &mut Vec<Diagnostic>,
) -> BTreeMap<String, String> {
    let dropped = |redirect: &Redirect<'_>, why: String| {
        let message = format!("the redirect of {} is dropped: {why}", quoted(&redirect.old));
        redirect.origin.warning(Kind::DroppedRedirect, message, "").about(&redirect.old)
    };
    let mut steps = HashMap::<String, &Redirect<'_>>::new();
    for redirect in written {
        let why = match (name::validate(&redirect.old), steps.get(&tags.key(&redirect.old))) {
            (Err(error), _) => format!("that is not a legal tag name: {error}"),
            _ if tags.get(&redirect.old).is_some() => "that name is still a tag".to_owned(),
            _ if redirect.new.is_empty() || (is_none(&redirect.new) && !redirect.ours) => {
                "it has no new name".to_owned()
            }
            (_, Some(first)) if tags.key(&first.new) == tags.key(&redirect.new) => continue,
            (_, Some(first)) => format!("an earlier one leads to {}", quoted(&first.new)),
            (_, None) => {
                steps.insert(tags.key(&redirect.old), redirect);
                continue;
            }
        };
        problems.push(dropped(redirect, why));
    }
    let ours = steps.values().filter(|step| step.ours && name::validate(&step.new).is_ok());
    let ours = Redirects::new(ours.map(|step| (step.old.clone(), step.new.clone())).collect());
    let mut kept = BTreeMap::new();
    for redirect in steps.values() {
        let (mut end, mut seen) = (&redirect.new, HashSet::new());
        while let Some(next) = steps.get(&tags.key(end)).filter(|next| seen.insert(&next.old)) {
            end = &next.new;
        }
        let through_family = || redirect.ours && ours.follow(&redirect.old).is_some_and(|end| tags.get(&end).is_some());
        if tags.get(end).is_none() && !through_family() {
            let loops = steps.contains_key(&tags.key(end));
            let why = if loops {
                "it leads into a loop".to_owned()
            } else {
                format!("it ends at {}, which is not a tag", quoted(end))
            };
            problems.push(dropped(redirect, why));
            continue;
        }
        let next = steps.get(&tags.key(&redirect.new)).map(|next| next.old.as_str());
        let target = tags.get(&redirect.new).or(next).unwrap_or(&redirect.new);
        if target != redirect.new {
            let message = format!("the new name `{}` is imported as `{target}`", redirect.new);
            problems.push(redirect.origin.warning(Kind::Respelled, message, "").about(target));
        }
        kept.insert(redirect.old.clone(), target.to_owned());
    }
    kept
}
