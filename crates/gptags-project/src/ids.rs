//! Turns the ids in a log or a JSON save back into names.

use crate::Workspace;
use gptags_format::text::{Encoding, Text};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};

/// Replaces ids by names. An id may be decimal, signed as Lua shows it, or hexadecimal after `0x`.
#[derive(Debug)]
pub struct Decoder<'a> {
    /// Today's name, and the old name if the id is that one's.
    names: HashMap<u64, (&'a str, Option<String>)>,
    renamed: BTreeMap<String, &'a str>,
}

impl<'a> Decoder<'a> {
    /// Knows all tags of a project, drafts too, and their old names and earlier meanings. An id is taken as a save's, so
    /// that of a name which was split or reused shows what it loads as.
    pub fn new(workspace: &'a Workspace) -> Self {
        let built = workspace.vocabulary();
        let live = workspace.tags().iter().map(|tag| (tag.id(), (tag.name, None)));
        let old = built.old_names.iter().map(|old| (old.id, (built.name(old.target), Some(old.name.clone()))));
        let saved = built.saved_meanings().into_iter().filter_map(|(meaning, outcome)| {
            let tag = built.name(built.find(&outcome.tag)?);
            Some((meaning.id(), (tag, (meaning.name != tag).then(|| meaning.to_string()))))
        });
        Self { names: live.chain(old).chain(saved).collect(), renamed: BTreeMap::new() }
    }

    /// The id that a word spells, if it is a number.
    pub fn id(word: &str) -> Option<u64> {
        match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
            Some(hex) => u64::from_str_radix(hex, 16).ok(),
            None => word.parse().ok().or_else(|| word.parse().ok().map(i64::cast_unsigned)),
        }
    }

    /// Today's name for an id.
    pub fn name(&mut self, id: u64) -> Option<&'a str> {
        let &(name, ref old) = self.names.get(&id)?;
        self.renamed.extend(old.clone().map(|old| (old, name)));
        Some(name)
    }

    /// The old names whose ids were met so far, each with today's name.
    pub fn renamed(&self) -> &BTreeMap<String, &'a str> {
        &self.renamed
    }

    /// Copies text with names for ids, a line at a time. JSON stays JSON: there a number becomes a string.
    pub fn copy(&mut self, input: impl Read, out: &mut impl Write) -> io::Result<()> {
        let mut input = BufReader::new(input);
        // UTF-16 is decoded whole. Anything else is passed on byte for byte, since a log need not be valid text.
        let start = input.fill_buf()?.get(..2).and_then(|start| Text::decode("", start).ok());
        if start.is_some_and(|start| matches!(start.encoding(), Encoding::Utf16 { .. })) {
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes)?;
            let text = Text::decode("", &bytes).map_err(|error| io::Error::other(error.advice_text()))?;
            return self.lines(BufReader::new(text.as_str().as_bytes()), out);
        }
        self.lines(input, out)
    }

    fn lines(&mut self, mut input: BufReader<impl Read>, out: &mut impl Write) -> io::Result<()> {
        let (mut line, mut depth) = (Vec::new(), 0);
        while input.read_until(b'\n', &mut line)? > 0 {
            let is_json = depth > 0 || starts_json(&line);
            let (mut at, mut done, mut in_string) = (0, 0, false);
            while at < line.len() {
                let mut end = at + 1;
                match line[at] {
                    b'\\' if is_json => end += 1,
                    b'"' => in_string = !in_string,
                    b'[' | b'{' if is_json && !in_string => depth += 1,
                    b']' | b'}' if is_json && !in_string => depth -= 1,
                    byte if byte.is_ascii_alphanumeric() => {
                        end = at + line[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                        let signed = (at > done && line[at - 1] == b'-').then(|| at - 1);
                        let named = |start: usize| {
                            Some((start, self.name(Self::id(std::str::from_utf8(&line[start..end]).ok()?)?)?))
                        };
                        if let Some((start, name)) = signed.into_iter().chain([at]).find_map(named) {
                            let quote = if is_json && !in_string { "\"" } else { "" };
                            out.write_all(&line[done..start])?;
                            write!(out, "{quote}{name}{quote}")?;
                            // A spreadsheet or a script may have written it as a float.
                            let is_whole =
                                line[end..].starts_with(b".0") && !line.get(end + 2).is_some_and(u8::is_ascii_digit);
                            end += if is_whole { 2 } else { 0 };
                            done = end;
                        }
                    }
                    _ => {}
                }
                at = end;
            }
            out.write_all(&line[done..])?;
            line.clear();
            // A log that is still being written should show at once.
            if input.buffer().is_empty() {
                out.flush()?;
            }
        }
        Ok(())
    }
}

/// Whether a line is a JSON list or object, or the start of one. `[INFO] ...` is neither.
fn starts_json(line: &[u8]) -> bool {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    matches!(line, [b'[' | b'{', ..])
        && serde_json::from_slice::<&serde_json::value::RawValue>(line).map_or_else(|error| error.is_eof(), |_| true)
}
