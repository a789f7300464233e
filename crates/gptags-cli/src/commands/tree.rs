use crate::context::{Context, Outcome};
use crate::listing::{self, Details, Filter};
use crate::report;
use gptags_format::name;
use gptags_project::Project;
use std::io::{self, Write};

/// Show the hierarchy, with types, files and comments
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    /// Print JSON, with each tag's children inside it
    #[arg(long)]
    json: bool,
}

struct Tree<'a> {
    project: &'a Project,
    details: Details<'a>,
    shown: Vec<bool>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let project = context.open()?;
        listing::warn_of_broken_files(&project);
        let mut shown = self.filter.apply(&project)?;
        for (index, node) in project.hierarchy().nodes().iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                shown[parent] |= shown[index];
            }
        }
        let tree = Tree { project: &project, details: Details::new(&project), shown };
        match self.json {
            true => report::json_list(&mut context.out, tree.children(None).map(|root| tree.json(root)))?,
            false => tree.write(&mut context.out, None, "")?,
        }
        Ok(())
    }
}

impl Tree<'_> {
    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        self.project.hierarchy().children(parent).filter(|&child| self.shown[child])
    }

    fn json(&self, index: usize) -> serde_json::Value {
        let mut object = listing::json(self.project, &self.project.hierarchy().nodes()[index]);
        object["children"] = self.children(Some(index)).map(|child| self.json(child)).collect();
        object
    }

    fn write(&self, out: &mut impl Write, parent: Option<usize>, margin: &str) -> io::Result<()> {
        let mut children = self.children(parent).peekable();
        while let Some(index) = children.next() {
            let node = &self.project.hierarchy().nodes()[index];
            let (twig, below) = match (parent, children.peek()) {
                (None, _) => ("", ""),
                (_, Some(_)) => ("├── ", "│   "),
                (_, None) => ("└── ", "    "),
            };
            write!(out, "{margin}{twig}{}", name::leaf(&node.name))?;
            self.details.write(out, node)?;
            self.write(out, Some(index), &[margin, below].concat())?;
        }
        Ok(())
    }
}
