use crate::context::{Context, Outcome, Writing, path_in};
use gptags_project::{Error, ErrorKind, RemoveOptions};
use std::path::PathBuf;

/// Remove tags and all under them, and show what still uses them
#[derive(clap::Args)]
pub struct Args {
    /// Full names
    #[arg(required = true, value_name = "TAG")]
    tags: Vec<String>,
    /// Remove them from this file only
    #[arg(long, short)]
    file: Option<PathBuf>,
    /// Remove only their own lines: a tag with children stays as an implied parent
    #[arg(long)]
    keep_children: bool,
    /// Also remove tags that have shipped, for good: old saves never load as a later tag of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let workspace = context.open_to_edit(&self.writing)?;
        let file = self.file.map(|file| path_in(&workspace, &file)).transpose()?;
        let options = RemoveOptions { file, keep_children: self.keep_children, force: self.force };
        let tags: Vec<&str> = self.tags.iter().map(String::as_str).collect();
        let plan = workspace.remove(&tags, &options).map_err(|mut error: Error| {
            if error.kind == ErrorKind::Shipped {
                error.help =
                    "join it to another tag with `cargo gptags mv --merge`, or retire it for good with --force".into();
                if error.problems.is_empty() {
                    error.help += "; if no save holds it, add --unshipped";
                }
            }
            error
        })?;
        context.carry_out(&plan, &self.writing)
    }
}
