//! CSV and INI. Neither has a standard, so any text is accepted.

use super::{Scalar, Tree};
use crate::literal::Quoting;
use csv_core::{ReadFieldResult, ReaderBuilder};
use gptags_format::text::span_in;
use std::collections::BTreeMap;

/// How many cells are looked at to tell a table's separator.
const SAMPLE_CELLS: usize = 2000;

pub(super) fn csv(text: &str, tree: &mut Tree<'_>) {
    scalars(text).for_each(|(scalar, _)| tree.value(scalar));
}

/// The first row that has several filled cells, if another row follows it. A title above it has only one.
pub(super) fn csv_headers(text: &str) -> Vec<Scalar> {
    let (mut cells, mut row) = (scalars(text), Vec::new());
    for (cell, ends_row) in cells.by_ref() {
        row.extend((!cell.span.is_empty()).then_some(cell));
        match (ends_row, row.len()) {
            (false, _) => {}
            (true, 0 | 1) => row.clear(),
            (true, _) => break,
        }
    }
    if cells.next().is_some() { row } else { Vec::new() }
}

/// Each cell of a table, and whether it is the last of its row.
fn scalars(text: &str) -> impl Iterator<Item = (Scalar, bool)> {
    // Of equally good ones the last is taken.
    let separator = [b';', b',', b'\t'].into_iter().max_by_key(|&separator| evenness(text, separator));
    cells(text, separator.unwrap_or(b',')).map(|(cell, ends_row)| {
        let scalar = match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) => Scalar::text(span_in(text, inner), Quoting::Doubled),
            None => Scalar::text(span_in(text, cell), Quoting::Bare),
        };
        (scalar, ends_row)
    })
}

/// The largest number of rows that a separator splits into equally many cells, and that number of cells.
fn evenness(text: &str, separator: u8) -> Option<(usize, usize)> {
    let (mut rows_by_width, mut width) = (BTreeMap::new(), 0);
    for (_, ends_row) in cells(text, separator).take(SAMPLE_CELLS) {
        width += 1;
        if ends_row {
            *rows_by_width.entry(std::mem::take(&mut width)).or_insert(0) += 1;
        }
    }
    rows_by_width.range(2..).map(|(&width, &rows)| (rows, width)).max()
}

/// Each cell as it is written, and whether it is the last of its row.
fn cells(text: &str, separator: u8) -> impl Iterator<Item = (&str, bool)> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut end, mut unescaped) = (0, [0; 256]);
    std::iter::from_fn(move || {
        let start = end;
        loop {
            let (result, length, _) = reader.read_field(&text.as_bytes()[end..], &mut unescaped);
            end += length;
            match result {
                ReadFieldResult::Field { record_end } => {
                    return Some((text[start..end].trim_end_matches(char::from(separator)).trim(), record_end));
                }
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    })
}

/// Reads sections, `key = value`, `key: value`, and lines that are just a value.
pub(super) fn ini(text: &str, tree: &mut Tree<'_>) {
    let scalar = |part: &str| match part.trim() {
        part @ ("\"" | "'") => Scalar::code(span_in(text, part)),
        part => {
            let quoting = match part.as_bytes() {
                [b'"', .., b'"'] => Quoting::Backslash,
                [b'\'', .., b'\''] => Quoting::Verbatim,
                _ => return Scalar::text(span_in(text, part), Quoting::Bare),
            };
            Scalar::text(span_in(text, &part[1..part.len() - 1]), quoting)
        }
    };
    tree.open();
    for line in text.split(['\r', '\n']).map(without_comment).filter(|line| !line.is_empty()) {
        if let Some(section) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            tree.close();
            tree.value(scalar(section));
            tree.open();
        } else if let Some((key, value)) = key_and_value(line) {
            tree.key(scalar(key));
            tree.value(scalar(value));
        } else {
            tree.value(scalar(line));
        }
    }
}

/// A comment starts a line or follows a space. A `;` right after a word separates the statements of an action.
fn without_comment(line: &str) -> &str {
    let starts = line.match_indices([';', '#']).chain(line.match_indices("//")).map(|(at, _)| at);
    let start = starts.filter(|&at| at == 0 || line[..at].ends_with([' ', '\t'])).min();
    line[..start.unwrap_or(line.len())].trim()
}

/// Splits a line at its first `=` or `: `, unless that is part of an operator such as `>=`.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let at = [line.find('='), line.find(": ")].into_iter().flatten().min()?;
    let (key, value) = (&line[..at], &line[at + 1..]);
    (!key.ends_with(['<', '>', '!', '+', '-', '*', '/']) && !value.starts_with('=')).then_some((key, value))
}
