//! Merging two branches' versions of a file.

use crate::Folder;
use crate::properties::config;
use gptags_format::file::TagFile;
use gptags_format::lock::Lock;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{merge as build, name};
use gptags_project::{ErrorKind, Merged, NewTag, RemoveOptions, RenameOptions, Workspace, has_errors, merge};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

const BASE: &str = r#"{
  "registered": true,
  "tags": [
    "A.x.y",
    "A.y",
    "B.x",
    "B.y.z"
  ],
  "comments": {
    "A": "First.",
    "B.x": "Second."
  },
  "types": {
    "A.y": "f32",
    "B.x": "tag:B.y"
  },
  "redirects": {
    "A.old": "A.x"
  }
}
"#;

/// The kind of edit, its tag, and a name for a new one.
type Step = (u8, Index, String);

/// A project whose files are only buffers, and so are quick to edit.
struct Branch {
    workspace: Workspace,
    texts: [String; 2],
    _folder: Folder,
}

const PATHS: [&str; 2] = ["a.gptags", "gptags.lock"];

impl Branch {
    fn new() -> Self {
        let folder = Folder::new(&[(PATHS[0], BASE), (PATHS[1], "")]);
        Self { workspace: folder.open(), texts: [BASE.to_owned(), String::new()], _folder: folder }
    }

    /// Makes those edits that are accepted, of tags under `root` and with new names under `new_root`.
    fn edit(mut self, steps: &[Step], root: &str, new_root: &str) -> Self {
        for (kind, pick, new) in steps {
            let workspace = &self.workspace;
            let names = Vec::from_iter(workspace.vocabulary().names().filter(|name| name.starts_with(root)));
            let (Some(&tag), new) = (names.get(pick.index(names.len().max(1))), [new_root, new].concat()) else {
                break;
            };
            let options = RenameOptions { merge: *kind == 7, redirect: Some(true) };
            let plan = match kind {
                0 | 1 => workspace.add(&[NewTag::new(&new)], None),
                2 => workspace.set_comment(tag, &new),
                3 => crate::set_type(workspace, tag, Some(*pick.get(&["i32", "f64", "bool"]))),
                4 => workspace.set_meta(tag, &new[new.len() - 1..], Some(&new)),
                5..=7 => workspace.rename(tag, &new, &options),
                8 => workspace.remove(&[tag], &RemoveOptions::default()),
                _ => workspace.update_lock(),
            };
            for change in plan.iter().flat_map(|plan| plan.changes()) {
                let text = String::from_utf8(change.after.clone().unwrap()).unwrap();
                self.texts[usize::from(change.path == PATHS[1])].clone_from(&text);
                self.workspace.set_buffer(&change.path, Some(text)).unwrap();
            }
        }
        self
    }
}

fn merged(ours: &Branch, theirs: &Branch) -> [Merged; 2] {
    [0, 1].map(|nth| {
        merge(PATHS[nth], [BASE, ""][nth].as_bytes(), ours.texts[nth].as_bytes(), theirs.texts[nth].as_bytes()).unwrap()
    })
}

fn built(merged: &Merged) -> Result<Vocabulary, TestCaseError> {
    let (vocabulary, found) = build::project([&TagFile::parse(PATHS[0], &merged.bytes)], None);
    prop_assert!(!has_errors(&found), "{found:?}\n{}", String::from_utf8_lossy(&merged.bytes));
    Ok(vocabulary)
}

fn steps(kinds: u8, names: &'static str) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..kinds, any::<Index>(), names), 1..5)
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn unrelated_edits_merge_as_if_one_branch_came_after_the_other(
        ours in steps(9, "2?(\\.[xyz]){0,2}"),
        theirs in steps(9, "2?(\\.[xyz]){0,2}"),
    ) {
        let [tags, _] = merged(&Branch::new().edit(&ours, "A", "A"), &Branch::new().edit(&theirs, "B", "B"));
        prop_assert!(tags.conflicts.is_empty(), "{:?}", tags.conflicts);
        let both = Branch::new().edit(&ours, "A", "A").edit(&theirs, "B", "B");
        let value = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap();
        prop_assert_eq!(value(&tags.bytes), value(both.texts[0].as_bytes()));
    }

    #[test]
    fn any_two_branches_conflict_over_a_tag_or_merge_without_loss(
        ours in steps(10, "[ABC](\\.[xyz]){0,2}"),
        theirs in steps(10, "[ABC](\\.[xyz]){0,2}"),
    ) {
        let (base, ours, theirs) = (Branch::new(), Branch::new().edit(&ours, "", ""), Branch::new().edit(&theirs, "", ""));
        let ([tags, lock], [mirrored, _]) = (merged(&ours, &theirs), merged(&theirs, &ours));
        let context = format!("{}{}{}{:?}", ours.texts[0], theirs.texts[0], String::from_utf8_lossy(&tags.bytes), tags.conflicts);
        prop_assert_eq!(tags.conflicts.is_empty(), mirrored.conflicts.is_empty(), "{}", context);
        for file in [&tags, &lock] {
            prop_assert_eq!(file.conflicts.is_empty(), !String::from_utf8_lossy(&file.bytes).contains("<<<<<<<"), "{}", context);
            prop_assert!(file.conflicts.iter().all(|it| it.tag.as_ref().is_some_and(|tag| it.message.contains(tag))), "{context}");
        }
        if lock.conflicts.is_empty() {
            let lines = String::from_utf8(lock.bytes.clone()).unwrap();
            prop_assert!([&ours, &theirs].iter().flat_map(|it| it.texts[1].lines()).all(|line| lines.lines().any(|it| it == line)));
            prop_assert!(Lock::parse(&lock.bytes).diagnostics.is_empty());
        }
        if !tags.conflicts.is_empty() {
            return Ok(());
        }
        let (result, base) = (built(&tags)?, base.workspace.vocabulary());
        prop_assert_eq!(&result.tags, &built(&mirrored)?.tags, "{}", context);
        for (side, other) in [(&ours, &theirs), (&theirs, &ours)] {
            let (side, other) = (side.workspace.vocabulary(), other.workspace.vocabulary());
            for tag in side.names() {
                let was = Vec::from_iter(base.names().filter(|old| side.resolve(old) == side.find(tag)));
                let Some(now) = result.resolve(tag).map(|index| result.name(index)) else {
                    // Only a tag that the other side removed may be missing, or a parent of such tags.
                    let is_removed = |old: &str| other.resolve(old).is_none() && side.resolve(old).is_some_and(|it| name::is_within(side.name(it), tag));
                    let is_parent = side.children(side.find(tag)).next().is_some();
                    prop_assert!(base.names().any(is_removed) || is_parent, "{tag} is lost\n{context}");
                    continue;
                };
                if let Some(ty) = side.types.get(tag).filter(|ty| !was.iter().any(|old| base.value_type(old) == **ty)) {
                    prop_assert_eq!(result.value_type(now), *ty, "{}\n{}", tag, context);
                }
                let is_new = |line: &&str| !base.comments.values().any(|old| old == line);
                for line in side.comments.get(tag).into_iter().flat_map(|comment| comment.lines()).filter(is_new) {
                    prop_assert!(result.comments.get(now).is_some_and(|it| it.contains(line)), "{tag}\n{context}");
                }
                for key in side.meta.get(tag).into_iter().flat_map(|meta| meta.keys()) {
                    prop_assert!(result.meta.get(now).is_some_and(|it| it.contains_key(key)), "{tag}\n{context}");
                }
            }
        }
    }
}

#[test]
fn what_cannot_be_merged_names_its_tag() {
    let file = |rest: &str| format!(r#"{{"registered": true, {rest}}}"#);
    let base = file(r#""tags": ["A", "B"]"#);
    for (ours, theirs, why) in [
        (r#""tags": ["B"]"#, r#""tags": ["A", "B"], "types": {"A": "f32"}"#, "one side removes `A`"),
        (r#""tags": ["A", "B", "N"]"#, r#""tags": ["A", "B", "N"], "types": {"N": "f32"}"#, "the type of `N` is none"),
        (
            r#""tags": ["B", "M"], "redirects": {"A": "M"}"#,
            r#""tags": ["B", "N"], "redirects": {"A": "N"}"#,
            "`A` is renamed to `M` on one",
        ),
        (
            r#""tags": ["B", "N"], "redirects": {"A": "N"}"#,
            r#""tags": ["A", "N"], "redirects": {"B": "N"}"#,
            "one side renames `A` to `N`",
        ),
        (
            r#""tags": ["B"], "redirects": {"A": "B"}"#,
            r#""tags": ["A"], "redirects": {"B": "A"}"#,
            "the renames of both sides lead `A`",
        ),
        (r#""tags": ["A", "B"], "own": 1"#, r#""tags": ["A", "B"], "own": 2"#, "the field `own` is 1"),
    ] {
        let merged = merge("a.gptags", base.as_bytes(), file(ours).as_bytes(), file(theirs).as_bytes()).unwrap();
        assert!(merged.conflicts[0].message.starts_with(why), "{:?}", merged.conflicts);
    }
}

#[test]
fn a_merge_keeps_our_encoding_and_both_sides_own_fields() {
    let encode = |text: &str| {
        Vec::from_iter(["\u{feff}", &text.replace('\n', "\r\n")].concat().encode_utf16().flat_map(u16::to_le_bytes))
    };
    let ours = |text: &str| text.replace("\"A.y\",", "\"A.y\",\n    \"A.z\",");
    let theirs = BASE.replace("\"B.x\",", "\"B.w\",\n    \"B.x\",").replace("  }\n}", "  },\n  \"owner\": \"Zoë\"\n}");
    let merged = merge("a.gptags", BASE.as_bytes(), &encode(&ours(BASE)), theirs.as_bytes()).unwrap();
    assert!(merged.bytes == encode(&ours(&theirs)));
}

#[test]
fn both_sides_of_a_conflict_are_kept_unless_they_contradict_each_other() {
    let conflict =
        |ours: &str, theirs: &str| format!("<<<<<<< HEAD\n{ours}\n||||||| base\n=======\n{theirs}\n>>>>>>> other\n");
    let file = |ours, theirs| format!("{{\"registered\": true,\n{}}}\n", conflict(ours, theirs));
    let ours = r#""tags": ["A", "New"], "comments": {"A": "Ours."}, "redirects": {"Old": "New"}"#;
    let theirs = r#""tags": ["A", "B", "Old"], "comments": {"A": "Theirs.", "Old": "Kept."}"#;
    let folder = Folder::new(&[("a.gptags", &file(ours, theirs)), ("gptags.lock", &conflict("A", "B u64"))]);
    for path in ["a.gptags", "gptags.lock"] {
        assert!(folder.open().has_conflict(path));
        folder.edit(|it| it.keep_both_sides(path));
        assert!(!folder.open().has_conflict(path));
    }
    let comments = json!({"A": "Ours.\nTheirs.", "New": "Kept."});
    let expected =
        json!({"registered": true, "tags": ["A", "B", "New"], "comments": comments, "redirects": {"Old": "New"}});
    assert_eq!((folder.json("a.gptags"), &*folder.read("gptags.lock")), (expected, "A\nB u64\n"));

    folder
        .write("a.gptags", &file(r#""tags": ["A"], "types": {"A": "f32"}"#, r#""tags": ["A"], "types": {"A": "i32"}"#));
    let error = folder.open().keep_both_sides("a.gptags").unwrap_err();
    assert!(error.kind == ErrorKind::Invalid && error.message.contains("the type of `A`"), "{error}");
}
