//! One scratch project.

use crate::{Outcome, cargo, checkout, copy_folder, seed};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

/// A cargo project in a temporary folder. Paths that its methods take are from its root.
pub struct Game {
    root: PathBuf,
    /// The temporary folder without links in its path, as cargo prints it.
    top: PathBuf,
    folder: Arc<TempDir>,
}

/// The line of a manifest that depends on the checkout's `gptags`.
pub fn gptags_dependency() -> String {
    format!("gptags = {{ path = {:?} }}", checkout().join("crates").join("gptags"))
}

/// A package's `Cargo.toml`, which ends with these lines under `[dependencies]`.
pub fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n")
}

impl Game {
    /// A package `game` with an empty `main`, no tags and no cargo configuration. It depends on `gptags`, `serde` with
    /// `derive` and `serde_json`, at the versions of the workspace's lock file.
    #[expect(clippy::new_without_default, reason = "it writes files and runs cargo")]
    pub fn new() -> Self {
        let game = Self::unseeded();
        game.seed("target");
        game
    }

    /// [`Game::new`] without a target folder.
    pub fn unseeded() -> Self {
        let folder = tempfile::Builder::new().prefix("gptags-test-").tempdir().unwrap();
        let top = if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() };
        assert!(!top.starts_with(checkout()), "the folder for temporary files must be outside the checkout");
        Self { root: top.join("game"), top, folder: Arc::new(folder) }.with_package()
    }

    fn with_package(self) -> Self {
        let others = "serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"";
        self.write("Cargo.toml", manifest("game", &format!("{}\n{others}", gptags_dependency())));
        self.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
        self.main("");
        self
    }

    /// The project at another path, such as `../other`, in the same temporary folder. Nothing is created there.
    pub fn at(&self, path: &str) -> Self {
        self.at_path(&self.path(path))
    }

    /// The project at an absolute path, such as the checkout's. It is never deleted.
    pub fn at_path(&self, root: &Path) -> Self {
        Self { root: root.to_owned(), top: self.top.clone(), folder: self.folder.clone() }
    }

    /// A second new game at `path`, with no target folder.
    pub fn another(&self, path: &str) -> Self {
        self.at(path).with_package()
    }

    /// Copies the project to `path`, with its target folder and its files' times.
    pub fn copy_to(&self, path: &str) -> Self {
        copy_folder(&self.root, &self.path(path), |_| true);
        self.at(path)
    }

    /// Makes a target folder at `path` in which the dependencies of `gptags` are compiled.
    pub fn seed(&self, path: &str) {
        seed::plant(&self.path(path));
    }

    /// The folder of the project.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The absolute form of a path from the root.
    pub fn path(&self, path: &str) -> PathBuf {
        path.split('/').fold(self.root.clone(), |path, part| match part {
            ".." => path.parent().unwrap().to_owned(),
            _ => path.join(part),
        })
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Writes a registered `.gptags` file that lists these tags.
    pub fn tags(&self, path: &str, tags: &[&str]) -> &Self {
        self.write(path, format!("{:#}\n", serde_json::json!({ "registered": true, "tags": tags })))
    }

    /// Writes `src/main.rs`, with this as the body of `main`, from line 2 on.
    pub fn main(&self, body: &str) -> &Self {
        self.write("src/main.rs", format!("fn main() {{\n{body}\n}}\n"))
    }

    /// Sets `GPTAGS_ROOT` in the project's cargo configuration, as the manual says to.
    pub fn set_root(&self) -> &Self {
        self.write(".cargo/config.toml", "[env]\nGPTAGS_ROOT = { value = \".\", relative = true }\n")
    }

    /// The text of a file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Deletes a file, or a folder with all that is in it.
    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// A program to run in the root, without the checkout's environment. A cargo that it starts is offline.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        cargo::command(program, &self.root)
    }

    /// A cargo command, to adjust and hand to [`Game::outcome`].
    pub fn cargo_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO"));
        command.arg(arguments[0]);
        if ["build", "check", "clippy", "doc", "run", "test"].contains(&arguments[0]) {
            command.arg("--message-format=json");
        }
        command.args(&arguments[1..]);
        command
    }

    /// Runs any command to its end.
    pub fn outcome(&self, command: &mut Command) -> Outcome {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        Outcome::new(&output, |text| self.normalize(text))
    }

    /// Runs cargo in the root.
    pub fn cargo(&self, arguments: &[&str]) -> Outcome {
        self.outcome(&mut self.cargo_command(arguments))
    }

    /// Runs `cargo build`, which may fail.
    pub fn build(&self) -> Outcome {
        self.cargo(&["build"])
    }

    /// What `cargo run` prints. It must succeed without a warning.
    #[track_caller]
    pub fn run(&self) -> String {
        self.cargo(&["run"]).clean().stdout
    }

    /// Text with `[TEMP]` for the temporary folder, so that the root is `[TEMP]/game`, and `[GPTAGS]` for the checkout.
    pub fn normalize(&self, text: &str) -> String {
        text.replace(&*self.top.to_string_lossy(), "[TEMP]").replace(&*checkout().to_string_lossy(), "[GPTAGS]")
    }
}
