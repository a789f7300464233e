//! Times `check` and `mv` as the number of files and of redirects grows, and measures their memory beside large
//! assets: `cargo bench -p gptags-cli --bench many_files`. It needs Linux, and 700 MB of disk.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const RUNS: usize = 5;
const CHECK: &[&str] = &["check"];
const MV: &[&str] = &["mv", "Item.Sword", "Item.LongSword"];
const DRY_MV: &[&str] = &["mv", "Item.Sword", "Item.LongSword", "--dry-run"];

fn write(root: &Path, path: &str, contents: impl AsRef<[u8]>) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A game in which every file names `Item.Sword`, and that tag has a chain of old names. One file in ten is Rust.
fn game(files: usize, redirects: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let old_name = |nth: usize| if nth == redirects { "Item.Sword".to_owned() } else { format!("Item.Old{nth}") };
    let chain: serde_json::Map<_, _> = (0..redirects).map(|nth| (old_name(nth), old_name(nth + 1).into())).collect();
    let tags = ["Item.Shield", "Item.Sword", "Stat.Level"];
    let tag_file = serde_json::json!({ "registered": true, "tags": tags, "redirects": chain });
    write(folder.path(), "tags/game.gptags", format!("{tag_file:#}"));
    write(folder.path(), "Cargo.toml", "[package]\nname = \"game\"\n\n[dependencies]\ngptags = \"0.1\"\n");
    for nth in 0..files {
        let (path, text) = match nth % 10 {
            0 => {
                ("src/@.rs", "use gptags::tags::item::*;\nconst A: [Tag; 2] = [SWORD, gptags::tag!(\"Item.Sword\")];\n")
            }
            _ => ("assets/@.json", r#"{"drops": ["Item.Sword"], "when": "Stat.Level >= 3", "icon": "sword.png"}"#),
        };
        write(folder.path(), &path.replace('@', &format!("{}/file_{nth}", nth / 100)), text);
    }
    folder
}

/// Adds ten JSON files of 49 MB that name a tag on each line, and sparse files of other kinds, up to 5 GB in all.
fn add_assets(root: &Path) {
    let tile = r#"{"id": "grass_01", "mesh": "terrain.grass", "at": [12.5, 0.25, -3.0], "drops": "Item.Shield"},"#;
    let level = format!("[{}\"Item.Shield\"]", format!("{tile}\n").repeat(49_000_000 / (tile.len() + 1)));
    (0..10).for_each(|nth| write(root, &format!("assets/level_{nth}.json"), &level));
    for nth in 0..46 {
        let extension = ["png", "ogg", "bundle", "dat"][nth % 4];
        File::create(root.join(format!("assets/large_{nth}.{extension}"))).unwrap().set_len(100_000_000).unwrap();
    }
}

/// The time of one run, and its peak resident memory in bytes, which is read every millisecond.
fn run(root: &Path, arguments: &[&str]) -> (Duration, u64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-gptags"));
    command.args(arguments).env("GPTAGS_ROOT", root).stdout(Stdio::null()).stderr(Stdio::null());
    let (start, mut child, mut peak) = (Instant::now(), command.spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).expect("this needs Linux");
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kibibytes.map_or(peak, |number| number.trim().parse::<u64>().unwrap() << 10);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{arguments:?} failed");
    (start.elapsed(), peak)
}

/// Prints the median of `runs` for the commands that only read, and then one rename.
fn report(label: &str, root: &Path, runs: usize) {
    print!("{label:<32}");
    for (label, arguments, runs) in [("check", CHECK, runs), ("mv -n", DRY_MV, runs), ("mv", MV, 1)] {
        let mut results: Vec<_> = (0..runs).map(|_| run(root, arguments)).collect();
        results.sort_unstable();
        let (time, peak) = results[runs / 2];
        print!("{label:>7}: {:>5} ms, {:>3} MB", time.as_millis(), peak / 1_000_000);
    }
    println!();
}

fn main() {
    for redirects in [500, 5_000] {
        report(&format!("a chain of {redirects} redirects"), game(10, redirects).path(), RUNS);
    }
    report("2000 files", game(2_000, 0).path(), RUNS);
    report("20000 files", game(20_000, 0).path(), RUNS);
    let large = game(20_000, 0);
    add_assets(large.path());
    report("20000 files and 5 GB of assets", large.path(), 1);
}
