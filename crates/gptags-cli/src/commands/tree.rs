use crate::context::{Context, Outcome};
use crate::listing::{self, Details, Filter};
use crate::report;
use gptags_format::name;
use gptags_project::Workspace;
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
    workspace: &'a Workspace,
    details: Details<'a>,
    shown: Vec<bool>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let workspace = context.open()?;
        listing::warn_of_broken_files(&workspace);
        let mut shown = self.filter.apply(&workspace)?;
        for tag in workspace.tags().iter().rev() {
            if let Some(parent) = tag.parent {
                shown[parent] |= shown[tag.index];
            }
        }
        let tree = Tree { workspace: &workspace, details: Details::new(&workspace), shown };
        match self.json {
            true => report::json_list(&mut context.out, tree.children(None).map(|root| tree.json(root)))?,
            false => tree.write(&mut context.out, None, "")?,
        }
        Ok(())
    }
}

impl Tree<'_> {
    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        self.workspace.tags().tree().children(parent).filter(|&child| self.shown[child])
    }

    fn json(&self, index: usize) -> serde_json::Value {
        let mut object = listing::json(self.workspace, self.workspace.tags().at(index));
        object["children"] = self.children(Some(index)).map(|child| self.json(child)).collect();
        object
    }

    fn write(&self, out: &mut impl Write, parent: Option<usize>, margin: &str) -> io::Result<()> {
        let mut children = self.children(parent).peekable();
        while let Some(index) = children.next() {
            let tag = self.workspace.tags().at(index);
            let (branch, below) = match (parent, children.peek()) {
                (None, _) => ("", ""),
                (_, Some(_)) => ("├── ", "│   "),
                (_, None) => ("└── ", "    "),
            };
            write!(out, "{margin}{branch}{}", name::leaf(tag.name))?;
            self.details.write(out, tag)?;
            self.write(out, Some(index), &[margin, below].concat())?;
        }
        Ok(())
    }
}
