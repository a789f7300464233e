//! One `.gptags` file, read on its own.

use crate::fault::{self, Fault, Kind, Place};
use crate::json::{self, Value};
use crate::name::{self, quoted};
use crate::suggest;
use crate::text::Text;
use crate::value::{self, ValueType};
use std::ops::Range;

/// The fields that gptags reads. Any other is allowed, and tools keep it.
pub const FIELDS: [&str; 5] = ["registered", "tags", "comments", "types", "redirects"];

/// Something in a file, with where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spanned<T = String> {
    /// The thing.
    pub value: T,
    /// Its byte offsets in the decoded text, quotes included.
    pub span: Range<usize>,
}

/// A `.gptags` file. It holds what could be read, and a fault for all that could not: every name in it is legal.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The decoded text; empty if it could not be decoded.
    pub text: Text,
    /// False for a draft. A file too broken to tell counts as registered, so that its faults are heard.
    pub registered: bool,
    /// The listed tags, in the file's order, repeats included.
    pub tags: Vec<Spanned>,
    /// Tag and comment.
    pub comments: Vec<(Spanned, Spanned)>,
    /// Tag and type.
    pub types: Vec<(Spanned, Spanned<ValueType>)>,
    /// Old name and new name.
    pub redirects: Vec<(Spanned, Spanned)>,
    /// The faults that show without looking at other files, in reading order.
    pub faults: Vec<Fault>,
}

impl Document {
    /// Reads a file's bytes. `path` is what faults call it.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        let text = match Text::decode(path, bytes) {
            Ok(text) => text,
            Err(fault) => {
                return Self { registered: !says_draft(&String::from_utf8_lossy(bytes)), ..Self::unreadable(fault) };
            }
        };
        let mut reader = Reader { text: &text, document: Self::default() };
        match Value::parse(text.as_str()) {
            Ok(root) => reader.root(root),
            Err(_) => reader.broken(),
        }
        let mut document = reader.document;
        fault::sort(&mut document.faults);
        Self { text, ..document }
    }

    /// A file of which nothing is known but `fault`.
    pub fn unreadable(fault: Fault) -> Self {
        let text = Text::new(&fault.place.path, String::new());
        Self { text, registered: true, faults: vec![fault], ..Self::default() }
    }

    /// What faults call the file.
    pub fn path(&self) -> &str {
        self.text.path()
    }

    /// Where something of this file stands.
    pub fn place<T>(&self, item: &Spanned<T>) -> Place {
        self.text.place(item.span.clone())
    }
}

/// Whether a text that is not JSON plainly means to be a draft.
fn says_draft(text: &str) -> bool {
    let says = |word| {
        (text.split("\"registered\"").skip(1))
            .any(|rest| rest.trim_start().strip_prefix(':').is_some_and(|rest| rest.trim_start().starts_with(word)))
    };
    says("false") && !says("true")
}

struct Reader<'a> {
    text: &'a Text,
    document: Document,
}

impl Reader<'_> {
    fn fault(&mut self, at: Value<'_>, kind: Kind, message: String, help: impl Into<String>) {
        fault::add(&mut self.document.faults, || self.text.place(at.span()).fault(kind, message, help));
    }

    fn wrong_type(&mut self, value: Value<'_>, what: &str, wanted: &str, example: &str) {
        let (message, help) = match value.kind() {
            found if found == wanted => (format!("{what} has half of a \\u surrogate pair"), "remove it".to_owned()),
            found => (format!("{what} must be {wanted}, but is {found}"), format!("write it like {example}")),
        };
        self.fault(value, Kind::Field, message, help);
    }

    fn broken(&mut self) {
        let blanked = json::blank_extensions(self.text, &mut self.document.faults);
        match Value::parse(&blanked) {
            Ok(root) => self.root(root),
            Err(error) => {
                fault::add(&mut self.document.faults, || json::syntax_fault(self.text, &blanked, &error));
                self.document.registered = !says_draft(&blanked);
            }
        }
    }

    fn root(&mut self, root: Value<'_>) {
        let Some(members) = root.members() else {
            self.document.registered = true;
            return self.wrong_type(root, "the file", "an object", r#"{"registered": true, "tags": ["Effects.Buff"]}"#);
        };
        let keys: Vec<String> = members.iter().map(|(key, _)| key.as_string().unwrap_or_default()).collect();
        let missing: Vec<&str> = FIELDS.into_iter().filter(|field| !keys.iter().any(|key| key == field)).collect();
        let faults_before = self.document.faults.len();
        let mut seen = Vec::new();
        for (&(key, value), field) in members.iter().zip(&keys) {
            if !FIELDS.contains(&field.as_str()) {
                self.unknown_field(key, value, field, &missing);
                continue;
            }
            if seen.contains(&field) {
                self.fault(key, Kind::Field, format!("the field \"{field}\" stands twice"), "join the two");
            } else {
                seen.push(field);
            }
            self.field(field, value);
        }
        // A file of redirects or types alone is fine. One that gives nothing most likely hides its tags in a stray field.
        let gives_nothing = FIELDS[1..].iter().all(|field| missing.contains(field));
        if gives_nothing && self.document.faults.len() == faults_before {
            let stray = members.iter().zip(&keys).find(|((_, value), _)| value.raw().starts_with(['[', '{']));
            if let Some((&(key, _), field)) = stray {
                let message = format!("the file has no \"tags\" field, and {} is not read", quoted(field));
                self.fault(key, Kind::Field, message, "rename it to \"tags\", or add \"tags\": []");
            }
        }
    }

    /// A field that is a slip for a missing one is a fault: ignoring it would silently lose what it holds.
    fn unknown_field(&mut self, key: Value<'_>, value: Value<'_>, field: &str, missing: &[&str]) {
        let Some(&meant) = suggest::nearest(field.trim(), FIELDS).first().filter(|_| !field.contains('.')) else {
            return;
        };
        let fits = match meant {
            "registered" => value.as_bool().is_some(),
            "tags" => value.raw().starts_with('['),
            _ => value.raw().starts_with('{'),
        };
        if (field.trim().eq_ignore_ascii_case(meant) && (fits || missing.contains(&meant)))
            || (fits && missing.contains(&meant))
        {
            self.document.registered |= meant == "registered" && value.as_bool() != Some(false);
            self.fault(key, Kind::Field, format!("unknown field {}", quoted(field)), format!("write \"{meant}\""));
        }
    }

    fn field(&mut self, field: &str, value: Value<'_>) {
        match field {
            "registered" => {
                self.document.registered |= value.as_bool() != Some(false);
                if value.as_bool().is_none() {
                    self.wrong_type(value, "\"registered\"", "true or false", "\"registered\": true");
                }
            }
            "tags" => {
                let Some(items) = value.items() else {
                    return self.wrong_type(value, "\"tags\"", "a list", "[\"Effects.Buff\"]");
                };
                for item in items {
                    if let Some(tag) = self.name(item) {
                        self.document.tags.push(tag);
                    }
                }
            }
            "comments" => {
                let example = r#"{"Status.OnFire": "Loses health each turn."}"#;
                let pairs =
                    self.pairs(field, value, example, |this, text| this.string(text, "a comment", "\"Burns.\""));
                self.document.comments.extend(pairs);
            }
            "types" => {
                let pairs = self.pairs(field, value, r#"{"Stat.Health": "f32"}"#, Self::value_type);
                self.document.types.extend(pairs);
            }
            _ => {
                let pairs = self.pairs(field, value, r#"{"Status.Burning": "Status.OnFire"}"#, Self::name);
                self.document.redirects.extend(pairs);
            }
        }
    }

    fn pairs<T>(
        &mut self,
        field: &str,
        object: Value<'_>,
        example: &str,
        read: impl Fn(&mut Self, Value<'_>) -> Option<T>,
    ) -> Vec<(Spanned, T)> {
        let Some(members) = object.members() else {
            self.wrong_type(object, &format!("\"{field}\""), "an object", example);
            return Vec::new();
        };
        members.into_iter().filter_map(|(key, value)| self.name(key).zip(read(self, value))).collect()
    }

    fn string(&mut self, value: Value<'_>, what: &str, example: &str) -> Option<Spanned> {
        let text = value.as_string();
        if text.is_none() {
            self.wrong_type(value, what, "a string", example);
        }
        Some(Spanned { value: text?, span: value.span() })
    }

    fn name(&mut self, value: Value<'_>) -> Option<Spanned> {
        let text = self.string(value, "a tag's name", "\"Effects.Buff\"")?;
        let Err(error) = name::validate(&text.value) else { return Some(text) };
        // All before the fault is plain ASCII, so its offset holds in the file too unless that was written with escapes.
        let mut span = text.span;
        if error.offset() > 0 && value.raw()[1..].starts_with(&text.value[..error.offset()]) {
            span.start += 1 + error.offset();
        }
        let message = || format!("{} is not a legal tag name: {error}", quoted(&text.value));
        fault::add(&mut self.document.faults, || self.text.place(span).fault(Kind::Name, message(), ""));
        None
    }

    fn value_type(&mut self, value: Value<'_>) -> Option<Spanned<ValueType>> {
        let text = self.string(value, "a type", "\"f32\"")?;
        let ty = ValueType::from_name(&text.value);
        if ty.is_none() {
            self.fault(value, Kind::Type, format!("unknown type {}", quoted(&text.value)), value::type_advice());
        }
        Some(Spanned { value: ty?, span: text.span })
    }
}
