//! Merges the lock, which is a set of lines: one for each shipped tag, and comments.

use super::{Outcome, conflict, three_way};
use crate::edit::lock::{lines, with_lines};
use gptags_format::lock::Lock;
use std::collections::{BTreeMap, BTreeSet};

/// A lock's lines without their endings, each by its tag, or by itself if it is a comment.
fn by_key(lock: &Lock) -> BTreeMap<&str, &str> {
    let lines = lines(lock).map(|(line, tag)| (tag.unwrap_or(line.trim()), line.trim()));
    lines.filter(|(key, _)| !key.is_empty()).collect()
}

/// What a line says, whatever its spaces and its comment.
fn meaning<'a>(line: Option<&&'a str>) -> Option<Vec<&'a str>> {
    let mut words: Vec<&str> = line?.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
    words.extend((words.len() == 1).then_some("u64"));
    Some(words)
}

pub(super) fn merge(locks: &[Lock; 3]) -> Outcome {
    let [base, ours, theirs] = locks.each_ref().map(by_key);
    let (mut agreed, mut theirs_only, mut conflicts) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for key in BTreeSet::from_iter(ours.keys().chain(theirs.keys()).copied()) {
        let sides = [&base, &ours, &theirs].map(|side| side.get(key));
        let [was, our_meaning, their_meaning] = sides.map(meaning);
        let by_meaning =
            || three_way(&was, &our_meaning, &their_meaning).map(|it| sides[if *it == our_meaning { 1 } else { 2 }]);
        match three_way(sides[0], sides[1], sides[2]).or_else(by_meaning) {
            Some(line) if line == sides[1] => {}
            Some(line) => drop(agreed.insert(key, line.copied())),
            None => {
                theirs_only.insert(key, sides[2].copied());
                let [ours, theirs] =
                    [sides[1], sides[2]].map(|it| it.map_or("no line".to_owned(), |it| format!("`{it}`")));
                conflicts
                    .push(conflict(format!("for `{key}`, our side has {ours} and theirs has {theirs}")).about(key));
            }
        }
    }
    let ours = with_lines(&locks[1], &agreed);
    agreed.extend(theirs_only);
    Outcome { ours, theirs: with_lines(&locks[1], &agreed), conflicts }
}
