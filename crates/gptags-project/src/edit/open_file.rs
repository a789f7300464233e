//! One `.gptags` file, open for changes that leave the rest of it alone.

use super::list::{Entry, List};
use gptags_format::file::FIELDS;
use gptags_format::text::{Encoding, Text};

pub(crate) const TAGS: &str = "tags";
pub(crate) const COMMENTS: &str = "comments";
pub(crate) const TYPES: &str = "types";
pub(crate) const REDIRECTS: &str = "redirects";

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
}

impl OpenFile {
    /// Opens the text of a file without errors.
    pub fn open(text: &Text) -> Self {
        let (whole, newline) = (text.as_str(), newline(text.as_str()));
        let body = text.span_of(whole.trim());
        let fields = List::parse(whole.trim()).unwrap_or_else(|| List::new(true, &[newline, INDENT].concat(), newline));
        let (head, foot) = (whole[..body.start].to_owned(), whole[body.end..].to_owned());
        Self { encoding: text.encoding(), newline, head, fields, foot }
    }

    /// A file without tags.
    pub fn new(registered: bool) -> Self {
        Self::open(&Text::new("", format!("{{\n  \"registered\": {registered},\n  \"tags\": []\n}}\n")))
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&[self.head.as_str(), &self.fields.render(), &self.foot].concat())
    }

    fn empty(&self, field: &str) -> List {
        match self.fields.indent() {
            Some(indent) => {
                List::new(field != TAGS, &[self.newline, indent, indent].concat(), &[self.newline, indent].concat())
            }
            None => List::new(field != TAGS, "", ""),
        }
    }

    /// Changes one field. It is added when it gets its first entry and, but for the tags, goes with its last.
    pub fn edit<T>(&mut self, field: &str, change: impl FnOnce(&mut List) -> T) -> T {
        let written = self.fields.get_mut(field).and_then(|entry| List::parse(&entry.value));
        let was_empty = written.is_none();
        let mut list = written.unwrap_or_else(|| self.empty(field));
        let outcome = change(&mut list);
        match (list.entries.is_empty(), was_empty) {
            (true, true) => {}
            (true, false) if field != TAGS => {
                self.fields.take(|key| key == field);
                // A file with none of the known fields would be taken for one that hides its tags in another.
                if !self.fields.entries.iter().any(|entry| FIELDS[1..].contains(&entry.key.as_str())) {
                    self.set(TAGS, "[]".to_owned());
                }
            }
            _ => self.set(field, list.render()),
        }
        outcome
    }

    /// Sets a known field to some JSON. A new one goes after those that come before it in the usual order.
    pub fn set(&mut self, field: &str, value: String) {
        if let Some(entry) = self.fields.get_mut(field) {
            entry.value = value;
            return;
        }
        let earlier =
            |entry: &Entry| FIELDS.iter().take_while(|known| **known != field).any(|known| *known == entry.key);
        let at = self.fields.entries.iter().rposition(earlier).map_or(0, |index| index + 1);
        self.fields.entries.insert(at, Entry::raw(field, value));
    }

    /// Gives the file its canonical form. Unknown fields keep their text, and those before all known ones stay there.
    pub fn format(&mut self) {
        let rank = |entry: &Entry| FIELDS.iter().position(|known| *known == entry.key);
        let fresh = List::new(true, &[self.newline, INDENT].concat(), self.newline);
        let mut fields = std::mem::replace(&mut self.fields, fresh).entries;
        let leading = fields.iter().take_while(|entry| rank(entry).is_none()).count();
        fields[leading..].sort_by_key(|entry| rank(entry).unwrap_or(FIELDS.len()));
        for mut field in fields {
            if rank(&field).is_some_and(|rank| rank > 0) {
                let mut list = self.empty(&field.key);
                list.insert(List::parse(&field.value).into_iter().flat_map(|list| list.entries).map(Entry::plain));
                list.entries.dedup_by(|a, b| (&a.key, &a.value) == (&b.key, &b.value));
                field.value = list.render();
            }
            self.fields.entries.push(field.plain());
        }
        (self.head, self.foot) = (String::new(), self.newline.to_owned());
    }
}
