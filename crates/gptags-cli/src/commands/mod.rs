//! The commands, one a file. Each has its `Args`, whose doc comment is its help, and `Args::run`.

mod add;
mod edit;
mod fmt;
mod lock;
mod mv;
mod rm;

use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Add(add::Args),
    Rm(rm::Args),
    Mv(mv::Args),
    Edit(edit::Args),
    Lock(lock::Args),
    Fmt(fmt::Args),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Add(args) => args.run(context),
            Self::Rm(args) => args.run(context),
            Self::Mv(args) => args.run(context),
            Self::Edit(args) => args.run(context),
            Self::Lock(args) => args.run(context),
            Self::Fmt(args) => args.run(context),
        }
    }
}
