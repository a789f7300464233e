//! Completion.

use crate::protocol::Params;
use crate::session::{Session, Subject};
use gptags_project::CompletionKind;
use serde_json::{Value, json};

/// The request came from a typed character such as a quote, and not from the user's asking.
const TRIGGERED_BY_CHARACTER: u8 = 2;

pub(crate) fn complete(session: &Session, params: &Params) -> Option<Value> {
    let Subject { workspace, path, lines, span } = session.subject(params)?;
    let found = workspace.complete_in_file(path, lines.text(), span.start)?;
    let typed = &lines.text()[found.span.start..span.start];
    // Most strings of a data file are not tags, so no list opens at each quote and space.
    if found.is_guess && typed.is_empty() && params.context["triggerKind"] == TRIGGERED_BY_CHARACTER {
        return None;
    }
    let range = lines.range(&found.span);
    let items = found.items.iter().enumerate().map(|(rank, item)| {
        let mut json = json!({
            "label": item.label,
            "kind": kind(item.kind),
            "textEdit": { "range": range, "newText": item.text },
            // The matching and the order are done here, so the editor's own must let every item through.
            "filterText": if typed.is_empty() { &item.label } else { typed },
            "sortText": format!("{rank:03}"),
        });
        if !item.detail.is_empty() {
            json["detail"] = item.detail.as_str().into();
            json["labelDetails"] = json!({ "description": item.detail });
        }
        if !item.comment.is_empty() {
            json["documentation"] = json!({ "kind": "plaintext", "value": item.comment });
        }
        json
    });
    Some(json!({ "isIncomplete": true, "items": items.collect::<Vec<_>>() }))
}

/// The protocol's number for the nearest of its own kinds.
fn kind(kind: CompletionKind) -> u8 {
    match kind {
        CompletionKind::Function => 3,
        CompletionKind::Field => 5,
        CompletionKind::Scope => 6,
        CompletionKind::Family => 9,
        CompletionKind::Keyword => 14,
        CompletionKind::Type => 25,
        _ => 21,
    }
}
