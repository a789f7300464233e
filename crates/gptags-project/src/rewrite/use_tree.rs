//! Writes changed paths back into the source, and changes as little else as possible.

use crate::Replacement;
use gptags_scan::rust::lex::{self, Kind};
use gptags_scan::rust::outline::{Path, UseItem, is_constant};
use std::collections::HashMap;
use std::ops::Range;

type Patch = (Range<usize>, String);

/// The width from which rustfmt breaks a line, by default.
const WIDTH: usize = 100;

/// One path of a `use` item.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub absolute: bool,
    pub segments: Vec<String>,
    pub glob: bool,
    pub alias: Option<String>,
}

impl Leaf {
    fn of(path: &Path) -> Option<Self> {
        let (import, segments) = (path.import()?, path.segments.iter().map(|segment| segment.name.clone()).collect());
        Some(Self { absolute: path.absolute, segments, glob: import.glob, alias: import.alias.clone() })
    }
}

/// How many segments stay as they are. The last one never counts, so that there is always something to replace.
fn unchanged(path: &Path, segments: &[String]) -> usize {
    let same = path.segments.iter().zip(segments).take_while(|(old, new)| old.name == **new).count();
    same.min(path.segments.len() - 1).min(segments.len() - 1)
}

/// Replaces a path from its first changed segment on; `None` if that is one that it shares with others.
pub(super) fn in_place(path: &Path, segments: &[String]) -> Option<Patch> {
    let same = unchanged(path, segments);
    (same >= path.import().map_or(0, |import| import.shared))
        .then(|| (path.segments[same].span.start..path.last().span.end, segments[same..].join("::")))
}

/// The patches for a `use` item. `changes` has the new form of some of its paths, or `None` to drop one.
///
/// `renamed` are the file's replacements so far, in order. A comment that is moved takes its own along.
pub(super) fn patches(
    text: &str,
    item: &UseItem,
    paths: &[Path],
    mut changes: HashMap<usize, Option<Leaf>>,
    renamed: &[Replacement],
    newline: &'static str,
) -> Vec<Patch> {
    let small = changes.iter().map(|(&index, leaf)| {
        let (path, leaf) = (&paths[index], leaf.as_ref()?);
        let (span, new) = in_place(path, &leaf.segments)?;
        match (&path.import()?.alias, &leaf.alias) {
            (None, Some(alias)) => Some((span, format!("{new} as {alias}"))),
            (old, alias) => (old == alias).then_some((span, new)),
        }
    });
    if let Some(patches) = small.collect() {
        return patches;
    }
    let leaves: Vec<Leaf> = item
        .leaves
        .clone()
        .filter_map(|index| changes.remove(&index).unwrap_or_else(|| Leaf::of(&paths[index])))
        .collect();
    let line = text[..item.span.start].trim_end_matches([' ', '\t']).len();
    let (indent, alone) = (&text[line..item.span.start], line == 0 || text[..line].ends_with('\n'));
    let tree = &text[item.tree.clone()];
    let comments = lex::stream(tree).filter(|token| token.kind == Kind::Comment);
    let indent = if alone { indent } else { "" };
    let comments: String = comments
        .map(|comment| item.tree.start + comment.span.start..item.tree.start + comment.span.end)
        .map(|comment| Replacement::apply(renamed, text, comment) + newline + indent)
        .collect();
    if leaves.is_empty() {
        let rest = text[item.span.end..].trim_start_matches([' ', '\t', '\r']);
        let next_line =
            rest.strip_prefix('\n').or(rest.is_empty().then_some(rest)).filter(|_| alone && comments.is_empty());
        return vec![(next_line.map_or(item.span.clone(), |rest| line..text.len() - rest.len()), comments)];
    }
    let leaves: Vec<&Leaf> = leaves.iter().collect();
    let column = text[..item.tree.start].bytes().rev().take(WIDTH).take_while(|&byte| byte != b'\n').count();
    vec![(item.span.start..item.span.start, comments), (item.tree.clone(), group(&leaves, 0, indent, column, newline))]
}

/// The tree of leaves that share their first `depth` segments, without those. It starts at `column`.
fn group(leaves: &[&Leaf], depth: usize, indent: &str, column: usize, newline: &str) -> String {
    let (mut branches, mut indexes) = (Vec::<Vec<&Leaf>>::new(), HashMap::new());
    for &leaf in leaves {
        // Only a module can stand before braces, also when one constant is imported under two names.
        let module = leaf.segments.get(depth).filter(|segment| !is_constant(segment));
        let index = module.map(|module| *indexes.entry((module, leaf.absolute)).or_insert(branches.len()));
        match index.and_then(|index| branches.get_mut(index)) {
            Some(branch) => branch.push(leaf),
            None => branches.push(vec![leaf]),
        }
    }
    if let [only] = &branches[..] {
        return branch(only, depth, indent, column, newline);
    }
    let inner = format!("{indent}    ");
    let parts: Vec<String> =
        branches.iter().map(|leaves| branch(leaves, depth, &inner, inner.len(), newline)).collect();
    let line = format!("{{{}}}", parts.join(", "));
    if column + line.len() < WIDTH && !line.contains('\n') {
        return line;
    }
    let lines: String = parts.iter().flat_map(|part| [&inner, part.as_str(), ",", newline]).collect();
    format!("{{{newline}{lines}{indent}}}")
}

fn branch(leaves: &[&Leaf], depth: usize, indent: &str, column: usize, newline: &str) -> String {
    let first = leaves[0];
    let alias = first.alias.as_ref().map_or(String::new(), |alias| format!(" as {alias}"));
    let Some(segment) = first.segments.get(depth) else {
        return if first.glob { "*".to_owned() } else { format!("self{alias}") };
    };
    let segment = [if depth == 0 && first.absolute { "::" } else { "" }, segment].concat();
    if leaves.len() == 1 && first.segments.len() == depth + 1 && !first.glob {
        return segment + &alias;
    }
    format!("{segment}::{}", group(leaves, depth + 1, indent, column + segment.len() + 2, newline))
}
