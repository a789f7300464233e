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
        // The generator's script for bash finds no subcommand of a program with a hyphen in its name.
        let name = if self.shell == clap_complete::Shell::Bash { "cargo_gptags" } else { "cargo-gptags" };
        // It also panics when it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), name, &mut script);
        for line in String::from_utf8_lossy(&script).lines() {
            match line.strip_suffix(" cargo_gptags").filter(|_| line.trim_start().starts_with("complete ")) {
                Some(registration) => writeln!(context.out, "{registration} cargo-gptags")?,
                None => writeln!(context.out, "{line}")?,
            }
        }
        Ok(())
    }
}
