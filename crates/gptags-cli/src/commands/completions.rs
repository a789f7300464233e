use crate::context::{Context, Outcome};
use clap::CommandFactory;
use std::io::Write;

/// Print the completion script of `cargo-gptags` for a shell
#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        // The generator panics when it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "cargo-gptags", &mut script);
        Ok(context.out.write_all(&script)?)
    }
}
