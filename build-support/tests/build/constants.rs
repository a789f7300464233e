//! The constants: their names, and what the compiler and rustdoc make of them.

use crate::{Project, listing, names, project, seeded};
use gptags_build::constants;
use gptags_build::idents::Idents;
use gptags_format::name::id;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// The tag of each constant's path.
fn meanings(game: &Project) -> BTreeMap<String, String> {
    let vocabulary = &game.vocabulary;
    let idents = Idents::new(vocabulary);
    let meaning = |(index, name): (usize, &str)| (idents.path(vocabulary, index).join("::"), name.to_owned());
    let meanings = BTreeMap::from_iter(vocabulary.names().enumerate().map(meaning));
    assert_eq!(meanings.len(), vocabulary.tags.len(), "two tags share a constant");
    meanings
}

#[test]
fn the_names_follow_the_rules() {
    let tags = "Effects.Buff.MoveSpeed UI.HUDLayer.X Zone.1.2D Type.Self.Crate.A Item.type Ammo.9mm Ammo._9mm \
                Stat.Hp.Max Stat.HP Pose.SitDown Pose.Sit_Down Slot._ Slot.__x__y_ Vec3Scale.Level10 Input.T";
    let meanings = meanings(&listing(&Vec::from_iter(tags.split(' '))));
    insta::assert_snapshot!(meanings.iter().map(|(path, name)| format!("{name:24}{path}\n")).collect::<String>());
}

#[test]
fn siblings_whose_ids_start_alike_get_their_whole_id() {
    // Some two of these 2^18 spellings share the high half of their id.
    let spelling = |bits: u32| (0..18).map(|bit| ["", "_"][(bits >> bit & 1) as usize].to_owned() + "_a").collect();
    let mut seen = BTreeMap::<u64, String>::new();
    let twins =
        (0..1 << 18).map(spelling).find_map(|name: String| Some([seen.insert(id(&name) >> 32, name.clone())?, name]));
    for (path, name) in meanings(&listing(&twins.unwrap())) {
        assert!(path.ends_with(&format!("A__{:016X}", id(&name))), "{path}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn adding_tags_never_changes_what_a_constant_means(old in names(15), added in names(15)) {
        let after = meanings(&listing(&[old.clone(), added].concat()));
        for (path, name) in meanings(&listing(&old)) {
            prop_assert_eq!(after.get(&path).unwrap_or(&name), &name);
        }
    }
}

/// A folder whose `lib.rs` holds the constants as the runtime does, and then `rest`.
fn library(game: &Project, rest: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let start = "//! Tags.\n/// A tag.\npub struct Tag(#[doc = \"Its id.\"] pub u64);\n/// The constants.\n\
                 #[allow(unused_imports, nonstandard_style)]\npub mod tags { include!(\"constants.rs\"); }\n";
    fs::write(folder.path().join("constants.rs"), constants::render(&game.vocabulary)).unwrap();
    fs::write(folder.path().join("lib.rs"), [start, rest].concat()).unwrap();
    folder
}

fn run(folder: &TempDir, program: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(program);
    command.current_dir(folder).args(["lib.rs", "--edition=2024", "--crate-type=lib", "-Dwarnings", "-Dmissing_docs"]);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg_attr(wine, ignore = "runs rustc")]
fn every_legal_vocabulary_compiles_without_a_warning() {
    let words = "as break const continue crate else enum extern false fn for if impl in let loop match mod move mut \
                 pub ref return self static struct super trait true type unsafe use where while async await dyn \
                 abstract become box do final macro override priv typeof unsized virtual yield try gen union raw safe \
                 auto macro_rules default core std alloc u64 str tag tags t none some main test doc include r b c _";
    let mut tags = Vec::from_iter(words.split(' ').flat_map(|word| {
        let capital = word[..1].to_uppercase() + &word[1..];
        [
            format!("{word}.{word}.{word}"),
            format!("Capital.{capital}.X"),
            format!("Both.{word}.X"),
            format!("Both.{word}_.X"),
        ]
    }));
    tags.extend([["Deep"; 64].join("."), "L".repeat(1024), "0.0e0.0x0._0.0_".to_owned()]);
    let mut runner = TestRunner::new(seeded(1));
    for nth in 0..40 {
        tags.extend(names(40).new_tree(&mut runner).unwrap().current().iter().map(|name| format!("R{nth}.{name}")));
    }
    let game = listing(&tags);
    let check = |(path, name): (&String, &String)| format!("assert!(tags::{path}.0 == {});\n", id(name));
    let checks = format!("const _: () = {{\n{}}};", meanings(&game).iter().map(check).collect::<String>());
    run(&library(&game, &checks), "rustc", &["--emit=metadata"]);
}

#[test]
#[cfg_attr(wine, ignore = "runs rustdoc")]
fn no_comment_becomes_a_doctest_a_link_markup_or_code() {
    let comments = [
        "```\npanic!()\n```",
        "~~~rust\npanic!()\n~~~",
        "Code:\n\n    panic!()\n\n\tpanic!()",
        "See [Nowhere], [`Tag`], [a](b), ![c](d), <e@example.com> and https://example.com/f.",
        "[g]: https://example.com\n[^1]: a note",
        "<script>alert(1)</script> <b>bold <!-- &amp; &#60;",
        "# Title\nUnder\n===\n---\n> quote\n- item\n1. item\n- [x] done",
        "*a* __b__ ~~c~~ `d` \\* \\",
        "| a | b |\n|---|---|\n| c | d |",
        "\"quotes\" aren't -- curled...",
        "*/ \"] pub fn injected() {} /*\r}\r\n//! inner\n/",
        "Dégâts 火 🔥",
        "a\u{202e}b\u{2066}c\0d\u{1b}e\u{85}f\u{2028}g",
    ];
    let tags = Vec::from_iter((0..comments.len()).map(|nth| format!("C{nth}")));
    let fields = json!({ "tags": tags, "comments": Value::from_iter(tags.iter().zip(comments)) });
    let folder = library(&project(&[("a.gptags", fields)]), "");
    run(&folder, "rustc", &["--emit=metadata"]);
    assert!(run(&folder, "rustdoc", &["--test"]).contains("running 0 tests"));
    run(&folder, "rustdoc", &[]);
    for (tag, comment) in tags.iter().zip(comments) {
        let page = fs::read_to_string(folder.path().join(format!("doc/lib/tags/constant.{tag}.html"))).unwrap();
        let (_, docs) = page.rsplit_once(&format!("<p><code>{tag}</code></p>")).unwrap();
        let shown = docs.split_once("</div>").unwrap().0.replace("<p>", "").replace("</p>", "");
        assert!(!shown.contains('<'), "{shown}");
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
        let shown = entities.iter().fold(shown, |text, (entity, character)| text.replace(entity, character));
        let expected = if comment.contains('\0') { "a b c d e f g" } else { comment };
        assert_eq!(Vec::from_iter(shown.split_whitespace()), Vec::from_iter(expected.split_whitespace()));
    }
}

#[test]
fn a_huge_vocabulary_documents_only_what_has_more_to_say_than_its_name() {
    let tags = Vec::from_iter((0..20_000).map(|nth| format!("Many.T{nth}")));
    let file = json!({ "tags": tags, "comments": { "Many.T7": "Lucky" }, "types": { "Many.T8": "f32" } });
    let source = constants::render(&project(&[("a.gptags", file)]).vocabulary);
    let docs = Vec::from_iter(source.lines().filter(|line| line.starts_with("///")));
    assert_eq!(docs, ["/// `Many.T7`", "///", "/// Lucky", "/// `Many.T8`, of type `f32`"]);
    assert_eq!(source.matches("pub const").count(), 20_001);
}
