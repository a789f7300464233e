use crate::context::{Context, Outcome};
use crate::report::{self, count};
use gptags_format::diagnostic::{Diagnostic, Severity};
use gptags_project::{Error, ErrorKind, Release};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Check the tag files, and the tags that source and data files name
#[derive(clap::Args)]
#[command(after_long_help = include_str!("../../help/check.txt"))]
pub struct Args {
    /// Fail on warnings too: duplicates, names that differ only by case, old names
    #[arg(long, short = 'D')]
    deny_warnings: bool,
    /// Accept this name and all under it in text, as tags made at run time or as no tags at all
    #[arg(long, value_name = "NAME")]
    allow: Vec<String>,
    /// Check the current folder as a mod of the game in this folder or .tagbin
    #[arg(long, value_name = "FOLDER|TAGBIN")]
    game: Option<PathBuf>,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
    /// Also print the problems as annotations for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    github: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        if self.game.is_some() && context.root.is_none() {
            context.root = Some(Context::current_folder()?);
        }
        let root = context.locate()?;
        let mut workspace = context.open_at(&root.path)?;
        let problems = match &self.game {
            Some(game) => workspace.check_as_mod_of(&Release::from_path(game)?, &self.allow)?,
            None => [workspace.check(&self.allow), workspace.merge_problems()].concat(),
        };
        if self.json {
            let objects = problems.iter().map(|problem| {
                let place = problem.place.as_ref();
                serde_json::json!({
                    "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
                    "message": problem.message,
                    "help": problem.help,
                    "tag": problem.tag,
                    "file": place.map(|place| &place.path),
                    "line": place.map(|place| place.line),
                    "column": place.map(|place| place.column),
                })
            });
            report::json_list(&mut context.out, objects)?;
            context.flush()?;
        } else {
            report::problems(&problems);
        }
        if self.github {
            let folder = folder_in_repository(workspace.root());
            problems.iter().try_for_each(|problem| writeln!(context.out, "{}", annotation(problem, &folder)))?;
            context.flush()?;
        }
        if let Some(root_warning) = root.warning {
            return Err(Error::new(ErrorKind::NoProject, root_warning, "").into());
        }
        if workspace.files().is_empty() && self.game.is_none() {
            let message = format!("there is no .gptags file under {}", workspace.root().display());
            return Err(Error::new(ErrorKind::NotFound, message, "run `cargo gptags init`, or check the root").into());
        }
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let found = format!("{}, {}", count(errors, "error"), count(problems.len() - errors, "warning"));
        if errors > 0 || (self.deny_warnings && !problems.is_empty()) {
            return Err(Error::new(ErrorKind::Broken, format!("the check failed: {found}"), "").into());
        }
        let (tags, files) = (count(workspace.tags().iter().len(), "tag"), count(workspace.files().len(), "file"));
        report::status("Checked", &format!("{tags} in {files}: {found}"));
        Ok(())
    }
}

/// The root's path from the top of its git repository, with a closing `/`. GitHub's paths start there.
fn folder_in_repository(root: &Path) -> String {
    let root = dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned());
    match root.ancestors().find(|folder| folder.join(".git").exists()).filter(|top| *top != root) {
        Some(top) => gptags_build::find::relative(top, &root) + "/",
        None => String::new(),
    }
}

/// A workflow command that shows a problem on its line of a pull request.
fn annotation(problem: &Diagnostic, folder: &str) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let level = if problem.is_error() { "error" } else { "warning" };
    let place = problem.place.as_ref().map_or(String::new(), |place| {
        let file = escape(&format!("{folder}{}", place.path)).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={},col={},", place.line, place.column)
    });
    format!("::{level} {place}title=gptags::{}", escape(&problem.advice_text()))
}
