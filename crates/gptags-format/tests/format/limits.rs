//! Input at a limit is read, and input past it is refused.

use crate::{file, lines, merged};
use gptags_format::diagnostic::Kind;
use gptags_format::lock::Lock;
use gptags_format::{limits, name};
use insta::assert_snapshot;
use serde_json::{Value, json};

#[test]
fn a_name_may_reach_its_limits() {
    assert_eq!(name::validate(&"A".repeat(limits::NAME_BYTES)), Ok(()));
    assert_eq!(name::validate(&["A"; limits::SEGMENTS].join(".")), Ok(()));
}

#[test]
fn a_huge_file_is_refused() {
    let bytes = vec![b' '; limits::FILE_BYTES + 1];
    assert_snapshot!(lines(&merged(&[&bytes]).diagnostics) + &lines(&Lock::parse(&bytes).diagnostics));
}

#[test]
fn implied_parents_count_towards_the_limit() {
    let below = ".A".repeat(limits::SEGMENTS - 1);
    let mut tags = Vec::from_iter((0..limits::TAGS / limits::SEGMENTS).map(|nth| format!("T{nth}{below}")));
    let project = merged(&[file(&format!("\"tags\": {tags:?}"))]);
    assert_eq!((project.vocabulary.tags.len(), project.diagnostics), (limits::TAGS, vec![]));
    tags.push("OneMore".into());
    assert_snapshot!(lines(&merged(&[file(&format!("\"tags\": {tags:?}"))]).diagnostics));
}

#[test]
fn redirects_that_multiply_are_refused() {
    // Two names for each of 24 levels give the leaf 2^24 old names.
    let level = |depth: usize| (format!("{}B", "A.".repeat(depth)), format!("{}A", "A.".repeat(depth)));
    let project = json!({
        "registered": true, "tags": [level(23).1], "redirects": Value::from_iter((0..24).map(level)),
    });
    assert_snapshot!(lines(&merged(&[format!("{project:#}")]).diagnostics));
}

#[test]
fn a_long_chain_of_redirects_is_followed_and_a_long_loop_is_called_one() {
    let chain = |end: &str| {
        let steps = (0..5000).map(|nth| (format!("R{nth}"), format!("R{}", nth + 1)));
        let redirects = Value::from_iter(steps.chain([("R5000".into(), end.into())]));
        merged(&[json!({ "registered": true, "tags": ["End.Leaf"], "redirects": redirects }).to_string()])
    };
    assert_eq!(chain("End").vocabulary.resolve("R0.Leaf"), Some(1));
    for (end, cause) in [("R0", "leads into a loop"), ("Gone", "`Gone` is not a tag")] {
        let faults = chain(end).diagnostics;
        assert_eq!(faults.len(), 5001);
        assert_eq!(faults.iter().find(|fault| !fault.message.contains(cause)), None);
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let (open, close) = ("[".repeat(200_000), "]".repeat(200_000));
    let kinds = |text: String| Vec::from_iter(merged(&[text]).diagnostics.iter().map(|fault| fault.kind));
    assert_eq!(kinds(file(&format!(r#""tags": [], "notes": {open}{close}"#))), []);
    assert_eq!(kinds(file(&format!(r#""tags": {open}{close}"#))), [Kind::Field]);
    assert_eq!(kinds(open), [Kind::Syntax]);
}

#[test]
fn a_file_of_nothing_but_faults_is_cut_short() {
    let count = 20 * limits::DIAGNOSTICS;
    let lists = [
        merged(&[file(&format!("\"tags\": [{}1]", "1,".repeat(count)))]).diagnostics,
        merged(&[file(&format!("\"tags\": [{}]", "#\n".repeat(count)))]).diagnostics,
        Lock::parse("?\n".repeat(count).as_bytes()).diagnostics,
    ];
    assert!(lists.iter().all(|faults| faults.len() == limits::DIAGNOSTICS + 1));
    assert_snapshot!(lines(&lists.map(|faults| faults[limits::DIAGNOSTICS].clone())));
}
