//! `cargo gptags`: parses arguments and prints. All the work is in `gptags-project`.

mod commands;
mod context;
mod listing;
mod report;

use clap::Parser;
use context::{Context, Failure};
use std::path::PathBuf;
use std::process::ExitCode;

/// Check, edit, rename, import and export a game's gameplay tags
#[derive(Parser)]
#[command(name = "cargo-gptags", bin_name = "cargo gptags", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// The project's folder [default: the one that the build uses]
    #[arg(long, global = true, value_name = "FOLDER", help_heading = "Global options")]
    root: Option<PathBuf>,
    /// Say that no save holds the tags that change, although they are committed or were there before
    #[arg(long, global = true, help_heading = "Global options")]
    unshipped: bool,
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: clap::ColorChoice,
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    // Cargo passes the subcommand's own name first.
    if arguments.get(1).is_some_and(|first| first == "gptags") {
        arguments.remove(1);
    }
    let cli = Cli::parse_from(arguments);
    match cli.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let mut context = Context::new(cli.root, cli.unshipped);
    let outcome = cli.command.run(&mut context);
    let flushed = context.flush();
    match outcome.and(flushed.map_err(Failure::from)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Refused(error)) => report::error(&error),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}
