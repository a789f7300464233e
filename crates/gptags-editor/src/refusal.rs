//! Why a request was not carried out, as the page shows it.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use gptags_format::diagnostic::Diagnostic;
use gptags_project::{Error, ErrorKind};

/// A message, and the status by which the page knows what to offer.
#[derive(Debug)]
pub(crate) struct Refusal(StatusCode, String);

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, message.into())
    }

    /// The request was based on files that have changed.
    pub fn stale(message: String) -> Self {
        Self(StatusCode::CONFLICT, message)
    }

    /// The edit goes ahead if the user agrees to more than was asked for.
    pub fn needs_consent(message: String) -> Self {
        Self(StatusCode::PRECONDITION_REQUIRED, message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match (error.kind, error.problems.first()) {
            (ErrorKind::Conflict, _) => Self::stale(error.to_string()),
            // The help names a flag of the command line.
            (ErrorKind::Shipped | ErrorKind::DropsValues, _) => Self::needs_consent(error.message),
            (ErrorKind::OldName, _) if error.help.contains("--") => Self::new(error.message),
            (ErrorKind::CommentsDiffer, _) => {
                let quoted =
                    |comment: &Diagnostic| format!("“{}” in {}", comment.message, comment.path().unwrap_or_default());
                let comments = Vec::from_iter(error.problems.iter().map(quoted)).join(", and ");
                Self(StatusCode::PRECONDITION_FAILED, format!("{error}: {comments}"))
            }
            (ErrorKind::Broken, Some(cause)) => Self::new(format!("{error} ({cause})")),
            _ => Self::new(error.to_string()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
