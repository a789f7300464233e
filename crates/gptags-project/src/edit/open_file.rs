//! One `.gptags` file, open for changes that leave the rest of it alone.

use super::list::{Entry, List};
use crate::{Error, ErrorKind};
use gptags_format::file::FIELDS;
use gptags_format::json::Value;
use gptags_format::text::{Encoding, Text};
use std::collections::BTreeMap;

pub(crate) const TAGS: &str = "tags";
pub(crate) const COMMENTS: &str = "comments";
pub(crate) const TYPES: &str = "types";
pub(crate) const REDIRECTS: &str = "redirects";
pub(crate) const SCOPES: &str = "scopes";
pub(crate) const META: &str = "meta";
pub(crate) const HISTORY: &str = "history";

const INDENT: &str = "  ";

/// The line ending that a text uses first.
pub(crate) fn newline(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct OpenFile {
    encoding: Encoding,
    newline: &'static str,
    head: String,
    fields: List,
    foot: String,
    /// The fields that are being changed, each with whether it had entries at first.
    opened: BTreeMap<&'static str, (List, bool)>,
}

/// The bracket that a known field's value starts with.
fn bracket(field: &str) -> char {
    if [TAGS, SCOPES].contains(&field) { '[' } else { '{' }
}

/// Whether a known field holds what gptags reads there. A file may use the name of a later field for something else.
pub(crate) fn has_usual_shape(field: &Entry) -> bool {
    let first = match field.key.as_str() {
        META => '{',
        HISTORY => '[',
        _ => '"',
    };
    let value = Value::parse(&field.value).ok().filter(|_| field.value.starts_with(bracket(&field.key)));
    let parts = value.and_then(|it| it.items().or_else(|| Some(it.members()?.into_iter().map(|it| it.1).collect())));
    parts.is_some_and(|parts| parts.iter().all(|part| part.raw().starts_with(first)))
}

impl OpenFile {
    /// Opens the text of a file without errors.
    pub fn open(text: &Text) -> Self {
        let (whole, newline) = (text.as_str(), newline(text.as_str()));
        let body = text.span_of(whole.trim());
        let fields = List::parse(whole.trim()).unwrap_or_else(|| List::new(true, &[newline, INDENT].concat(), newline));
        let (head, foot) = (whole[..body.start].to_owned(), whole[body.end..].to_owned());
        Self { encoding: text.encoding(), newline, head, fields, foot, opened: BTreeMap::new() }
    }

    /// A file without tags.
    pub fn new(registered: bool) -> Self {
        Self::open(&Text::new("", format!("{{\n  \"registered\": {registered},\n  \"tags\": []\n}}\n")))
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text())
    }

    pub fn text(&self) -> String {
        let mut fields = self.fields.clone();
        for (&field, (list, had_entries)) in &self.opened {
            match (list.entries.is_empty(), had_entries) {
                (true, false) => {}
                (true, true) if field != TAGS => {
                    fields.take(|key| key == field);
                    // A file with none of these fields would be taken for one that hides its tags in another.
                    if !fields.entries.iter().any(|entry| [TAGS, COMMENTS, TYPES, REDIRECTS].contains(&&*entry.key)) {
                        set_field(&mut fields, TAGS, "[]".to_owned());
                    }
                }
                _ => set_field(&mut fields, field, list.render()),
            }
        }
        [self.head.as_str(), &fields.render(), &self.foot].concat()
    }

    /// Refuses if a field was given entries although the file at `path` uses its name for something of its own.
    pub fn check_own_fields(&self, path: &str) -> Result<(), Error> {
        let is_filled = |field: &str| self.opened.get(field).is_some_and(|(list, _)| !list.entries.is_empty());
        let is_overwritten = |field: &&Entry| is_filled(&field.key) && !field.value.starts_with(bracket(&field.key));
        let Some(field) = self.fields.entries.iter().find(is_overwritten) else { return Ok(()) };
        let message = format!("{path} uses the field \"{}\" for something of its own, which would be lost", field.key);
        Err(Error::new(ErrorKind::Broken, message, "give that field another name"))
    }

    fn empty(&self, field: &str) -> List {
        let object = bracket(field) == '{';
        match self.fields.indent() {
            Some(indent) => {
                List::new(object, &[self.newline, indent, indent].concat(), &[self.newline, indent].concat())
            }
            None => List::new(object, "", ""),
        }
    }

    /// Changes one field. It is added when it gets its first entry and, but for the tags, goes with its last.
    pub fn edit<T>(&mut self, field: &'static str, change: impl FnOnce(&mut List) -> T) -> T {
        let mut opened = self.opened.remove(field).unwrap_or_else(|| self.open_field(field));
        let outcome = change(&mut opened.0);
        self.opened.insert(field, opened);
        outcome
    }

    /// A field's entries, and whether it has any. If the field is written several times, they are joined in the first.
    fn open_field(&mut self, field: &str) -> (List, bool) {
        let mut written: Option<List> = None;
        let mut is_first = true;
        self.fields.entries.retain(|entry| {
            if entry.key != field || !entry.value.starts_with(bracket(field)) {
                return true;
            }
            match (&mut written, List::parse(&entry.value)) {
                (Some(list), more) => list.insert(more.into_iter().flat_map(|it| it.entries).map(Entry::plain)),
                (None, list) => written = list,
            }
            std::mem::take(&mut is_first)
        });
        let had_entries = written.is_some();
        (written.unwrap_or_else(|| self.empty(field)), had_entries)
    }

    /// Sets a field that is not being [edited](Self::edit) to some JSON.
    pub fn set(&mut self, field: &str, value: String) {
        set_field(&mut self.fields, field, value);
    }

    /// Removes a field that is not being [edited](Self::edit).
    pub fn remove(&mut self, field: &str) {
        self.fields.take(|key| key == field);
    }

    /// The fields, without the changes of [`edit`](Self::edit).
    pub fn fields(&self) -> &[Entry] {
        &self.fields.entries
    }

    /// Gives the file its canonical form. Unknown fields keep their text, and those before all known ones stay there.
    pub fn format(&mut self) {
        let rank = |entry: &Entry| FIELDS.iter().position(|known| *known == entry.key);
        let fresh = List::new(true, &[self.newline, INDENT].concat(), self.newline);
        let mut fields = std::mem::replace(&mut self.fields, fresh).entries;
        let leading = fields.iter().take_while(|entry| rank(entry).is_none()).count();
        fields[leading..].sort_by_key(|entry| rank(entry).unwrap_or(FIELDS.len()));
        for mut field in fields {
            if rank(&field).is_some() && has_usual_shape(&field) {
                let mut list = self.empty(&field.key);
                list.insert(List::parse(&field.value).into_iter().flat_map(|list| list.entries).map(Entry::plain));
                list.entries.dedup_by(|a, b| (&a.key, &a.value) == (&b.key, &b.value));
                field.value = list.render();
            }
            self.fields.entries.push(Entry::raw(&field.key, field.value));
        }
        (self.head, self.foot) = (String::new(), self.newline.to_owned());
    }
}

/// A new field goes after those that come before it in the usual order.
fn set_field(fields: &mut List, field: &str, value: String) {
    if let Some(entry) = fields.get_mut(field) {
        entry.value = value;
        return;
    }
    let earlier = |entry: &Entry| FIELDS.iter().take_while(|known| **known != field).any(|known| *known == entry.key);
    let at = fields.entries.iter().rposition(earlier).map_or(0, |index| index + 1);
    fields.entries.insert(at, Entry::raw(field, value));
}
