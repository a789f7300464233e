use crate::context::{Context, Outcome, Writing};

/// Turn a tag into a parent, so that old saves load it as one of its children
#[derive(clap::Args)]
pub struct Args {
    /// The tag's full name
    tag: String,
    /// The full name of the child that old saves get; it is added if need be
    child: String,
    /// More children to add
    #[arg(value_name = "SIBLING")]
    siblings: Vec<String>,
    /// Allow a child whose type cannot hold the saved values, and drop them
    #[arg(long)]
    drop: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let plan = context.open_to_edit(&self.writing)?.split(&self.tag, &self.child, &self.siblings, self.drop)?;
        context.carry_out(&plan, &self.writing)
    }
}
