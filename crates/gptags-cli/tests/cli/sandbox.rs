//! A temporary project, and a transcript of what is run in it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cargo-gptags");

/// A vocabulary with a little of everything.
pub const TAGS: &str = r#"{
  "registered": true,
  "tags": [
    "Boss",
    "Hex.Curse",
    "Hex.Sleep",
    "Hex.Sleep.Deep",
    "Hex.Sleepwalk",
    "Player.Class",
    "Stat.Health"
  ],
  "comments": {
    "Hex.Sleep": "Skips a turn."
  },
  "types": {
    "Player.Class": "tag",
    "Stat.Health": "f32"
  }
}
"#;

pub struct Sandbox {
    root: PathBuf,
    _folder: TempDir,
    pub transcript: String,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Output as it is on any system: without the temporary folder's path, and with Linux's paths and messages.
fn portable(output: &str, top: &str) -> String {
    let mut parts = output.split(top);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (path, rest) = part.split_at(part.find(char::is_whitespace).unwrap_or(part.len()));
        text += &format!("[TEMP]{}{rest}", path.replace('\\', "/"));
    }
    text.replace(&std::io::Error::from_raw_os_error(2).to_string(), "No such file or directory (os error 2)")
}

impl Sandbox {
    /// An empty folder.
    pub fn bare() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("game");
        fs::create_dir(&root).unwrap();
        Self { root, _folder: folder, transcript: String::new() }
    }

    /// A package that has not been set up.
    pub fn package() -> Self {
        let sandbox = Self::bare();
        let manifest = "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\ngptags = \"0.1\"\n";
        sandbox.write("Cargo.toml", manifest).write("src/main.rs", "fn main() {}\n");
        sandbox
    }

    /// A game that is set up, with [`TAGS`].
    pub fn game() -> Self {
        let sandbox = Self::package();
        sandbox.write(".cargo/config.toml", "[env]\nGPTAGS_ROOT = { value = \".\", relative = true }\n");
        sandbox.write("tags/game.gptags", TAGS);
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn tags(&self, path: &str, tags: &[&str]) -> &Self {
        self.write(path, format!("{:#}\n", serde_json::json!({ "registered": true, "tags": tags })))
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Every file, hidden ones too.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn collect(folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                match path.is_dir() {
                    true => collect(&path, files),
                    false => drop(files.insert(path.clone(), fs::read(path).unwrap_or_default())),
                }
            }
        }
        let mut files = BTreeMap::new();
        collect(self.root.parent().unwrap(), &mut files);
        files
    }

    /// The binary as cargo starts it. Arguments are split at spaces; `~` stands for a space inside one.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        for name in
            ["GPTAGS_ROOT", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "NO_COLOR", "CLICOLOR_FORCE", "CLICOLOR"]
        {
            command.env_remove(name);
        }
        command.arg("gptags").args(line.split_whitespace().map(|argument| argument.replace('~', " ")));
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    pub fn output(&self, command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let top = self.root.parent().unwrap().to_str().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| portable(&String::from_utf8_lossy(&bytes), top));
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn run(&mut self, line: &str, code: i32) -> Ran {
        let ran = self.output(&mut self.command(line));
        assert_eq!(ran.code, code, "{line}\n{}{}", ran.stdout, ran.stderr);
        let stderr: String = ran.stderr.lines().map(|line| format!("! {line}").trim_end().to_owned() + "\n").collect();
        writeln!(self.transcript, "$ cargo gptags {line}\n{}{stderr}", ran.stdout).unwrap();
        ran
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Ran {
        self.run(line, 0)
    }

    /// Runs a command that must succeed and leave every file alone.
    #[track_caller]
    pub fn looks(&mut self, line: &str) -> Ran {
        self.untouched(line, 0)
    }

    /// Runs a command that must fail and leave every file alone.
    #[track_caller]
    pub fn fails(&mut self, line: &str) -> Ran {
        self.untouched(line, 1)
    }

    #[track_caller]
    fn untouched(&mut self, line: &str, code: i32) -> Ran {
        let before = self.files();
        let ran = self.run(line, code);
        assert!(before == self.files(), "`{line}` changed a file");
        ran
    }

    /// Adds a file to the transcript.
    pub fn show(&mut self, path: &str) {
        let text = self.read(path);
        writeln!(self.transcript, "$ cat {path}\n{text}").unwrap();
    }
}
