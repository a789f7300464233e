//! What a command did.

use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt;
use std::process::Output;

/// The result of a command, with its paths [normalized](crate::Game::normalize).
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// The standard output, without cargo's messages.
    pub stdout: String,
    /// The standard error. Cargo puts a build script's errors here.
    pub stderr: String,
    /// The compiler's errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The crates that were compiled rather than found fresh, as in `gptags_core`.
    pub compiled: BTreeSet<String>,
}

/// One error or warning of the compiler.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// `error` or `warning`.
    pub level: String,
    /// What it says.
    pub message: String,
    /// Where it points, as `file:line:column`.
    pub place: String,
    /// The source text that it underlines, on its first line.
    pub underlined: String,
    /// All of it, as a terminal shows it.
    pub rendered: String,
}

impl Outcome {
    pub(crate) fn new(output: &Output, normalize: impl Fn(&str) -> String) -> Self {
        let stderr = normalize(&String::from_utf8_lossy(&output.stderr));
        let mut outcome = Self { code: output.status.code(), stderr, ..Self::default() };
        for line in normalize(&String::from_utf8_lossy(&output.stdout)).split_inclusive('\n') {
            if !line.starts_with(r#"{"reason":"#) {
                outcome.stdout.push_str(line);
                continue;
            }
            let message: Value = serde_json::from_str(line).unwrap();
            if message["reason"] == "compiler-message" && message["message"]["level"] != "failure-note" {
                outcome.diagnostics.push(Diagnostic::new(&message["message"]));
            } else if message["reason"] == "compiler-artifact" && message["fresh"] == false {
                outcome.compiled.insert(text(&message["target"]["name"]));
            }
        }
        outcome
    }

    /// Asserts that the command succeeded.
    #[track_caller]
    pub fn success(self) -> Self {
        assert!(self.code == Some(0), "the command failed:\n{self}");
        self
    }

    /// Asserts that it succeeded without a warning.
    #[track_caller]
    pub fn clean(self) -> Self {
        let warned = !self.diagnostics.is_empty() || self.stderr.lines().any(|line| line.starts_with("warning"));
        assert!(self.code == Some(0) && !warned, "the command failed or warned:\n{self}");
        self
    }

    /// Asserts that it failed, and not by a panic or a signal.
    #[track_caller]
    pub fn failure(self) -> Self {
        assert!(self.code.is_some_and(|code| code != 0), "the command did not fail:\n{self}");
        assert!(!self.to_string().contains("panicked"), "the command panicked:\n{self}");
        self
    }

    /// Whether cargo compiled this crate again.
    pub fn recompiled(&self, name: &str) -> bool {
        self.compiled.contains(name)
    }

    /// The errors that the build script of `gptags` gave.
    pub fn build_errors(&self) -> Vec<&str> {
        self.stderr.lines().filter_map(|line| Some(line.strip_prefix("error: gptags@")?.split_once(": ")?.1)).collect()
    }

    /// The diagnostics for a snapshot, without the layout that changes between compilers.
    pub fn report(&self) -> String {
        let entry = |it: &Diagnostic| format!("{}: {}\n{}: {}\n", it.place, it.underlined, it.level, it.message);
        self.diagnostics.iter().map(entry).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| f.write_str(&diagnostic.rendered))?;
        write!(f, "{}{}", self.stdout, self.stderr)
    }
}

impl Diagnostic {
    fn new(message: &Value) -> Self {
        let mut spans = message["spans"].as_array().into_iter().flatten();
        let mut span = spans.find(|span| span["is_primary"] == true).unwrap_or(&Value::Null);
        // As the compiler does when it prints one, go from inside a macro of gptags to its use.
        while text(&span["file_name"]).starts_with('[') && span["expansion"].is_object() {
            span = &span["expansion"]["span"];
        }
        let line = &span["text"][0];
        let [start, end] = ["highlight_start", "highlight_end"].map(|key| line[key].as_u64().unwrap_or(1) as usize - 1);
        Self {
            level: text(&message["level"]),
            message: text(&message["message"]),
            place: format!("{}:{}:{}", text(&span["file_name"]), span["line_start"], span["column_start"]),
            underlined: text(&line["text"]).chars().take(end).skip(start).collect(),
            rendered: text(&message["rendered"]),
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
