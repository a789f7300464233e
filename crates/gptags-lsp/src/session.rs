//! The editor's open documents, and the projects that they belong to.

use crate::lines::{self, Lines};
use crate::projects::{Project, Projects};
use crate::protocol::{Client, ContentChange, Params, TextDocument};
use crate::uri;
use gptags_project::Workspace;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard};

pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i64>,
    pub text: String,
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
            self.set_buffer(Some(self.text.clone()));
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
    pub lines: Lines<'a>,
    /// The request's position or range.
    pub span: Range<usize>,
}

impl Session {
    pub fn open(&mut self, TextDocument { uri, version, text }: TextDocument) {
        let Some(file) = uri::to_path(&uri) else { return };
        let home = self.projects.of_file(&file);
        let is_on_disk = file.exists();
        let document = Document { uri, version, text, home, is_ahead: true, is_unchecked: true, is_on_disk };
        self.documents.insert(file, document);
    }

    pub fn change(&mut self, target: &TextDocument, changes: Vec<ContentChange>) {
        let Some(document) = uri::to_path(&target.uri).and_then(|file| self.documents.get_mut(&file)) else { return };
        for ContentChange { range, text } in changes {
            match range {
                Some(range) => lines::replace(&mut document.text, range, &text),
                None => document.text = text,
            }
        }
        (document.version, document.is_ahead, document.is_unchecked) = (target.version, true, true);
    }

    pub fn close(&mut self, uri: &str) {
        if let Some(document) = uri::to_path(uri).and_then(|file| self.documents.remove(&file)) {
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
    pub fn catch_up_to_complete(&mut self, uri: &str) {
        let is_tag_file = |(project, path): &(Arc<Project>, String)| project.workspace().file(path).is_ok();
        let can_wait = |document: &Document| document.uri == uri && document.home.as_ref().is_some_and(is_tag_file);
        self.documents.values_mut().filter(|document| !can_wait(document)).for_each(Document::catch_up);
    }

    /// `None` if the request's document is not open, or in no project.
    pub fn subject(&self, params: &Params) -> Option<Subject<'_>> {
        let document = self.documents.get(&uri::to_path(&params.text_document.uri)?)?;
        let ((project, path), lines) = (document.home.as_ref()?, Lines::new(&document.text));
        let offset = params.position.map(|position| lines.offset(position));
        let span = offset.map(|offset| offset..offset).or(params.range.map(|range| lines.span(range)))?;
        Some(Subject { workspace: project.workspace(), path, lines, span })
    }

    pub fn uri(&self, file: &Path) -> String {
        self.documents.get(file).map_or_else(|| uri::from_path(file), |document| document.uri.clone())
    }

    /// Gives `read` the lines of a project's file, as the editor has or would have them.
    pub fn with_lines<T>(&self, workspace: &Workspace, path: &str, read: impl FnOnce(&Lines<'_>) -> T) -> T {
        match self.documents.get(&workspace.root().join(path)) {
            Some(document) => read(&Lines::new(&document.text)),
            None => read(&Lines::new(workspace.text(path).unwrap_or_default().as_str())),
        }
    }

    /// The protocol's locations for spans in a project's files, in the same order.
    pub fn locations(&self, workspace: &Workspace, places: &[(&str, Range<usize>)]) -> Vec<Value> {
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_key(|&index| places[index].0);
        let mut locations = vec![Value::Null; places.len()];
        for in_file in order.chunk_by(|&a, &b| places[a].0 == places[b].0) {
            let path = places[in_file[0]].0;
            let uri = self.uri(&workspace.root().join(path));
            self.with_lines(workspace, path, |lines| {
                for &index in in_file {
                    locations[index] = json!({ "uri": uri, "range": lines.range(&places[index].1) });
                }
            });
        }
        locations
    }
}
