use crate::context::{Context, Failure, Outcome};

/// Run the language server on standard input and output, for an IDE
#[derive(clap::Args)]
pub struct Args {
    // Some editors give this to every server.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        if gptags_lsp::serve(context.root.clone()) { Ok(()) } else { Err(Failure::Reported) }
    }
}
