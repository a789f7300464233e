use crate::context::{Context, Outcome};
use crate::listing::{self, Filter};
use crate::report::{self, inert};
use std::io::Write;

/// List the tags that no source or data file uses, nor any tag under them
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let project = context.open()?;
        listing::warn_of_broken_files(&project);
        let passes = self.filter.apply(&project)?;
        let usages = project.usages();
        report::problems(usages.unread());
        let mut unused = usages.unused(&project);
        unused.retain(|node| project.hierarchy().find(&node.name).is_some_and(|index| passes[index]));
        if self.json {
            return Ok(report::json_list(
                &mut context.out,
                unused.into_iter().map(|node| listing::json(&project, node)),
            )?);
        }
        for node in unused {
            let place = project.files()[node.listings[0].file].text.place(node.listings[0].span.clone());
            writeln!(
                context.out,
                "{}: {}{}",
                inert(&place.to_string()),
                node.name,
                if node.shipped { " (shipped)" } else { "" }
            )?;
        }
        Ok(())
    }
}
