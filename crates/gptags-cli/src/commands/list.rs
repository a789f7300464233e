use crate::context::{Context, Outcome};
use crate::listing::{self, Details, Filter};
use crate::report;
use std::io::Write;

/// List the tags by full name, with their types, files and comments
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    /// Print only the names
    #[arg(long, conflicts_with = "json")]
    names: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let project = context.open()?;
        listing::warn_of_broken_files(&project);
        let passes = self.filter.apply(&project)?;
        let nodes = project.hierarchy().nodes().iter().zip(passes).filter(|(_, passes)| *passes).map(|(node, _)| node);
        if self.json {
            return Ok(report::json_list(&mut context.out, nodes.map(|node| listing::json(&project, node)))?);
        }
        let details = Details::new(&project);
        for node in nodes {
            write!(context.out, "{}", node.name)?;
            if self.names { writeln!(context.out) } else { details.write(&mut context.out, node) }?;
        }
        Ok(())
    }
}
