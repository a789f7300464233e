//! Sends what `check` says of each file.

use crate::client;
use crate::lines::Lines;
use crate::session::Session;
use gptags_format::diagnostic::{Diagnostic, Kind, Severity};
use gptags_project::Workspace;
use lsp_server::Notification;
use lsp_types::{DiagnosticSeverity, DiagnosticTag};
use serde_json::{Value, json};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What the editor has been told.
#[derive(Default)]
pub(crate) struct Diagnostics {
    /// The files that have any.
    sent: BTreeMap<PathBuf, Vec<Value>>,
    /// The problems that are in no file, and went to the log.
    logged: BTreeSet<String>,
}

impl Diagnostics {
    /// Checks only the documents that were opened or edited.
    pub fn check_edited(&mut self, session: &mut Session) {
        session.catch_up();
        let edited = session.documents.iter_mut().filter_map(|(file, document)| {
            let is_unchecked = std::mem::take(&mut document.is_unchecked);
            Some((file.clone(), document.home.clone().filter(|_| is_unchecked)?))
        });
        for (file, (project, path)) in edited.collect::<Vec<_>>() {
            let workspace = project.workspace();
            self.send(session, &file, translate(session, &workspace, &path, &workspace.file_problems(&path)));
        }
    }

    /// Checks every file, and sends what has changed.
    pub fn check_all(&mut self, session: &mut Session) {
        session.catch_up();
        let mut now: BTreeMap<PathBuf, Vec<Value>> = self.sent.keys().map(|file| (file.clone(), Vec::new())).collect();
        for project in session.projects.iter() {
            let workspace = project.workspace();
            for in_file in workspace.check(&[]).chunk_by(|a, b| a.path() == b.path()) {
                let Some(path) = in_file[0].path() else {
                    let new = in_file.iter().map(Diagnostic::advice_text).filter(|it| self.logged.insert(it.clone()));
                    new.for_each(|message| client::log(&message));
                    continue;
                };
                now.insert(project.root.join(path), translate(session, &workspace, path, in_file));
            }
        }
        for (file, diagnostics) in now {
            if self.sent.get(&file).map_or(&[][..], Vec::as_slice) != diagnostics {
                self.send(session, &file, diagnostics);
            }
        }
    }

    fn send(&mut self, session: &Session, file: &Path, diagnostics: Vec<Value>) {
        let mut params = json!({ "uri": session.uri(file), "diagnostics": diagnostics });
        if let Some(document) = session.documents.get(file) {
            params["version"] = document.version.into();
        }
        client::send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
        match diagnostics.is_empty() {
            true => self.sent.remove(file),
            false => self.sent.insert(file.to_owned(), diagnostics),
        };
    }
}

fn translate(session: &Session, workspace: &Workspace, path: &str, problems: &[Diagnostic]) -> Vec<Value> {
    let is_ours =
        |problem: &&Diagnostic| session.client.wants_compiler_problems || !workspace.compiler_reports(problem);
    let lines = LazyCell::new(|| session.lines(workspace, path));
    problems.iter().filter(is_ours).map(|problem| to_json(problem, &lines)).collect()
}

pub(crate) fn to_json(problem: &Diagnostic, lines: &Lines) -> Value {
    let severity = match problem.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    let tags = Vec::from_iter((problem.kind == Kind::OldName).then_some(DiagnosticTag::DEPRECATED));
    let (range, message) = (lines.range(&problem.span), problem.advice_text());
    json!({ "range": range, "severity": severity, "source": "gptags", "message": message, "tags": tags })
}
