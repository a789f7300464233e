//! One `.gptags` file, read on its own.

mod history;
mod lenient;

use crate::diagnostic::{self, Diagnostic, Kind, Place};
use crate::history::Earlier;
use crate::json::{self, Value};
use crate::name::{self, quoted};
use crate::notes::Note;
use crate::suggest;
use crate::text::Text;
use crate::value::{self, ValueType};
use std::ops::Range;

/// The fields that gptags reads. Any other is allowed, and tools keep it.
pub const FIELDS: [&str; 8] = ["registered", "tags", "comments", "types", "redirects", "scopes", "meta", "history"];
/// The fields of the first release, in which a mistake is an error.
const STRICT_FIELDS: &[&str] = FIELDS.split_at(5).0;
/// The later fields, in which a mistake is a warning. See [`lenient`].
const LENIENT_FIELDS: &[&str] = FIELDS.split_at(5).1;

/// A value from a file, with its position there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spanned<T = String> {
    /// The value.
    pub value: T,
    /// Its byte offsets in the decoded text, quotes included.
    pub span: Range<usize>,
}

/// A `.gptags` file. It holds what could be read, and a diagnostic for all that could not. Every name in it is legal.
#[derive(Clone, Debug, Default)]
pub struct TagFile {
    /// The decoded text; empty if it could not be decoded.
    pub text: Text,
    /// False for a draft. A file too broken to tell counts as registered, so that its errors are reported.
    pub registered: bool,
    /// The listed tags, in the file's order, repeats included.
    pub tags: Vec<Spanned>,
    /// Tag and comment.
    pub comments: Vec<(Spanned, Spanned)>,
    /// Tag and type.
    pub types: Vec<(Spanned, Spanned<ValueType>)>,
    /// Old name and new name.
    pub redirects: Vec<(Spanned, Spanned)>,
    /// Tag and family, for each type such as `tag:Classes`. The family's span is that of its name, without quotes. Such
    /// a tag is in `types` too, as a `tag`.
    pub families: Vec<(Spanned, Spanned)>,
    /// The scopes that rules may name, repeats included.
    pub scopes: Vec<Spanned>,
    /// Tag, key and value.
    pub meta: Vec<(Spanned, Spanned, Spanned)>,
    /// Names and their earlier meanings, oldest first. No list is empty.
    pub history: Vec<(Spanned, Vec<Spanned<Earlier>>)>,
    /// What is wrong with it that shows without looking at other files, in reading order.
    pub diagnostics: Vec<Diagnostic>,
}

impl TagFile {
    /// Reads a file's bytes. Diagnostics call it `path`.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        match Text::decode(path, bytes) {
            Ok(text) => Self::from_text(text),
            Err(error) => Self { registered: !says_draft(&String::from_utf8_lossy(bytes)), ..Self::unreadable(error) },
        }
    }

    /// Reads a file that is decoded already.
    pub fn from_text(text: Text) -> Self {
        let mut reader = Reader { text: &text, file: Self::default(), warnings: Vec::new() };
        match Value::parse(text.as_str()) {
            Ok(root) => reader.root(root),
            Err(_) => reader.broken_json(),
        }
        let mut file = reader.file;
        file.diagnostics.extend(reader.warnings);
        diagnostic::sort(&mut file.diagnostics);
        Self { text, ..file }
    }

    /// A file of which nothing is known but why it could not be read.
    pub fn unreadable(error: Diagnostic) -> Self {
        let text = Text::new(error.path().unwrap_or_default(), String::new());
        Self { text, registered: true, diagnostics: vec![error], ..Self::default() }
    }

    /// The name that diagnostics give the file.
    pub fn path(&self) -> &str {
        self.text.path()
    }

    /// Its comments and metadata.
    pub fn notes(&self) -> impl Iterator<Item = Note<'_>> {
        let comments = self.comments.iter().map(|(tag, text)| (tag, None, text));
        let all = comments.chain(self.meta.iter().map(|(tag, key, text)| (tag, Some(key.value.as_str()), text)));
        all.map(|(tag, key, text)| Note { tag: &tag.value, key, text: &text.value })
    }

    /// The line and column of a value of this file.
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
    file: TagFile,
    /// Kept apart, so that they do not count towards the limit on errors.
    warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn report(&mut self, span: Range<usize>, found: Diagnostic) {
        diagnostic::add(&mut self.file.diagnostics, || found.at(self.text, span));
    }

    fn field_error(&mut self, at: Value<'_>, message: String, help: impl Into<String>) {
        self.report(at.span(), Diagnostic::error(Kind::Field, message).help(help));
    }

    fn wrong_type(&mut self, value: Value<'_>, what: &str, wanted: &str, example: &str) {
        let (message, help) = match value.kind() {
            found if found == wanted => (format!("{what} has half of a \\u surrogate pair"), "remove it".to_owned()),
            found => (format!("{what} must be {wanted}, but is {found}"), format!("write it like {example}")),
        };
        self.field_error(value, message, help);
    }

    /// Says why the text is not JSON. If comments and trailing commas are the only cause, it reads the rest too.
    fn broken_json(&mut self) {
        let blanked = json::blank_comments_and_commas(self.text, &mut self.file.diagnostics);
        match Value::parse(&blanked) {
            Ok(root) => self.root(root),
            Err(error) => {
                diagnostic::add(&mut self.file.diagnostics, || json::syntax_error(self.text, &blanked, &error));
                self.file.registered = !says_draft(&blanked);
            }
        }
    }

    fn root(&mut self, root: Value<'_>) {
        let Some(members) = root.members() else {
            self.file.registered = true;
            return self.wrong_type(root, "the file", "an object", r#"{"registered": true, "tags": ["Effects.Buff"]}"#);
        };
        let keys: Vec<String> = members.iter().map(|(key, _)| key.as_string().unwrap_or_default()).collect();
        let missing: Vec<&str> =
            STRICT_FIELDS.iter().copied().filter(|field| !keys.iter().any(|key| key == field)).collect();
        let errors_before = self.file.diagnostics.len();
        let mut seen = Vec::new();
        for (&(key, value), field) in members.iter().zip(&keys) {
            if LENIENT_FIELDS.contains(&field.as_str()) {
                self.lenient_field(field, value);
                continue;
            }
            if !FIELDS.contains(&field.as_str()) {
                self.near_lenient_field(key, value, field);
                self.unknown_field(key, value, field, &missing);
                continue;
            }
            if seen.contains(&field) {
                self.field_error(key, format!("the field \"{field}\" is written twice"), "join the two");
            } else {
                seen.push(field);
            }
            self.field(field, value);
        }
        // A file of redirects or types alone is fine. One with none of our fields most likely has its tags under another name.
        let gives_nothing = STRICT_FIELDS[1..].iter().all(|field| missing.contains(field));
        if gives_nothing && self.file.diagnostics.len() == errors_before {
            let stray = members
                .iter()
                .zip(&keys)
                .find(|((_, value), field)| value.raw().starts_with(['[', '{']) && !FIELDS.contains(&field.as_str()));
            if let Some((&(key, _), field)) = stray {
                let message = format!("the file has no \"tags\" field, and {} is not read", quoted(field));
                self.field_error(key, message, "rename it to \"tags\", or add \"tags\": []");
            }
        }
    }

    /// Unknown fields are allowed, except a misspelling of one of ours: ignoring that would silently lose what it holds.
    fn unknown_field(&mut self, key: Value<'_>, value: Value<'_>, field: &str, missing: &[&str]) {
        let Some(&meant) =
            suggest::nearest(field.trim(), STRICT_FIELDS.iter().copied()).first().filter(|_| !field.contains('.'))
        else {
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
            self.file.registered |= meant == "registered" && value.as_bool() != Some(false);
            self.field_error(key, format!("unknown field {}", quoted(field)), format!("write \"{meant}\""));
        }
    }

    fn field(&mut self, field: &str, value: Value<'_>) {
        match field {
            "registered" => {
                self.file.registered |= value.as_bool() != Some(false);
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
                        self.file.tags.push(tag);
                    }
                }
            }
            "comments" => {
                let example = r#"{"Status.OnFire": "Loses health each turn."}"#;
                let pairs =
                    self.pairs(field, value, example, |this, text| this.string(text, "a comment", "\"Burns.\""));
                self.file.comments.extend(pairs);
            }
            "types" => {
                for (tag, (ty, family)) in self.pairs(field, value, r#"{"Stat.Health": "f32"}"#, Self::value_type) {
                    self.file.families.extend(family.map(|family| (tag.clone(), family)));
                    self.file.types.push((tag, ty));
                }
            }
            _ => {
                let pairs = self.pairs(field, value, r#"{"Status.Burning": "Status.OnFire"}"#, Self::name);
                self.file.redirects.extend(pairs);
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
        let Err(error) = name::check(&text.value) else { return Some(text) };
        // Point at the illegal character, unless escapes before it make its offset in the file a different one.
        let (offset, mut span) = (error.span.start, text.span);
        if offset > 0 && value.raw()[1..].starts_with(&text.value[..offset]) {
            span.start += 1 + offset;
        }
        self.report(span, error);
        None
    }

    /// A type, and the family that it names, if any.
    fn value_type(&mut self, value: Value<'_>) -> Option<(Spanned<ValueType>, Option<Spanned>)> {
        let Spanned { value: text, span } = self.string(value, "a type", "\"f32\"")?;
        let Some(family) = text.strip_prefix(value::FAMILY_PREFIX) else {
            let ty = value::parse_type(&text).map_err(|error| self.report(value.span(), error)).ok()?;
            return Some((Spanned { value: ty, span }, None));
        };
        // The name runs to the closing quote. It starts after the first colon, which may be written as an escape.
        let raw = value.raw().to_ascii_lowercase();
        let ends = [":", "\\u003a"].into_iter().filter_map(|colon| Some(raw.find(colon)? + colon.len()));
        let family_span = span.start + ends.min().unwrap_or(1)..span.end - 1;
        name::check(family).map_err(|error| self.report(family_span.clone(), error)).ok()?;
        Some((Spanned { value: ValueType::Tag, span }, Some(Spanned { value: family.to_owned(), span: family_span })))
    }
}
