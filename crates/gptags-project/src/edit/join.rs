//! Adds the entries of one tag file to another.

use super::list::{Entry, List};
use super::open_file::OpenFile;
use crate::Error;
use gptags_format::file::{FIELDS, TagFile};

/// The bytes of `file` with the entries of `additions`, the text of a tag file that repeats none of its keys. All else
/// in the file stays as it is written.
pub fn join(file: &TagFile, additions: &str) -> Result<Vec<u8>, Error> {
    super::check_valid(file)?;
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
