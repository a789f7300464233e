//! Writes changed paths back into the source, and changes as little else as possible.

use crate::Replacement;
use crate::edit::open_file::newline;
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
/// `renamed` are the file's replacements so far. A comment that is moved takes its own along.
pub(super) fn patches(
    text: &str,
    item: &UseItem,
    paths: &[Path],
    mut changes: HashMap<usize, Option<Leaf>>,
    renamed: &[Replacement],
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
    let line = text[..item.span.start].rfind('\n').map_or(0, |at| at + 1);
    let indent = &text[line..item.span.start];
    let alone = indent.trim().is_empty();
    let tree = &text[item.tree.clone()];
    let comments = lex::tokens(tree).into_iter().filter(|token| token.kind == Kind::Comment);
    let indent = if alone { indent } else { "" };
    let comments: String = comments
        .map(|comment| {
            let span = item.tree.start + comment.span.start..item.tree.start + comment.span.end;
            let mut moved = text[span.clone()].to_owned();
            for inner in renamed.iter().rev().filter(|inner| span.contains(&inner.span.start)) {
                moved.replace_range(inner.span.start - span.start..inner.span.end - span.start, &inner.text);
            }
            moved + newline(text) + indent
        })
        .collect();
    if leaves.is_empty() {
        let rest = text[item.span.end..].split_inclusive('\n').next().unwrap_or_default();
        let whole_lines = alone && comments.is_empty() && rest.trim().is_empty();
        return vec![(if whole_lines { line..item.span.end + rest.len() } else { item.span.clone() }, comments)];
    }
    let leaves: Vec<&Leaf> = leaves.iter().collect();
    let column = item.tree.start - text[..item.tree.start].rfind('\n').map_or(0, |at| at + 1);
    let layout = Layout { newline: newline(text) };
    vec![(item.span.start..item.span.start, comments), (item.tree.clone(), layout.group(&leaves, 0, indent, column))]
}

struct Layout {
    newline: &'static str,
}

impl Layout {
    /// The tree of leaves that share their first `depth` segments, without those. It starts at `column`.
    fn group(&self, leaves: &[&Leaf], depth: usize, indent: &str, column: usize) -> String {
        let mut branches: Vec<Vec<&Leaf>> = Vec::new();
        for &leaf in leaves {
            // Only a module can stand before braces, also when one constant is imported under two names.
            let is_module = |segment: &&String| !is_constant(segment);
            let key = |leaf: &Leaf| leaf.segments.get(depth).filter(is_module).cloned().zip(Some(leaf.absolute));
            match branches.iter_mut().find(|branch| key(leaf).is_some() && key(branch[0]) == key(leaf)) {
                Some(branch) => branch.push(leaf),
                None => branches.push(vec![leaf]),
            }
        }
        if let [only] = &branches[..] {
            return self.branch(only, depth, indent, column);
        }
        let inner = format!("{indent}    ");
        let parts: Vec<String> =
            branches.iter().map(|branch| self.branch(branch, depth, &inner, inner.len())).collect();
        let line = format!("{{{}}}", parts.join(", "));
        if column + line.len() < WIDTH && !line.contains('\n') {
            return line;
        }
        let lines: String = parts.iter().flat_map(|part| [&inner, part.as_str(), ",", self.newline]).collect();
        format!("{{{}{lines}{indent}}}", self.newline)
    }

    fn branch(&self, leaves: &[&Leaf], depth: usize, indent: &str, column: usize) -> String {
        let first = leaves[0];
        let alias = first.alias.as_ref().map_or(String::new(), |alias| format!(" as {alias}"));
        let Some(segment) = first.segments.get(depth) else {
            return if first.glob { "*".to_owned() } else { format!("self{alias}") };
        };
        let segment = [if depth == 0 && first.absolute { "::" } else { "" }, segment].concat();
        if leaves.len() == 1 && first.segments.len() == depth + 1 && !first.glob {
            return segment + &alias;
        }
        format!("{segment}::{}", self.group(leaves, depth + 1, indent, column + segment.len() + 2))
    }
}
