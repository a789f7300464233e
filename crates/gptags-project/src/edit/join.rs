//! Adds the entries of one tag file to another.

use super::list::{Entry, List};
use super::open_file::OpenFile;
use crate::{Error, ErrorKind, has_errors};
use gptags_format::file::{FIELDS, TagFile};

/// The bytes of `file` with the entries of `additions`, the text of a tag file that repeats none of its keys. All else
/// in the file stays as it is written.
pub fn join(file: &TagFile, additions: &str) -> Result<Vec<u8>, Error> {
    if has_errors(&file.diagnostics) {
        let message = format!("{} has an error, so it is left untouched", file.path());
        return Err(Error::new(ErrorKind::Broken, message, "repair it first").with(file.diagnostics.clone()));
    }
    let mut open = OpenFile::open(&file.text);
    let fields = List::parse(additions.trim()).into_iter().flat_map(|fields| fields.entries);
    for field in fields.filter(|field| field.value.starts_with(['[', '{'])) {
        let known = FIELDS.into_iter().find(|known| *known == field.key);
        let Some((name, added)) = known.zip(List::parse(&field.value)) else { continue };
        let on_one_line = |mut entry: Entry| {
            if let Ok(value @ serde_json::Value::Object(_)) = serde_json::from_str(&entry.value) {
                entry.value = value.to_string();
            }
            entry.plain()
        };
        open.edit(name, |list| list.insert(added.entries.into_iter().map(on_one_line)));
    }
    open.check_own_fields(file.path())?;
    Ok(open.bytes())
}
