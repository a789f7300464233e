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
    /// Print the id that today's saves hold, which differs for a name with a history
    #[arg(long)]
    saved: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        self.names.iter().try_for_each(|name| name::check(name)).map_err(Error::from)?;
        let workspace = if self.saved { Some(context.open()?) } else { context.open().ok() };
        // A misspelt name has an id too, so warn of it if there is a project to ask.
        if let Some(workspace) = workspace.as_ref().filter(|workspace| !workspace.files().is_empty()) {
            for error in self.names.iter().filter_map(|name| workspace.tag(name).err()) {
                report::warning(&error.to_string());
            }
        }
        let built = workspace.as_ref().filter(|_| self.saved).map(|workspace| workspace.vocabulary());
        for id in self.names.iter().map(|name| built.map_or_else(|| name::id(name), |it| it.current(name).id())) {
            if self.hex { writeln!(context.out, "{id:#018x}") } else { writeln!(context.out, "{id}") }?;
        }
        Ok(())
    }
}
