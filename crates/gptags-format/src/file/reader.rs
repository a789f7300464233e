//! Reads the fields of a tag file, and reports all that is wrong with them.

use super::{FIELDS, Spanned, TagFile, says_draft};
use crate::diagnostic::{self, Diagnostic, Kind, Severity};
use crate::history::{Earlier, Meaning};
use crate::json::{self, Value};
use crate::name::{self, quoted};
use crate::text::Text;
use crate::value::{self, FAMILY_PREFIX, ValueType};
use crate::{limits, suggest};
use std::ops::Range;

const HISTORY: &str = r#"{"Stat.Strength": [{"type": "i32"}], "Task.Fetch": [{"became": "Task.Deliver"}]}"#;
const META: &str = r#"{"Element.Fire": {"icon": "fire.png"}}"#;

/// All of a file but its text.
pub(super) fn read(text: &Text) -> TagFile {
    let mut reader = Reader { text, file: TagFile::default(), warnings: Vec::new() };
    match Value::parse(text.as_str()) {
        Ok(root) => reader.root(root),
        Err(_) => reader.broken_json(),
    }
    reader.warnings.truncate(limits::WARNINGS);
    reader.file.diagnostics.append(&mut reader.warnings);
    reader.file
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
        let present = FIELDS.map(|field| keys.iter().position(|key| key == field));
        let errors_before = self.file.diagnostics.len();
        let mut stray = None;
        for (nth, (&(key, value), field)) in members.iter().zip(&keys).enumerate() {
            let Some(known) = FIELDS.iter().position(|known| known == field) else {
                self.unknown_field(key, value, field, present);
                stray = stray.or(value.raw().starts_with(['[', '{']).then_some((key, field)));
                continue;
            };
            if present[known] != Some(nth) && field != "meta" {
                self.field_error(key, format!("the field \"{field}\" is written twice"), "join the two");
            }
            self.field(field, value);
        }
        // A file of redirects or types alone is fine. One with none of our fields most likely has its tags under another name.
        let is_given = |(field, at): (&&str, Option<usize>)| at.is_some() && !["registered", "meta"].contains(field);
        let gives_nothing = !FIELDS.iter().zip(present).any(is_given) && self.file.diagnostics.len() == errors_before;
        if let Some((key, field)) = stray.filter(|_| gives_nothing) {
            let message = format!("the file has no \"tags\" field, and {} is not read", quoted(field));
            self.field_error(key, message, "rename it to \"tags\", or add \"tags\": []");
        }
    }

    /// Unknown fields are allowed, except a misspelling of one of ours: ignoring that would silently lose what it holds.
    fn unknown_field(&mut self, key: Value<'_>, value: Value<'_>, field: &str, present: [Option<usize>; 8]) {
        let Some(&meant) = suggest::nearest(field.trim(), FIELDS).first().filter(|_| !field.contains('.')) else {
            return;
        };
        let fits = match meant {
            "registered" => value.as_bool().is_some(),
            "tags" | "scopes" => value.raw().starts_with('['),
            _ => value.raw().starts_with('{'),
        };
        let is_missing = FIELDS.iter().zip(present).any(|(field, at)| *field == meant && at.is_none());
        let differs_by_case = field.trim().eq_ignore_ascii_case(meant);
        if (fits && (is_missing || differs_by_case || meant == "history")) || (differs_by_case && is_missing) {
            self.file.registered |= meant == "registered" && value.as_bool() != Some(false);
            let (message, help) = (format!("unknown field {}", quoted(field)), format!("write \"{meant}\""));
            match meant {
                "meta" => self.as_warnings(|this| this.field_error(key, message, help)),
                _ => self.field_error(key, message, help),
            }
        }
    }

    /// No value depends on metadata, and a mod that has shipped may use `"meta"` for its author or its version.
    fn as_warnings(&mut self, read: impl FnOnce(&mut Self)) {
        let errors = std::mem::take(&mut self.file.diagnostics);
        read(self);
        for mut found in std::mem::replace(&mut self.file.diagnostics, errors) {
            found.severity = Severity::Warning;
            self.warnings.push(found);
        }
    }

    fn field(&mut self, field: &str, value: Value<'_>) {
        let what = &format!("\"{field}\"");
        match field {
            "registered" => {
                self.file.registered |= value.as_bool() != Some(false);
                self.boolean(value, what);
            }
            "tags" => {
                for item in self.items(value, what, r#"["Effects.Buff"]"#) {
                    let tag = self.name(item);
                    self.file.tags.extend(tag);
                }
            }
            "comments" => {
                for (tag, text) in self.members(value, what, r#"{"Status.OnFire": "Loses health each turn."}"#) {
                    let comment = self.name(tag).zip(self.string(text, "a comment", "\"Burns.\""));
                    self.file.comments.extend(comment);
                }
            }
            "types" => {
                for (tag, ty) in self.members(value, what, r#"{"Stat.Health": "f32"}"#) {
                    let (Some(tag), Some((ty, family))) = (self.name(tag), self.value_type(ty)) else { continue };
                    self.file.families.extend(family.map(|family| (tag.clone(), family)));
                    self.file.types.push((tag, ty));
                }
            }
            "redirects" => {
                for (old, new) in self.members(value, what, r#"{"Status.Burning": "Status.OnFire"}"#) {
                    let redirect = self.name(old).zip(self.name(new));
                    self.file.redirects.extend(redirect);
                }
            }
            "scopes" => {
                for item in self.items(value, what, r#"["caster", "target"]"#) {
                    let Some(scope) = self.string(item, "a scope", "\"target\"") else { continue };
                    match name::check_scope(&scope.value) {
                        Ok(()) => self.file.scopes.push(scope),
                        Err(error) => self.report(scope.span, error),
                    }
                }
            }
            "meta" => self.as_warnings(|this| this.meta(value)),
            _ => self.history(value),
        }
    }

    fn meta(&mut self, object: Value<'_>) {
        for (tag, entries) in self.members(object, "\"meta\"", META) {
            let Some(tag) = self.name(tag) else { continue };
            for (key, text) in self.members(entries, "a tag's metadata", META) {
                if let (Some(key), Some(text)) = (self.string(key, "a key", META), self.string(text, "metadata", META))
                {
                    self.file.meta.push((tag.clone(), key, text));
                }
            }
        }
    }

    fn history(&mut self, object: Value<'_>) {
        for (name, list) in self.members(object, "\"history\"", HISTORY) {
            let (name, items) = (self.name(name), self.items(list, "a name's history", HISTORY));
            let mut entries = Vec::new();
            for &item in &items {
                entries.extend(self.earlier(item));
            }
            // The place of an entry is its number, so one that cannot be read takes the whole list with it.
            if let Some(name) = name.filter(|_| entries.len() == items.len() && !entries.is_empty()) {
                self.file.history.push((name, entries));
            }
        }
    }

    fn earlier(&mut self, item: Value<'_>) -> Option<Spanned<Earlier>> {
        let (mut entry, mut drops) = (Earlier { value_type: None, became: None, drops: false }, None);
        let errors_before = self.file.diagnostics.len();
        for (key, value) in self.members(item, "an entry of a history", HISTORY) {
            match key.as_string().unwrap_or_default().as_str() {
                "type" if entry.value_type.is_none() => entry.value_type = Some(self.value_type(value)?.0.value),
                "became" if entry.became.is_none() => entry.became = Some(self.meaning(value)?),
                "drop" if drops.is_none() => drops = Some(self.boolean(value, "\"drop\"")?),
                twice @ ("type" | "became" | "drop") => {
                    self.field_error(key, format!("\"{twice}\" is written twice"), "keep one");
                }
                other => {
                    let help =
                        suggest::advice(other, ["type", "became", "drop"], r#"write "type", "became" or "drop""#);
                    self.field_error(key, format!("unknown key {} in a history", quoted(other)), help);
                }
            }
        }
        entry.drops = drops == Some(true);
        let is_empty = entry.value_type.is_none() && entry.became.is_none() && !entry.drops;
        if self.file.diagnostics.len() == errors_before && is_empty {
            let message = r#"an entry of a history needs "type", "became" or "drop""#;
            self.field_error(item, message.to_owned(), format!("write it like {HISTORY}"));
        }
        (self.file.diagnostics.len() == errors_before).then(|| Spanned { value: entry, span: item.span() })
    }

    fn meaning(&mut self, value: Value<'_>) -> Option<Meaning> {
        let text = self.string(value, "\"became\"", "\"Task.Deliver\"")?.value;
        let meaning = Meaning::parse(&text);
        if meaning.is_none() {
            let help = "write a tag's name, perhaps with a number such as `#1`";
            self.field_error(value, format!("{} is not a meaning of a name", quoted(&text)), help);
        }
        meaning
    }

    fn boolean(&mut self, value: Value<'_>, what: &str) -> Option<bool> {
        if value.as_bool().is_none() {
            self.wrong_type(value, what, "true or false", &format!("{what}: true"));
        }
        value.as_bool()
    }

    fn items<'v>(&mut self, list: Value<'v>, what: &str, example: &str) -> Vec<Value<'v>> {
        list.items().unwrap_or_else(|| {
            self.wrong_type(list, what, "a list", example);
            Vec::new()
        })
    }

    fn members<'v>(&mut self, object: Value<'v>, what: &str, example: &str) -> Vec<(Value<'v>, Value<'v>)> {
        object.members().unwrap_or_else(|| {
            self.wrong_type(object, what, "an object", example);
            Vec::new()
        })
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
        let Some(family) = text.strip_prefix(FAMILY_PREFIX) else {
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
