use crate::context::{Context, Outcome};
use crate::report::{self, printable};
use std::io::Write;

/// Show each place in source and data files that uses a tag
///
/// It goes by whole names, old ones included. What `mv` would only list is marked (maybe).
#[derive(clap::Args)]
pub struct Args {
    /// Its full name, or an old one
    tag: String,
    /// Also the uses of all tags under it
    #[arg(long, short)]
    recursive: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let workspace = context.open()?;
        let tag = workspace.tags().resolve(&self.tag).map_or(self.tag.as_str(), |tag| tag.name);
        report::problems(&workspace.unsearched());
        let usages = workspace.usages(tag, self.recursive);
        // What still names a tag that is gone is worth finding too.
        match workspace.tag(tag) {
            Err(error) if usages.is_empty() => return Err(error.into()),
            Err(error) => report::warning(&error.to_string()),
            Ok(_) if usages.is_empty() => report::status("Unused", &format!("no source or data file names `{tag}`")),
            Ok(_) => {}
        }
        if self.json {
            let objects = usages.iter().map(|(place, usage)| {
                serde_json::json!({
                    "file": place.path,
                    "line": place.line,
                    "column": place.column,
                    "tag": workspace.meaning(usage),
                    "written": usage.name,
                    "form": usage.form.name(),
                    "certain": usage.is_certain(),
                })
            });
            return Ok(report::json_list(&mut context.out, objects)?);
        }
        for (place, usage) in &usages {
            let line = place.excerpt.as_ref().map_or(usage.name.as_str(), |excerpt| excerpt.line.trim());
            let maybe = if usage.is_certain() { "" } else { "(maybe) " };
            writeln!(context.out, "{}: {maybe}{}", printable(&place.to_string()), printable(line))?;
        }
        Ok(())
    }
}
