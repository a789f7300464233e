use crate::context::{Context, Outcome};
use crate::report::{self, inert};
use std::io::Write;

/// Show each place in source and data files that uses a tag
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
        let project = context.open()?;
        let tag = project
            .merged()
            .resolve(&self.tag)
            .map_or(self.tag.as_str(), |index| project.merged().vocabulary.name(index));
        let all = project.usages();
        report::problems(all.unread());
        let usages = all.of(tag, self.recursive);
        // What still names a tag that is gone is worth finding too.
        match project.tag(tag) {
            Err(error) if usages.is_empty() => return Err(error.into()),
            Err(error) => report::warning(&error.to_string()),
            Ok(_) if usages.is_empty() => report::status("Unused", &format!("no source or data file names `{tag}`")),
            Ok(_) => {}
        }
        if self.json {
            let objects = usages.iter().map(|usage| {
                serde_json::json!({
                    "file": usage.place.path,
                    "line": usage.place.line,
                    "column": usage.place.column,
                    "tag": usage.tag,
                    "written": usage.written,
                    "form": usage.form.name(),
                    "certain": usage.certain,
                })
            });
            return Ok(report::json_list(&mut context.out, objects)?);
        }
        for usage in &usages {
            let line = usage.excerpt.as_ref().map_or(usage.written.as_str(), |excerpt| excerpt.line.trim());
            let doubt = if usage.certain { "" } else { "(maybe) " };
            writeln!(context.out, "{}: {doubt}{}", inert(&usage.place.to_string()), inert(line))?;
        }
        Ok(())
    }
}
