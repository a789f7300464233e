//! Every command and flag of `cargo gptags`. `RELEASED_CLI` is the path of the program.

mod editing;
mod files;
mod reading;

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const TAGS: &str = "tags/game.gptags";
const LOCK: &str = "gptags.lock";

/// A cargo project in a temporary folder.
struct Game(tempfile::TempDir);

impl Game {
    fn without_tags() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        game.write(
            "Cargo.toml",
            "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\ngptags = \"0.1\"\n",
        );
        game.write("src/main.rs", "fn main() {}\n");
        game
    }

    /// It has the tag file that the release wrote, and a use of `Hex.Sleep`.
    fn new() -> Self {
        let game = Self::without_tags();
        game.write(TAGS, include_bytes!("../game/tags/game.gptags"));
        game.write("src/main.rs", "fn main() {\n    gptags::tag!(\"Hex.Sleep\");\n}\n");
        game
    }

    /// It also has the lock that the release wrote.
    fn shipped() -> Self {
        let game = Self::new();
        game.write(LOCK, include_bytes!("../game/gptags.lock"));
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json_file(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(std::env::var_os("RELEASED_CLI").expect("RELEASED_CLI names the program"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("GPTAGS_ROOT").env_remove("CARGO_TARGET_DIR").env_remove("NO_COLOR");
        command
    }

    /// Runs a command that must end with this status, and returns its standard output.
    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> String {
        checked(status, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments)
    }

    #[track_caller]
    fn piped(&self, arguments: &str, input: &str) -> String {
        let mut child = self.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        checked(0, child.wait_with_output().unwrap())
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments)).unwrap()
    }

    /// What `list` says of one tag; null if there is none of that name.
    #[track_caller]
    fn tag(&self, name: &str) -> Value {
        self.json("list --json").as_array().unwrap().iter().find(|tag| tag["name"] == name).cloned().unwrap_or_default()
    }
}

#[track_caller]
fn checked(status: i32, output: Output) -> String {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Asserts that an object has these fields. It may have more.
#[track_caller]
fn has(object: &Value, fields: Value) {
    for (key, value) in fields.as_object().unwrap() {
        assert_eq!(object.get(key), Some(value), "{key} of {object}");
    }
}

/// The `name` of each object of a list.
fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|tag| tag["name"].as_str().unwrap()).collect()
}
