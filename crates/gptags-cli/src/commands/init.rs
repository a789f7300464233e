use crate::context::{Context, Outcome, Writing};

/// Set a game up: a first tag file, and the root in .cargo/config.toml
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let plan = match &context.root {
            Some(root) => gptags_project::init(root, true)?,
            None => gptags_project::init(&Context::current_folder()?, false)?,
        };
        context.carry_out(&plan, &self.writing)
    }
}
