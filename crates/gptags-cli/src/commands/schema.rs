use crate::context::{Context, Outcome};
use std::io::Write;

/// Print the JSON Schema of .gptags files
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        Ok(context.out.write_all(gptags_lsp::SCHEMA.as_bytes())?)
    }
}
