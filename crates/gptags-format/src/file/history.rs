//! The field `"history"`. Like the other [lenient](super::lenient) fields, a part of another shape is only ignored.

use super::{Reader, Spanned};
use crate::diagnostic::{Diagnostic, Kind};
use crate::history::{Earlier, Meaning};
use crate::json::Value;
use crate::name;
use crate::value::{FAMILY_PREFIX, ValueType};

const EXAMPLE: &str = r#""history": {"Stat.Strength": [{"type": "i32"}], "Task.Fetch": [{"became": "Task.Deliver"}]}"#;

impl Reader<'_> {
    pub(super) fn history(&mut self, object: Value<'_>) {
        let names = self.expect(object, object.members(), "an object of histories by name", EXAMPLE);
        for (key, list) in names.unwrap_or_default() {
            let legal = key.as_string().filter(|text| name::validate(text).is_ok());
            let Some(name) = self.expect(key, legal, "a legal tag name", EXAMPLE) else { continue };
            let items = self.expect(list, list.items(), "a list of earlier meanings", EXAMPLE).unwrap_or_default();
            // The place of an entry is its number, so one that cannot be read takes the whole list with it.
            let entries: Option<Vec<_>> = items.into_iter().map(|item| self.earlier(item)).collect();
            if let Some(entries) = entries.filter(|entries| !entries.is_empty()) {
                self.file.history.push((Spanned { value: name, span: key.span() }, entries));
            }
        }
    }

    fn earlier(&mut self, item: Value<'_>) -> Option<Spanned<Earlier>> {
        let mut entry = Earlier { value_type: None, became: None, drops: false };
        for (key, value) in self.expect_in_history(item, item.members(), "an object")? {
            match key.as_string().unwrap_or_default().as_str() {
                "type" if entry.value_type.is_none() => {
                    let named = |text: String| {
                        ValueType::from_name(if text.starts_with(FAMILY_PREFIX) { "tag" } else { &text })
                    };
                    entry.value_type =
                        Some(self.expect_in_history(value, value.as_string().and_then(named), "a type")?);
                }
                "became" if entry.became.is_none() => {
                    let meaning = value.as_string().and_then(|text| Meaning::parse(&text));
                    entry.became =
                        Some(self.expect_in_history(value, meaning, "a name, perhaps with a number such as `#1`")?);
                }
                "drop" => entry.drops = self.expect_in_history(value, value.as_bool(), "true or false")?,
                _ => self.expect_in_history(key, None, r#""type", "became" or "drop", each written once"#)?,
            }
        }
        let is_whole = entry.value_type.is_some() || entry.became.is_some();
        let entry = is_whole.then(|| Spanned { value: entry, span: item.span() });
        self.expect_in_history(item, entry, r#"an entry with "type" or "became""#)
    }

    fn expect_in_history<T>(&mut self, value: Value<'_>, read: Option<T>, expected: &str) -> Option<T> {
        if read.is_none() {
            let message = format!("this is not {expected}, so the whole history of its name is ignored");
            let help = format!("write it like {EXAMPLE}, or give the field another name");
            self.warn(value, Diagnostic::warning(Kind::Field, message).help(help));
        }
        read
    }
}
