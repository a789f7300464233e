//! Times whole runs of the binary in a large game, and how soon a workspace has fresh problems after a change:
//! `cargo bench -p gptags-cli --bench large [-- /path/to/some.gptags]`.

mod game;

use game::FILES;
use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_format::vocabulary::Vocabulary;
use gptags_project::Workspace;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TAGS: usize = 66_000;
const RUNS: usize = 7;

/// Changes one file at a time, and times the workspace from hearing of it to having all the problems of `check`.
fn time_changes(root: &Path, vocabulary: &Vocabulary) {
    let mut workspace = Workspace::open(root).unwrap();
    let clean = workspace.check(&[]).len();
    // Each change brings one new problem, so a stale answer cannot pass.
    let mut time = |label: &str, path: &str, change: &dyn Fn(&str, &str) -> String| {
        let original = fs::read_to_string(root.join(path)).unwrap();
        let mut times = Vec::new();
        for nth in 0..RUNS {
            let name = format!("{}.New{nth}", vocabulary.name(vocabulary.tags.len() / 2));
            fs::write(root.join(path), change(&original, &name)).unwrap();
            let start = Instant::now();
            workspace.files_changed(&[path]).unwrap();
            let problems = workspace.check(&[]);
            times.push(start.elapsed());
            assert_eq!(problems.len(), clean + 1);
            assert!(problems.iter().any(|problem| problem.tag.as_ref() == Some(&name)));
        }
        fs::write(root.join(path), original).unwrap();
        workspace.files_changed(&[path]).unwrap();
        workspace.check(&[]);
        print_times(label, times);
    };
    let add_macro = |text: &str, name: &str| format!("{text}const NEW: Tag = gptags::tag!({name:?});\n");
    time("problems, a Rust file", "src/rules_7.rs", &add_macro);
    time("problems, the crate's root", "src/lib.rs", &add_macro);
    time("problems, a data file", "assets/items_7.json", &|text, name| text.replacen('[', &format!("[{name:?},"), 1));
    time("problems, the tag file", "tags/game.gptags", &|text, name| {
        text.replacen('[', &format!("[{name:?}, {name:?},"), 1)
    });
}

fn print_times(label: &str, mut times: Vec<Duration>) {
    times.sort_unstable();
    println!("{label:<28} median {:>4} ms, best {:>4} ms", times[RUNS / 2].as_millis(), times[0].as_millis());
}

fn main() {
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let bytes = file.map_or_else(
        || tag_generator::file(TAGS).into(),
        |file| fs::read(&file).unwrap_or_else(|error| panic!("{file}: {error}")),
    );
    let vocabulary = merge::project([&TagFile::parse("", &bytes)], None).0;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    game::write(root, &bytes, &vocabulary);

    let run = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-gptags"));
        let start = Instant::now();
        let output = command.args(arguments).env("GPTAGS_ROOT", root).stdout(Stdio::null()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed()
    };
    let report = |label: &str, arguments: &dyn Fn(usize) -> Vec<String>| {
        let times = (0..RUNS).map(|nth| run(&arguments(nth).iter().map(String::as_str).collect::<Vec<_>>())).collect();
        print_times(label, times);
    };
    println!("{} tags, {FILES} source files and {FILES} data files, {RUNS} runs", vocabulary.tags.len());
    run(&["lock"]);
    time_changes(root, &vocabulary);
    report("check", &|_| vec!["check".into()]);
    report("tree", &|_| vec!["tree".into()]);
    let widest = vocabulary.children(None).max_by_key(|&index| vocabulary.family(index).len()).unwrap();
    let leaf = (0..vocabulary.tags.len()).rfind(|&index| vocabulary.family(index).len() == 1).unwrap();
    for tag in [leaf, widest].into_iter().filter(|&tag| tag == widest || !vocabulary.family(widest).contains(&tag)) {
        let name = |nth: usize| format!("{}{}", vocabulary.name(tag), if nth % 2 == 1 { "Renamed" } else { "" });
        report(&format!("mv, a family of {}", vocabulary.family(tag).len()), &|nth| {
            vec!["mv".into(), name(nth), name(nth + 1)]
        });
    }
}
