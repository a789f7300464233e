//! What may be typed next in a rule. The text travels in parts, since JavaScript counts offsets in other units.

use gptags_project::{CompletionKind, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Caret {
    before: String,
    after: String,
    tags_only: bool,
}

/// An item replaces all of the text but `head` and `tail`.
#[derive(Serialize)]
pub(crate) struct Completions {
    head: String,
    tail: String,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    text: String,
    label: String,
    detail: String,
}

impl Completions {
    pub fn new(workspace: &Workspace, Caret { before, after, tags_only }: &Caret) -> Self {
        let text = [before.as_str(), after].concat();
        let found = workspace.complete_rule(&text, before.len());
        let items = found.items.into_iter().filter_map(|item| {
            let is_tag = matches!(item.kind, CompletionKind::Tag | CompletionKind::Family);
            let detail = if is_tag { item.comment } else { item.kind.name().to_owned() };
            let text = if *tags_only { item.label.clone() } else { item.text };
            (is_tag || !tags_only).then_some(Item { text, label: item.label, detail })
        });
        Self {
            head: text[..found.span.start].to_owned(),
            tail: text[found.span.end..].to_owned(),
            items: items.collect(),
        }
    }
}
