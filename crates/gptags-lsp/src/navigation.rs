//! Hover, definition, references and symbols.

use crate::session::{Session, Subject};
use gptags_project::{Tag, Workspace};
use lsp_types::{ReferenceParams, SymbolKind, TextDocumentPositionParams, WorkspaceSymbolParams};
use serde_json::{Value, json};

/// An editor asks again at each letter, so more would only be slower.
const MOST_SYMBOLS: usize = 200;

pub(crate) fn hover(session: &Session, params: TextDocumentPositionParams) -> Option<Value> {
    let Subject { workspace, path, lines, span } = session.subject_at(&params)?;
    let found = workspace.tag_at(path, span.start)?;
    let is_markdown = session.client.shows_markdown;
    let kind = if is_markdown { "markdown" } else { "plaintext" };
    let value = describe(&workspace, found.tag, is_markdown).join("\n\n");
    Some(json!({ "contents": { "kind": kind, "value": value }, "range": lines.range(&found.span) }))
}

/// The paragraphs that describe a tag.
fn describe(workspace: &Workspace, tag: Tag<'_>, is_markdown: bool) -> Vec<String> {
    let code = |name: &str| if is_markdown { format!("`{name}`") } else { name.to_owned() };
    let text = |text: &str| if is_markdown { escaped(text) } else { text.to_owned() };
    let value_type = tag.declared().unwrap_or_default().to_string();
    let mut paragraphs = vec![format!("{}: {}", code(tag.name), code(&value_type))];
    paragraphs.extend(tag.comment().map(text));
    let mut facts = vec![format!("Id: {}", code(&tag.id().to_string()))];
    if !tag.facts.old_names.is_empty() {
        facts
            .push(format!("Old names: {}", Vec::from_iter(tag.facts.old_names.iter().map(|old| code(old))).join(", ")));
    }
    if !tag.facts.registered {
        facts.push(format!("Only in the draft {}", text(workspace.files()[tag.facts.files[0]].path())));
    }
    facts.extend(tag.meta().map(|(key, value)| format!("{}: {}", text(key), text(value))));
    paragraphs.push(facts.join(if is_markdown { "  \n" } else { "\n" }));
    paragraphs
}

/// Markdown that shows a user's text as it is: with no link, image or emphasis of its own.
fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let is_marker = |at: usize, c: char| {
            let starts_list = line.trim_start()[..at].bytes().all(|byte| byte.is_ascii_digit());
            "\\`*_[]<>&~|$".contains(c) || (starts_list && "#+-=.)".contains(c))
        };
        let characters = line.trim_start().char_indices();
        characters.flat_map(|(at, c)| is_marker(at, c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    text.replace("\r\n", "\n").split(['\r', '\n']).map(line).collect::<Vec<_>>().join("  \n")
}

pub(crate) fn definition(session: &Session, params: TextDocumentPositionParams) -> Option<Value> {
    let Subject { workspace, path, span, .. } = session.subject_at(&params)?;
    let tag = workspace.tag_at(path, span.start)?.tag;
    Some(session.locations(&workspace, &workspace.definitions(tag)).into())
}

pub(crate) fn references(session: &Session, params: ReferenceParams) -> Option<Value> {
    let Subject { workspace, path, span, .. } = session.subject_at(&params.text_document_position)?;
    let tag = workspace.tag_at(path, span.start)?.tag;
    let mut places = if params.context.include_declaration { workspace.declarations(tag) } else { Vec::new() };
    let usages = workspace.usages(tag.name, false);
    places.extend(usages.iter().map(|(place, found)| (place.path.as_str(), found.span.clone())));
    Some(session.locations(&workspace, &places).into())
}

pub(crate) fn symbols(session: &Session, params: WorkspaceSymbolParams) -> Option<Value> {
    let mut symbols = Vec::new();
    for project in session.projects.iter() {
        let workspace = project.workspace();
        let tags = workspace.find_tags(params.query.trim(), MOST_SYMBOLS).into_iter();
        let (names, places): (Vec<_>, Vec<_>) =
            tags.filter_map(|tag| Some((tag.name, workspace.definitions(tag).into_iter().next()?))).unzip();
        let found = names.into_iter().zip(session.locations(&workspace, &places));
        symbols.extend(
            found.map(|(name, location)| json!({ "name": name, "kind": SymbolKind::CONSTANT, "location": location })),
        );
    }
    Some(symbols.into())
}
