use crate::context::{Context, Outcome, Writing, path_in};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gptags_format::value::ValueType;
use gptags_project::{Declared, NewTag};
use std::path::PathBuf;

/// Add tags, or give those that exist a comment or a type
///
/// Without --file, a tag goes to the file with most of its nearest relatives, else to the only registered file, else to
/// tags/game.gptags. A new file is in the very next build, wherever it is.
#[derive(clap::Args)]
pub struct Args {
    /// Full names, such as Status.OnFire
    #[arg(required = true, value_name = "TAG")]
    tags: Vec<String>,
    /// The file to list them in, created if need be [default: the one with their nearest relatives]
    #[arg(long, short)]
    file: Option<PathBuf>,
    /// Their comment; an empty one removes it
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// The type of their values
    #[arg(long = "type", short = 't', value_name = "TYPE", value_parser = value_type())]
    value_type: Option<ValueType>,
    /// Allow an old name of another tag; old saves that hold it still load as that other tag
    #[arg(long)]
    reuse: bool,
    #[command(flatten)]
    writing: Writing,
}

pub fn value_type() -> impl TypedValueParser<Value = ValueType> {
    PossibleValuesParser::new(ValueType::ALL.iter().map(|ty| ty.name()))
        .map(|name| ValueType::from_name(&name).unwrap_or_default())
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let workspace = context.open_to_edit(&self.writing)?;
        let file = self.file.map(|file| path_in(&workspace, &file)).transpose()?;
        let declared = self.value_type.map(Declared::from);
        let new = |name| NewTag { name, comment: self.comment.clone(), declared: declared.clone(), reuse: self.reuse };
        let tags = Vec::from_iter(self.tags.into_iter().map(new));
        context.carry_out(&workspace.add(&tags, file.as_deref())?, &self.writing)
    }
}
