//! The fields that were added after the first release.
//!
//! That release allowed any other field, so a file may use one of these names for something of its own. Such a file must
//! still build. So whatever is wrong here is a warning, and the part that is wrong is ignored.

use super::{LENIENT_FIELDS, Reader, Spanned};
use crate::diagnostic::{Diagnostic, Kind, Severity};
use crate::json::Value;
use crate::name::{self, quoted};
use crate::{limits, suggest};

const SCOPES_EXAMPLE: &str = r#""scopes": ["caster", "target"]"#;
const META_EXAMPLE: &str = r#""meta": {"Element.Fire": {"icon": "fire.png"}}"#;

impl Reader<'_> {
    /// Reads one of [`LENIENT_FIELDS`].
    pub(super) fn lenient_field(&mut self, field: &str, value: Value<'_>) {
        match field {
            "scopes" => self.scopes(value),
            "meta" => self.meta(value),
            _ => self.history(value),
        }
    }

    /// Warns of a field that looks like a misspelling of a lenient one, and has its shape.
    pub(super) fn near_lenient_field(&mut self, key: Value<'_>, value: Value<'_>, field: &str) {
        let Some(&meant) = suggest::nearest(field.trim(), LENIENT_FIELDS.iter().copied()).first() else { return };
        if !field.contains('.') && value.raw().starts_with(if meant == "scopes" { '[' } else { '{' }) {
            let warning = Diagnostic::warning(Kind::Field, format!("unknown field {}", quoted(field)));
            self.ignore(key, warning.help(format!("did you mean \"{meant}\"?")));
        }
    }

    fn ignore(&mut self, value: Value<'_>, why: Diagnostic) {
        let message = format!("{}, so it is ignored", why.message);
        self.warn(value, Diagnostic { severity: Severity::Warning, message, ..why });
    }

    pub(super) fn warn(&mut self, value: Value<'_>, warning: Diagnostic) {
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(warning.at(self.text, value.span()));
        }
    }

    /// Passes on what was `read` from a value, and warns if that is nothing.
    pub(super) fn expect<T>(&mut self, value: Value<'_>, read: Option<T>, expected: &str, example: &str) -> Option<T> {
        if read.is_none() {
            let warning = Diagnostic::warning(Kind::Field, format!("this is not {expected}"));
            self.ignore(value, warning.help(format!("write it like {example}, or give the field another name")));
        }
        read
    }

    fn expect_string(&mut self, value: Value<'_>, example: &str) -> Option<Spanned> {
        Some(Spanned { value: self.expect(value, value.as_string(), "a string", example)?, span: value.span() })
    }

    fn scopes(&mut self, list: Value<'_>) {
        for item in self.expect(list, list.items(), "a list of scopes", SCOPES_EXAMPLE).unwrap_or_default() {
            let Some(scope) = self.expect_string(item, SCOPES_EXAMPLE) else { continue };
            match name::check_scope(&scope.value) {
                Ok(()) => self.file.scopes.push(scope),
                Err(error) => self.ignore(item, error),
            }
        }
    }

    fn meta(&mut self, object: Value<'_>) {
        let tags = self.expect(object, object.members(), "an object of metadata by tag", META_EXAMPLE);
        for (name, entries) in tags.unwrap_or_default() {
            let Some(tag) = self.expect_string(name, META_EXAMPLE) else { continue };
            if name::validate(&tag.value).is_err() {
                self.expect(name, None::<()>, "a legal tag name", META_EXAMPLE);
                continue;
            }
            let entries = self.expect(entries, entries.members(), "an object of keys and values", META_EXAMPLE);
            for (key, value) in entries.unwrap_or_default() {
                let entry = self.expect_string(key, META_EXAMPLE).zip(self.expect_string(value, META_EXAMPLE));
                self.file.meta.extend(entry.map(|(key, value)| (tag.clone(), key, value)));
            }
        }
    }
}
