//! The editor's open documents, and the projects that they belong to.

use crate::client::Client;
use crate::lines::Lines;
use crate::projects::{Project, Projects};
use gptags_project::Workspace;
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, TextDocumentPositionParams, Url};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard};

pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: Url,
    pub version: i32,
    pub lines: Lines,
    /// Its project, and its path from that root.
    pub home: Option<(Arc<Project>, String)>,
    /// Whether the workspace has yet to be given this text.
    is_ahead: bool,
    /// Whether its diagnostics have yet to be sent for this text.
    pub is_unchecked: bool,
    /// Whether its file existed at the last look.
    is_on_disk: bool,
}

impl Document {
    fn catch_up(&mut self) {
        if std::mem::take(&mut self.is_ahead) {
            self.set_buffer(Some(self.lines.text()));
        }
    }

    fn set_buffer(&self, text: Option<String>) {
        if let Some((project, path)) = &self.home {
            // This fails only while the root is gone, and the watcher sees it come back.
            let _ = project.workspace().set_buffer(path, text);
        }
    }
}

pub(crate) struct Session {
    pub client: Client,
    pub projects: Projects,
    pub documents: BTreeMap<PathBuf, Document>,
}

/// What a request about one document works with.
pub(crate) struct Subject<'a> {
    pub workspace: MutexGuard<'a, Workspace>,
    /// The document's path from the root.
    pub path: &'a str,
    pub lines: &'a Lines,
    /// The request's position or range.
    pub span: Range<usize>,
}

impl Session {
    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(file) = to_path(&uri) else { return };
        let home = self.projects.of_file(&file);
        let (lines, is_on_disk) = (Lines::new(&text), file.exists());
        let document = Document { uri, version, lines, home, is_ahead: true, is_unchecked: true, is_on_disk };
        self.documents.insert(file, document);
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let Some(document) = to_path(&text_document.uri).and_then(|file| self.documents.get_mut(&file)) else { return };
        for change in content_changes {
            match change.range {
                Some(range) => document.lines.replace(range, &change.text),
                None => document.lines = Lines::new(&change.text),
            }
        }
        (document.version, document.is_ahead, document.is_unchecked) = (text_document.version, true, true);
    }

    pub fn close(&mut self, uri: &Url) {
        if let Some(document) = to_path(uri).and_then(|file| self.documents.remove(&file)) {
            document.set_buffer(None);
        }
    }

    /// Editors keep a deleted file open, as after a switch of branches. It counts again when it is edited or comes back.
    pub fn follow_deletions(&mut self) {
        for (file, document) in &mut self.documents {
            let was_on_disk = std::mem::replace(&mut document.is_on_disk, file.exists());
            if was_on_disk != document.is_on_disk {
                document.is_ahead = document.is_on_disk;
                document.set_buffer(None);
            }
        }
    }

    /// Looks again for the project of one document, or of all.
    pub fn find_homes(&mut self, only: Option<&Path>) {
        for (file, document) in self.documents.iter_mut().filter(|(file, _)| only.is_none_or(|only| only == *file)) {
            let home = self.projects.of_file(file);
            let project = |home: &Option<(Arc<Project>, _)>| home.as_ref().map(|(project, _)| Arc::as_ptr(project));
            if project(&home) != project(&document.home) {
                (document.home, document.is_ahead, document.is_unchecked) = (home, true, true);
            }
        }
    }

    /// Gives the workspaces the text that was typed. A run of keys is thus parsed once.
    pub fn catch_up(&mut self) {
        self.documents.values_mut().for_each(Document::catch_up);
    }

    /// The same for a completion, which in a tag file needs only the document's own text.
    pub fn catch_up_to_complete(&mut self, uri: &Value) {
        let is_tag_file = |(project, path): &(Arc<Project>, String)| project.workspace().file(path).is_ok();
        let can_wait =
            |document: &Document| *uri == document.uri.as_str() && document.home.as_ref().is_some_and(is_tag_file);
        self.documents.values_mut().filter(|document| !can_wait(document)).for_each(Document::catch_up);
    }

    /// `None` if the request's document is not open, or in no project.
    pub fn subject(&self, uri: &Url, range: lsp_types::Range) -> Option<Subject<'_>> {
        let Document { home, lines, .. } = self.documents.get(&to_path(uri)?)?;
        let (project, path) = home.as_ref()?;
        Some(Subject { workspace: project.workspace(), path, lines, span: lines.span(range) })
    }

    pub fn subject_at(&self, at: &TextDocumentPositionParams) -> Option<Subject<'_>> {
        self.subject(&at.text_document.uri, lsp_types::Range::new(at.position, at.position))
    }

    pub fn uri(&self, file: &Path) -> String {
        let spelt = self.documents.get(file).map(|document| document.uri.clone());
        spelt.or_else(|| Url::from_file_path(file).ok()).map(String::from).unwrap_or_default()
    }

    /// The lines of a project's file, as the editor has or would have them.
    pub fn lines(&self, workspace: &Workspace, path: &str) -> Lines {
        match self.documents.get(&workspace.root().join(path)) {
            Some(document) => document.lines.clone(),
            None => Lines::new(workspace.text(path).unwrap_or_default().as_str()),
        }
    }

    /// The protocol's locations for spans in a project's files, in the same order.
    pub fn locations(&self, workspace: &Workspace, places: &[(&str, Range<usize>)]) -> Vec<Value> {
        let mut files = BTreeMap::new();
        let locations = places.iter().map(|(path, span)| {
            let read = || (self.uri(&workspace.root().join(path)), self.lines(workspace, path));
            let (uri, lines) = files.entry(path).or_insert_with(read);
            json!({ "uri": uri, "range": lines.range(span) })
        });
        locations.collect()
    }
}

/// `None` if the URI is not that of a file on this system.
pub(crate) fn to_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
