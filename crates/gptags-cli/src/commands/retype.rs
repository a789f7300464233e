use crate::context::{Context, Outcome, Writing};
use gptags_project::Declared;

/// Change a tag's type, so that the values in old saves are converted as they load
///
/// It takes any type, such as tag:Classes. It also repairs a type that was changed by hand after the tag had shipped.
#[derive(clap::Args)]
pub struct Args {
    /// The tag's full name
    tag: String,
    /// Its new type: u64, i32, i64, f32, f64, bool, tag, or one such as tag:Classes
    #[arg(value_name = "TYPE")]
    value_type: String,
    /// Allow a change between tag and a number, which drops the saved values
    #[arg(long)]
    drop: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let declared = Declared::parse(&self.value_type)?;
        let plan = context.open_to_edit(&self.writing)?.retype(&[&self.tag], &declared, self.drop)?;
        context.carry_out(&plan, &self.writing)
    }
}
