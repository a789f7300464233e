use crate::context::{Context, Failure, Outcome, Writing};
use crate::report::{self, count};
use gptags_import::unreal::{self, ImportOptions};
use std::path::PathBuf;

/// Make a tag file of Unreal's .ini lists and CSV or JSON data tables
#[derive(clap::Args)]
pub struct Args {
    /// All of one project's files together, since a redirect may lead into another
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The .gptags file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Go on without the names that break the rules
    #[arg(long)]
    skip_invalid: bool,
    /// Keep names that differ only by case apart, which Unreal does not
    #[arg(long)]
    keep_case: bool,
    /// The encoding of files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut options = ImportOptions::default();
        (options.skip_invalid, options.keep_case, options.encoding) =
            (self.skip_invalid, self.keep_case, self.encoding);
        let imported = unreal::import(&self.files, &options).map_err(|problems| {
            report::problems(&problems);
            Failure::Reported
        })?;
        report::problems(&imported.problems);
        context.deliver(&self.out, imported.bytes, self.force, &self.writing)?;
        if self.out.as_os_str() != "-" && !gptags_build::find::is_tag_file(&self.out) {
            report::warning("the build reads only files whose names end in .gptags");
        }
        let (listed, redirects) = (count(imported.listed, "tag"), count(imported.redirects, "redirect"));
        report::status("Imported", &format!("{listed} ({} with their parents) and {redirects}", imported.tags));
        Ok(())
    }
}
