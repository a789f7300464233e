//! The few parts of the protocol's messages that the server reads.

use lsp_server::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Range {
    pub start: Position,
    pub end: Position,
}

/// The parameters of all messages. Each has only some of the fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Params {
    pub text_document: TextDocument,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub context: Value,
    pub content_changes: Vec<ContentChange>,
    pub new_name: String,
    pub query: String,
    /// The folders that were added to the editor's window, or removed.
    pub event: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: String,
}

#[derive(Deserialize)]
pub(crate) struct ContentChange {
    /// `None` if the text is the whole document.
    pub range: Option<Range>,
    pub text: String,
}

/// What the editor can do, and how it is set up.
#[derive(Default)]
pub(crate) struct Client {
    pub shows_markdown: bool,
    /// Whether its edits can carry a document's version.
    pub has_document_changes: bool,
    pub creates_files: bool,
    /// Whether it asks for a quick fix's edit only when that is chosen.
    pub resolves_edits: bool,
    /// Whether to report what the compiler reports too, for an editor without rust-analyzer.
    pub wants_compiler_problems: bool,
}

impl Client {
    /// From the parameters of `initialize`.
    pub fn new(params: &Value) -> Self {
        let (edit, document) =
            (&params["capabilities"]["workspace"]["workspaceEdit"], &params["capabilities"]["textDocument"]);
        let has = |list: &Value, item: &str| list.as_array().is_some_and(|list| list.contains(&item.into()));
        Self {
            shows_markdown: has(&document["hover"]["contentFormat"], "markdown"),
            has_document_changes: edit["documentChanges"] == true,
            creates_files: edit["documentChanges"] == true && has(&edit["resourceOperations"], "create"),
            resolves_edits: has(&document["codeAction"]["resolveSupport"]["properties"], "edit"),
            wants_compiler_problems: params["initializationOptions"]["compilerProblems"] == true,
        }
    }
}

/// Why a request has no answer.
pub(crate) struct Refusal(pub ErrorCode, pub String);

impl From<gptags_project::Error> for Refusal {
    fn from(error: gptags_project::Error) -> Self {
        let cause = error.problems.first().and_then(|problem| problem.place.as_ref());
        Self(ErrorCode::RequestFailed, cause.map_or_else(|| error.to_string(), |place| format!("{error} ({place})")))
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(cause: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, cause.to_string())
    }
}
