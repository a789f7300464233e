//! The answers to the page's small questions. `page/types.d.ts` has their shapes.

use crate::rejection::{Rejection, sentence};
use gptags_format::diagnostic::Place;
use gptags_format::history::Earlier;
use gptags_project::{CompletionKind, ErrorKind, Uncommitted, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_LISTED: usize = 500;
const MOST_CHARACTERS: usize = 400;

pub(crate) fn of_tag(workspace: &Workspace, name: &str) -> Result<Value, Rejection> {
    let tag = workspace.tag(name)?;
    let has_own_redirect = |old: &&String| workspace.vocabulary().redirects.contains_key(*old);
    let listings = tag.facts.listings.iter().map(|listing| workspace.place(listing));
    Ok(json!({
        // As text, because a JavaScript number cannot hold 64 bits.
        "id": tag.id().to_string(),
        "shipped": workspace.is_shipped(tag),
        "oldNames": tag.facts.old_names,
        "redirects": Vec::from_iter(tag.facts.old_names.iter().filter(has_own_redirect)),
        "history": Vec::from_iter(tag.history().iter().map(in_words)),
        "meta": Vec::from_iter(tag.meta()),
        "listings": Vec::from_iter(listings.map(|place| json!({ "path": place.path, "line": place.line }))),
    }))
}

fn in_words(earlier: &Earlier) -> String {
    if *earlier == Earlier::REMOVED {
        return "A tag of this name was removed, and saves from then do not hold this one".to_owned();
    }
    let was = earlier.value_type.map(|old| format!("had the type `{old}`"));
    let became = earlier.became.as_ref().map(|successor| format!("became `{}`", successor.name));
    let saves = if earlier.drops { "; saves from then lose its value" } else { "" };
    format!("It {}{saves}", Vec::from_iter(was.into_iter().chain(became)).join(" and "))
}

/// The line at a place, or `otherwise` if that is too long to show.
pub(crate) fn line_at(place: &Place, otherwise: &str) -> Value {
    let text = place.excerpt.as_ref().map_or(otherwise, |excerpt| &excerpt.line);
    json!({ "path": place.path, "line": place.line, "text": shortened(text.trim()) })
}

/// Cuts a line short, since a file can be one huge line.
pub(crate) fn shortened(line: &str) -> String {
    line.char_indices().nth(MOST_CHARACTERS).map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

/// The lines that use a tag or any under it.
pub(crate) fn usages(workspace: &Workspace, tag: &str) -> Value {
    let uses = workspace.usages(tag, true);
    let mut lines = Vec::from_iter(uses.iter().map(|(place, found)| line_at(place, &found.name)));
    lines.dedup();
    json!({ "total": lines.len(), "usages": lines[..lines.len().min(MOST_LISTED)] })
}

/// What is wrong with a name that is being typed for a new tag, if anything.
pub(crate) fn check_name(workspace: &Workspace, name: &str) -> Value {
    let error = workspace.check_unlisted(name).err();
    let mistyped_parent = || workspace.new_parent(name).filter(|note| !note.help.is_empty());
    let warning = || workspace.hidden_duplicate(name).or_else(|| workspace.case_clash(name)).or_else(mistyped_parent);
    let warning = error.is_none().then(warning).flatten();
    // A redirect keeps such a name for another tag, so it can only be reused.
    let is_old_name = error.as_ref().is_some_and(|error| error.kind == ErrorKind::OldName);
    let fault = error.map(|error| if is_old_name { error.message } else { Rejection::from(error).message });
    json!({ "fault": fault, "warning": warning.as_ref().map(sentence), "isOldName": is_old_name })
}

/// What has changed in the tags since the last commit.
pub(crate) fn changes(workspace: &Workspace) -> Result<Value, Rejection> {
    let Uncommitted { changes, tags } = workspace.uncommitted()?;
    let listed = changes.iter().take(MOST_LISTED).map(|(text, tag)| json!({ "text": text, "tag": tag }));
    Ok(json!({ "total": changes.len(), "listed": Vec::from_iter(listed), "tags": tags }))
}

/// A rule that is being typed. It travels in parts, since JavaScript counts offsets in other units.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Caret {
    before: String,
    after: String,
    tags_only: bool,
}

/// What may be typed next. An item replaces all of the text but `head` and `tail`.
pub(crate) fn completions(workspace: &Workspace, Caret { before, after, tags_only }: Caret) -> Value {
    let text = [before.as_str(), &after].concat();
    let found = workspace.complete_rule(&text, before.len());
    let items = found.items.iter().filter_map(|item| {
        let is_tag = matches!(item.kind, CompletionKind::Tag | CompletionKind::Family);
        let detail = if is_tag { &item.comment } else { item.kind.name() };
        let text = if tags_only { &item.label } else { &item.text };
        (is_tag || !tags_only).then(|| json!({ "text": text, "label": item.label, "detail": detail }))
    });
    json!({ "head": text[..found.span.start], "tail": text[found.span.end..], "items": Vec::from_iter(items) })
}
