//! Reads the entries of an Unreal `.ini` file.

use super::{Entries, Origin, Redirect, Tag};
use gptags_format::diagnostic::Kind;
use gptags_format::name::quoted;
use gptags_format::text::Text;

/// Comments that carry what Unreal has no place for.
pub(super) const EXPORTED: &str = "; Exported by gptags.";
pub(super) const TYPE: &str = "; gptags type:";
/// Between these stand the redirects that only spell out what the others imply.
pub(super) const DERIVED: [&str; 2] = ["; gptags derived redirects: begin", "; gptags derived redirects: end"];
/// Where Unreal still reads its older list, `GameplayTags=Name`. Elsewhere that key is some object's own container.
const OLD_SECTIONS: [&str; 2] = ["[/Script/GameplayTags.GameplayTagsSettings]", "[UserTags]"];

/// A field's name, its value, and the value as it is written.
type Field<'a> = (&'a str, String, &'a str);

pub(super) fn read<'a>(text: &'a Text, entries: &mut Entries<'a>) {
    let origin = |part: &str| Origin { text, span: text.span_of(part) };
    let (first_tag, mut ours, mut derived) = (entries.tags.len(), false, false);
    let mut has_old_list = false;
    for line in
        text.as_str().split(['\r', '\n']).map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
    {
        ours |= line == EXPORTED;
        if line.starts_with('[') {
            has_old_list = OLD_SECTIONS.iter().any(|section| line.eq_ignore_ascii_case(section));
        }
        derived = (derived || line == DERIVED[0]) && line != DERIVED[1];
        if let Some((tag, ty)) = line.strip_prefix(TYPE).and_then(|rest| rest.trim().split_once(' ')) {
            entries.types.push((tag.to_owned(), ty.trim().to_owned(), origin(line)));
        }
        let Some((key, value)) = line.split_once('=') else { continue };
        let (command, key) = key.split_at(usize::from(key.starts_with(['+', '-', '.', '!'])));
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        let mut left_out =
            |message: String, help: &str| entries.problems.push(origin(value).warning(Kind::LeftOut, message, help));
        match (command, key.as_str()) {
            ("!", "gameplaytaglist") if entries.tags.len() > first_tag => {
                left_out(
                    "Unreal forgets the tags above this line, but they are imported".into(),
                    "remove those that are not wanted",
                );
                continue;
            }
            ("!", _) | ("-", "gameplaytagtablelist") => continue,
            (_, "gameplaytagtablelist") => {
                let message = format!("the tags of the data table {} are in an asset, not in this file", quoted(value));
                left_out(
                    message,
                    "export the table as CSV or JSON in Unreal's content browser, and import that file with this one",
                );
                entries.seen += 1;
                continue;
            }
            (_, "gameplaytaglist" | "restrictedgameplaytaglist") => {}
            (_, "gameplaytags") if has_old_list => {}
            (_, "gameplaytagredirects") if !derived => {}
            _ => continue,
        }
        entries.seen += 1;
        let is_bare_name = key == "gameplaytags" && !value.starts_with('(');
        let bare_name = || Some(vec![("Tag", value.trim_matches('"').to_owned(), value)]);
        let Some(fields) = (if is_bare_name { bare_name() } else { fields(value) }) else {
            let help = "write it on one line, like (Tag=\"Effects.Buff\",DevComment=\"\"), and close its quotes and parenthesis";
            entries.problems.push(origin(line).warning(Kind::Rejected, "this entry cannot be read", help));
            continue;
        };
        let field = |name: &str| {
            let found = fields.iter().find(|(key, ..)| key.eq_ignore_ascii_case(name));
            found.map_or((String::new(), value), |(_, value, written)| (value.clone(), *written))
        };
        if key == "gameplaytagredirects" {
            let ((old, written), (new, _)) = (field("OldTagName"), field("NewTagName"));
            match command {
                "-" => entries
                    .redirects
                    .retain(|other| !(other.old.eq_ignore_ascii_case(&old) && other.new.eq_ignore_ascii_case(&new))),
                _ => entries.redirects.push(Redirect { old, new, ours, origin: origin(written) }),
            }
        } else {
            let (name, written) = field("Tag");
            match command {
                "-" => entries.tags.retain(|other| !other.name.eq_ignore_ascii_case(&name)),
                _ => entries.tags.push(Tag { name, comment: field("DevComment").0, origin: origin(written) }),
            }
        }
    }
}

/// Reads `(Name=value,Name="value")`. What follows the parenthesis does not count.
fn fields(text: &str) -> Option<Vec<Field<'_>>> {
    let (mut rest, mut fields) = (text.strip_prefix('(')?.trim_start(), Vec::new());
    while !rest.starts_with(')') {
        let (name, value) = rest.split_once('=').filter(|(name, _)| !name.contains([',', '"', ')']))?;
        let value = value.trim_start();
        let (unescaped, length) = if value.starts_with('"') { string(value)? } else { bare(value)? };
        fields.push((name.trim(), unescaped, &value[..length]));
        rest = value[length..].trim_start();
        if !rest.starts_with(')') {
            rest = rest.strip_prefix(',')?.trim_start();
        }
    }
    Some(fields)
}

/// A value without quotes, which may have parentheses of its own, and its length.
fn bare(text: &str) -> Option<(String, usize)> {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || (depth == 0 && character == ',')
    })?;
    let value = text[..end].trim_end();
    Some((value.to_owned(), value.len()))
}

/// The string at the start of `text`, and its length with its quotes.
fn string(text: &str) -> Option<(String, usize)> {
    const ESCAPES: [(&str, char); 5] = [("\\\"", '"'), ("\\'", '\''), ("\\\\", '\\'), ("\\n", '\n'), ("\\r\\n", '\n')];
    let (mut value, mut at) = (String::new(), 1);
    loop {
        let (length, character) = match ESCAPES.iter().find(|(escape, _)| text[at..].starts_with(escape)) {
            Some((escape, character)) => (escape.len(), *character),
            None => match text[at..].chars().next()? {
                '"' => return Some((value, at + 1)),
                character => (character.len_utf8(), character),
            },
        };
        value.push(character);
        at += length;
    }
}
