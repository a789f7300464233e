use crate::context::{Context, Outcome, Writing};
use crate::report;
use gptags_import::unreal::{self, Format};
use gptags_project::{Error, ErrorKind};
use std::path::PathBuf;

/// Write the registered tags as an Unreal .ini list, or a CSV or JSON data table
#[derive(clap::Args)]
#[command(after_long_help = include_str!("../../help/export.txt"))]
pub struct Args {
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// The format [default: by the file's extension, or ini]
    #[arg(long, value_parser = ["ini", "csv", "json"])]
    format: Option<String>,
    /// Leave out the comments and columns that carry what Unreal has no place for
    #[arg(long)]
    plain: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let format = match self.format.as_deref() {
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            None if self.out.as_os_str() != "-" => Format::to_write(&self.out).ok_or_else(|| {
                let message = format!("the name {} does not tell the format", self.out.display());
                Error::new(ErrorKind::Invalid, message, "end it in .ini, .csv or .json, or give --format")
            })?,
            _ => Format::Ini,
        };
        let format = match self.out.as_os_str() == "-" {
            true => format,
            false => format.at(&Context::current_folder()?.join(&self.out)),
        };
        let workspace = context.open()?;
        let (bytes, problems) = unreal::export(workspace.valid_vocabulary()?, workspace.files(), format, self.plain)
            .map_err(Error::from)?;
        report::problems(&problems);
        context.deliver(&self.out, bytes, self.force, &self.writing)
    }
}
