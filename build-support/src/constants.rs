//! The source of `gptags::tags`: a constant for each tag and a module for each parent.

use crate::idents::Idents;
use gptags_format::vocabulary::Vocabulary;
use std::fmt::Write;

/// Past this many tags, docs that would only repeat a name are left out: they are an eighth of the time to compile.
const FULLY_DOCUMENTED: usize = 20_000;

/// The items of the `tags` module.
pub fn render(vocabulary: &Vocabulary) -> String {
    let idents = Idents::new(vocabulary);
    // No constant or module has a name in mixed case, so none can clash with this one.
    let mut out = String::from("use crate::Tag;\n");
    let mut open: Vec<usize> = Vec::new();
    for (index, tag) in vocabulary.tags.iter().enumerate() {
        let name = vocabulary.name(index);
        let (ty, comment) = (vocabulary.types.get(name), vocabulary.comments.get(name));
        let is_documented = vocabulary.tags.len() <= FULLY_DOCUMENTED || ty.is_some() || comment.is_some();
        if is_documented {
            let _ = write!(out, "/// `{name}`");
            if let Some(ty) = ty {
                let family = vocabulary.families.get(name).map(|family| format!(":{family}")).unwrap_or_default();
                let _ = write!(out, ", of type `{ty}{family}`");
            }
            let lines = comment.into_iter().flat_map(|comment| comment.split(['\r', '\n'])).map(plain_text);
            lines.filter(|line| !line.is_empty()).for_each(|line| out.extend(["\n///\n/// ", &line]));
            out.push('\n');
        }
        // Braces, since a call of the constructor takes the compiler longer to evaluate.
        let _ = writeln!(out, "pub const {}: Tag = Tag {{ 0: {:#018x} }};", idents.constant(index), tag.id);
        if tag.end > index + 1 {
            if is_documented {
                let _ = writeln!(out, "/// The tags under `{name}`.");
            }
            let _ = writeln!(out, "pub mod {} {{\nuse super::Tag;", idents.module(index));
            open.push(tag.end);
        }
        while open.last() == Some(&(index + 1)) {
            open.pop();
            out.push_str("}\n");
        }
    }
    out
}

/// One line of a comment as Markdown that shows just that text.
fn plain_text(line: &str) -> String {
    // Control characters and changes of text direction could hide what follows, and rustc refuses some of them.
    let unsafe_char = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut out = String::new();
    for character in line.replace(unsafe_char, " ").trim().chars() {
        if character.is_ascii_punctuation() {
            out.push('\\');
        }
        out.push(character);
    }
    out
}
