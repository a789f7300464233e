//! Reads the entries of an Unreal `.ini` file.

use super::{Entries, Origin, Redirect, Tag, escapes};
use gptags_format::diagnostic::Kind;
use gptags_format::text::Text;

/// Comments that carry what Unreal has no place for.
pub(super) const EXPORTED: &str = "; Exported by gptags.";
pub(super) const TYPE: &str = "; gptags type:";
pub(super) const REDIRECT: &str = "; gptags redirect:";
/// The section of `DefaultGameplayTags.ini`, and that of the files under `Config/Tags`.
pub(super) const SETTINGS: &str = "[/Script/GameplayTags.GameplayTagsSettings]";
pub(super) const LIST: &str = "[/Script/GameplayTags.GameplayTagsList]";
/// Between these stand the redirects that only spell out what the others imply.
pub(super) const DERIVED: [&str; 2] = ["; gptags derived redirects: begin", "; gptags derived redirects: end"];
/// Where Unreal still reads its older list, `GameplayTags=Name`. Elsewhere that key is some object's own container.
const OLD_SECTIONS: [&str; 2] = [SETTINGS, "[UserTags]"];

/// A field's name, its value, and the value as it is written.
type Field<'a> = (&'a str, String, &'a str);

/// A quick test that no file with an entry fails.
pub(super) fn may_have_entries(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let signs =
        ["gameplaytaglist", "gameplaytagredirects", "gameplaytagtablelist", "gameplaytagssettings]", "[usertags]"];
    signs.iter().any(|sign| text.contains(sign))
}

/// A `-` line removes entries of this file. If the file `overrides` those before it, as Unreal's settings can, it
/// removes theirs too.
pub(super) fn read<'a>(text: &'a Text, overrides: bool, entries: &mut Entries<'a>) {
    let origin = |part: &str| Origin { text, span: text.span_of(part) };
    let is_own = |origin: &Origin<'_>| std::ptr::eq(origin.text, text);
    let (mut ours, mut derived, mut has_old_list, mut is_list) = (false, false, false, false);
    for line in
        text.as_str().split(['\r', '\n']).map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
    {
        ours |= line == EXPORTED;
        if line.starts_with('[') {
            has_old_list = OLD_SECTIONS.iter().any(|section| line.eq_ignore_ascii_case(section));
            is_list = line.eq_ignore_ascii_case(LIST);
        }
        // Each list stands alone, though Unreal's editor can write a `-` line there for every tag of the others.
        let is_in_reach = |origin: &Origin<'_>| is_own(origin) || (overrides && !is_list);
        if let Some((old, new)) = line.strip_prefix(REDIRECT).and_then(|rest| rest.trim().split_once(' ')) {
            let (old, new) = (old.to_owned(), new.trim().to_owned());
            entries.redirects.push(Redirect { old, new, ours: true, origin: origin(line) });
        }
        derived = (derived || line == DERIVED[0]) && line != DERIVED[1];
        if let Some((tag, ty)) = line.strip_prefix(TYPE).and_then(|rest| rest.trim().split_once(' ')) {
            entries.types.push((tag.to_owned(), ty.trim().to_owned(), origin(line)));
        }
        let Some((key, value)) = line.split_once('=') else { continue };
        let (command, key) = key.split_at(usize::from(key.starts_with(['+', '-', '.', '!'])));
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        match (command, key.as_str()) {
            ("!", "gameplaytaglist") if entries.tags.iter().any(|tag| is_own(&tag.origin)) => {
                let message = "Unreal forgets the tags above this line, but they are imported";
                entries.problems.push(origin(value).warning(
                    Kind::LeftOut,
                    message,
                    "remove those that are not wanted",
                ));
                continue;
            }
            ("!", _) | ("-", "gameplaytagtablelist") => continue,
            (_, "gameplaytagtablelist") => {
                entries.assets.push((value.to_owned(), origin(value)));
                continue;
            }
            (_, "gameplaytaglist" | "restrictedgameplaytaglist") => {}
            (_, "gameplaytags") if has_old_list => {}
            (_, "gameplaytagredirects") if !derived => {}
            _ => continue,
        }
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
                "-" => entries.redirects.retain(|other| {
                    let is_same = other.old.eq_ignore_ascii_case(&old) && other.new.eq_ignore_ascii_case(&new);
                    !(is_same && is_in_reach(&other.origin))
                }),
                _ => entries.redirects.push(Redirect { old, new, ours, origin: origin(written) }),
            }
        } else {
            let (name, written) = field("Tag");
            match command {
                "-" => {
                    entries.tags.retain(|other| !(other.name.eq_ignore_ascii_case(&name) && is_in_reach(&other.origin)))
                }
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
        let (unescaped, length) = if value.starts_with('"') { escapes::string(value)? } else { bare(value)? };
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
