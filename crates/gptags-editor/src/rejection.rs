//! Why a request was not carried out, in words that lead to the page's buttons and not to the command line.

use crate::details::shortened;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use gptags_format::diagnostic::Diagnostic;
use gptags_project::{Error, ErrorKind};

const MOST_LINES: usize = 6;

/// A message, and the status by which the page knows what to offer.
#[derive(Debug)]
pub(crate) struct Rejection {
    status: StatusCode,
    /// One line, and then those of the files that it quotes.
    pub message: String,
}

impl Rejection {
    pub fn new(message: impl Into<String>) -> Self {
        Self { status: StatusCode::UNPROCESSABLE_ENTITY, message: message.into() }
    }

    /// The request was based on files that have changed.
    pub fn stale(message: String) -> Self {
        Self { status: StatusCode::CONFLICT, message }
    }

    /// The edit goes ahead if the user agrees to more than was asked for.
    pub fn needs_consent(message: String) -> Self {
        Self { status: StatusCode::PRECONDITION_REQUIRED, message }
    }
}

impl From<Error> for Rejection {
    fn from(Error { kind, message, help, problems, .. }: Error) -> Self {
        let status = match kind {
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Shipped | ErrorKind::DropsValues => StatusCode::PRECONDITION_REQUIRED,
            ErrorKind::CommentsDiffer => StatusCode::PRECONDITION_FAILED,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        let helps = [&help].into_iter().chain(problems.iter().map(|problem| &problem.help));
        let help = remedy(kind).or_else(|| helps.map(String::as_str).find(|help| suits_page(help)));
        let mut lines = vec![joined(&message, help.unwrap_or_default())];
        lines.extend(problems.iter().filter_map(quoted).take(MOST_LINES));
        Self { status, message: lines.join("\n") }
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

/// What to press, for the errors whose own help is for the command line.
fn remedy(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::OldName => "choose another name, or type this one under New tag to use it again",
        ErrorKind::SpoilsSaves => "saves may hold it, so use Rename, Remove, or Change type with its values converted",
        ErrorKind::DropsValues => "tick the box to go on, or add another tag instead",
        _ => return None,
    })
}

fn quoted(Diagnostic { place, message, .. }: &Diagnostic) -> Option<String> {
    let place = place.as_ref()?;
    let line = place.excerpt.as_ref().map_or(message, |excerpt| &excerpt.line);
    Some(format!("{place}  {}", shortened(line.trim())))
}

fn suits_page(help: &str) -> bool {
    !help.is_empty() && !["`cargo gptags", " --", "\"registered\""].iter().any(|way| help.contains(way))
}

fn joined(message: &str, help: &str) -> String {
    if help.is_empty() { message.to_owned() } else { format!("{message}; {help}") }
}

/// A message, and its help unless that is for the command line or the JSON.
pub(crate) fn sentence(Diagnostic { message, help, .. }: &Diagnostic) -> String {
    joined(message, if suits_page(help) { help } else { "" })
}
