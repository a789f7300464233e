use crate::context::{Context, Outcome, Writing};
use gptags_project::RenameOptions;

/// Rename a tag and all under it: in tag files, source and data, with a redirect for old saves
#[derive(clap::Args)]
#[command(after_long_help = include_str!("../../help/mv.txt"))]
pub struct Args {
    /// The tag's full name
    old: String,
    /// Its new full name
    new: String,
    /// Allow a new name that exists: the two become one tag
    #[arg(long)]
    merge: bool,
    /// Write no redirect, for a tag that no save holds
    #[arg(long, conflicts_with = "redirect")]
    no_redirect: bool,
    /// Write the redirect even when renaming back
    #[arg(long)]
    redirect: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let redirect = (self.redirect || self.no_redirect).then_some(self.redirect);
        let options = RenameOptions { merge: self.merge, redirect };
        let plan = context.open_to_edit(&self.writing)?.rename(&self.old, &self.new, &options)?;
        context.carry_out(&plan, &self.writing)
    }
}
