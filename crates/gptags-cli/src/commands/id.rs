use crate::context::{Context, Outcome};
use crate::report;
use gptags_format::name;
use gptags_project::Error;
use std::io::Write;

/// Print the id of each name
#[derive(clap::Args)]
pub struct Args {
    /// Full names, which need not be tags
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Print hexadecimal
    #[arg(long)]
    hex: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        self.names.iter().try_for_each(|name| name::check(name)).map_err(Error::from)?;
        // A misspelt name has an id too, so warn of it if there is a project to ask.
        if let Some(workspace) = context.open().ok().filter(|workspace| !workspace.files().is_empty()) {
            for error in self.names.iter().filter_map(|name| workspace.tag(name).err()) {
                report::warning(&error.to_string());
            }
        }
        for id in self.names.iter().map(|name| name::id(name)) {
            if self.hex { writeln!(context.out, "{id:#018x}") } else { writeln!(context.out, "{id}") }?;
        }
        Ok(())
    }
}
