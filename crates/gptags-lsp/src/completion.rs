//! Completion.

use crate::session::{Session, Subject};
use gptags_project::CompletionKind;
use lsp_types::{CompletionItemKind, CompletionParams, CompletionTriggerKind};
use serde_json::{Value, json};

pub(crate) fn complete(session: &Session, params: CompletionParams) -> Option<Value> {
    let Subject { workspace, path, lines, span } = session.subject_at(&params.text_document_position)?;
    let text = &lines.text()[lines.start()..];
    let found = workspace.complete_in_file(path, text, span.start)?;
    let typed = &text[found.span.start..span.start];
    // Most strings of a data file are not tags, so no list opens at each quote and space.
    let is_unasked = params.context.is_some_and(|it| it.trigger_kind == CompletionTriggerKind::TRIGGER_CHARACTER);
    if found.is_guess && typed.is_empty() && is_unasked {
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

/// The nearest of the protocol's own kinds.
fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Field => CompletionItemKind::FIELD,
        CompletionKind::Scope => CompletionItemKind::VARIABLE,
        CompletionKind::Family => CompletionItemKind::MODULE,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Type => CompletionItemKind::TYPE_PARAMETER,
        CompletionKind::Tag => CompletionItemKind::CONSTANT,
    }
}
