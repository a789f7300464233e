use crate::context::{Context, Outcome};
use crate::report::{self, printable};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_project::{Error, ErrorKind, Release};
use std::io::Write;
use std::path::Path;

/// Show how the tags have changed since a release, and fail unless its saves load whole
///
/// A converted number counts as loaded, even if it is rounded. The lock plays no part. Of a revision, submodules count if
/// they are checked out, and links do not.
#[derive(clap::Args)]
pub struct Args {
    /// A git revision, or a .tagbin file
    old: String,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let (workspace, path) = (context.open()?, Path::new(&self.old));
        let release = match path.is_file() || path.extension().is_some_and(|extension| extension == "tagbin") {
            true => Release::from_tagbin(path)?,
            false => Release::from_git(workspace.root(), &self.old)?,
        };
        let (diff, losses) = workspace.compare(&release)?;
        for difference in &diff {
            writeln!(context.out, "{}", printable(&difference.to_string()))?;
        }
        context.flush()?;
        if losses.is_empty() {
            let changes = report::count(diff.len(), "change");
            report::status("Compatible", &format!("{changes}, and saves of {} load whole", self.old));
            return Ok(());
        }
        let losses = losses.iter().map(|loss| Diagnostic::error(Kind::Lock, loss.to_string()));
        report::problems(&Vec::from_iter(losses));
        let help = "unless that is meant, make each change with `cargo gptags mv`, `retype` or `split`";
        Err(Error::new(ErrorKind::Shipped, format!("saves of {} do not load whole", self.old), help).into())
    }
}
