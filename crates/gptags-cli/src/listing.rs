//! What `tree`, `list` and `unused` share: the filters, and how a tag is shown.

use crate::commands::value_type;
use crate::context::path_in;
use crate::report::{inert, on_stdout};
use anstyle::{AnsiColor, Style};
use gptags_format::value::ValueType;
use gptags_project::{Error, Node, Project};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Filter {
    /// Only this tag and all under it
    tag: Option<String>,
    /// Only tags whose name or comment has this text, in any case
    #[arg(long, short, value_name = "TEXT")]
    search: Option<String>,
    /// Only tags that this file lists or implies
    #[arg(long, short)]
    file: Option<PathBuf>,
    /// Only tags of this type
    #[arg(long = "type", short = 't', value_name = "TYPE", value_parser = value_type())]
    value_type: Option<ValueType>,
    /// Only this many levels, counted from TAG
    #[arg(long, short, value_name = "LEVELS")]
    depth: Option<usize>,
    /// Leave out tags that only drafts have
    #[arg(long)]
    no_drafts: bool,
}

impl Filter {
    /// For each tag of the hierarchy, whether it passes.
    pub fn apply(&self, project: &Project) -> Result<Vec<bool>, Error> {
        let top = self.tag.as_ref().map(|tag| project.tag(tag)).transpose()?;
        let path = self.file.as_ref().map(|file| path_in(project, file)).transpose()?;
        let path = path.map(|path| project.file(&path).map(|file| file.path())).transpose()?;
        let search = self.search.as_ref().map(|text| text.to_lowercase());
        let level = |node: &Node| node.name.split('.').count();
        let passes = |node: &Node| {
            top.is_none_or(|top| gptags_format::name::is_within(&node.name, &top.name))
                && self.depth.is_none_or(|depth| level(node) - top.map_or(0, level) <= depth)
                && (node.registered || !self.no_drafts)
                && self.value_type.is_none_or(|ty| node.value_type.unwrap_or_default() == ty)
                && path.is_none_or(|path| node.files.iter().any(|&file| project.files()[file].path() == path))
                && search.as_ref().is_none_or(|text| {
                    node.comment.iter().chain([&node.name]).any(|own| own.to_lowercase().contains(text))
                })
        };
        Ok(project.hierarchy().nodes().iter().map(passes).collect())
    }
}

/// Says that the picture may lack something, since a reader goes on past broken files.
pub fn warn_of_broken_files(project: &Project) {
    for fault in project.files().iter().filter_map(|file| file.faults.first()) {
        crate::report::warning(&format!("tags may be missing: {fault}"));
    }
}

fn files<'a>(project: &'a Project, node: &Node) -> Vec<&'a str> {
    let mut files: Vec<&str> = node.listings.iter().map(|listing| project.files()[listing.file].path()).collect();
    files.dedup();
    files
}

/// Writes what follows a tag's name on its line.
pub struct Details<'a> {
    project: &'a Project,
    styles: [Style; 3],
}

impl<'a> Details<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            styles: [AnsiColor::Cyan.on_default(), Style::new().dimmed(), AnsiColor::Green.on_default()].map(on_stdout),
        }
    }

    pub fn write(&self, out: &mut impl Write, node: &Node) -> io::Result<()> {
        let [typed, faint, remark] = self.styles;
        if let Some(ty) = node.value_type {
            write!(out, ": {typed}{ty}{typed:#}")?;
        }
        if !node.is_implied() {
            write!(out, "  {faint}[{}]{faint:#}", inert(&files(self.project, node).join(", ")))?;
        }
        if !node.registered {
            write!(out, "  {faint}(draft){faint:#}")?;
        }
        if let Some(comment) = &node.comment {
            write!(out, "  {remark}# {}{remark:#}", inert(comment))?;
        }
        writeln!(out)
    }
}

/// The id is text, since many readers of JSON lose the low bits of a 64-bit number.
pub fn json(project: &Project, node: &Node) -> serde_json::Value {
    serde_json::json!({
        "name": node.name,
        "id": node.id.to_string(),
        "type": node.value_type.unwrap_or_default().name(),
        "comment": node.comment,
        "files": files(project, node),
        "implied": node.is_implied(),
        "registered": node.registered,
        "shipped": node.shipped,
        "old_names": node.old_names,
    })
}
