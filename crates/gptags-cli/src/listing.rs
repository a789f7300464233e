//! What `tree`, `list` and `unused` share: the filters, and how a tag is shown.

use crate::commands::value_type;
use crate::context::path_in;
use crate::report::{on_stdout, printable};
use anstyle::{AnsiColor, Style};
use gptags_format::value::ValueType;
use gptags_project::{Error, Tag, Workspace};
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
    pub fn apply(&self, workspace: &Workspace) -> Result<Vec<bool>, Error> {
        let top = self.tag.as_ref().map(|tag| workspace.tag(tag)).transpose()?;
        let path = self.file.as_ref().map(|file| path_in(workspace, file)).transpose()?;
        let path = path.map(|path| workspace.file(&path).map(|file| file.path())).transpose()?;
        let search = self.search.as_ref().map(|text| text.to_lowercase());
        let level = |tag: Tag<'_>| tag.name.split('.').count();
        let passes = |tag: Tag<'_>| {
            top.is_none_or(|top| gptags_format::name::is_within(tag.name, top.name))
                && self.depth.is_none_or(|depth| level(tag) - top.map_or(0, level) <= depth)
                && (tag.facts.registered || !self.no_drafts)
                && self.value_type.is_none_or(|ty| tag.value_type().unwrap_or_default() == ty)
                && path.is_none_or(|path| tag.facts.files.iter().any(|&file| workspace.files()[file].path() == path))
                && search.as_ref().is_none_or(|text| {
                    tag.comment().into_iter().chain([tag.name]).any(|own| own.to_lowercase().contains(text))
                })
        };
        Ok(workspace.tags().iter().map(passes).collect())
    }
}

/// Warns that tags may be missing, since commands that only read go on past a broken file.
pub fn warn_of_broken_files(workspace: &Workspace) {
    for error in workspace.files().iter().filter_map(|file| file.diagnostics.iter().find(|it| it.is_error())) {
        crate::report::warning(&format!("tags may be missing: {error}"));
    }
}

fn files<'a>(workspace: &'a Workspace, tag: Tag<'_>) -> Vec<&'a str> {
    let mut files: Vec<&str> =
        tag.facts.listings.iter().map(|listing| workspace.files()[listing.file].path()).collect();
    files.dedup();
    files
}

/// Writes what follows a tag's name on its line.
pub struct Details<'a> {
    workspace: &'a Workspace,
    styles: [Style; 3],
}

impl<'a> Details<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            styles: [AnsiColor::Cyan.on_default(), Style::new().dimmed(), AnsiColor::Green.on_default()].map(on_stdout),
        }
    }

    pub fn write(&self, out: &mut impl Write, tag: Tag<'_>) -> io::Result<()> {
        let [typed, faint, remark] = self.styles;
        if let Some(ty) = tag.value_type() {
            write!(out, ": {typed}{ty}{typed:#}")?;
        }
        if !tag.is_implied() {
            write!(out, "  {faint}[{}]{faint:#}", printable(&files(self.workspace, tag).join(", ")))?;
        }
        if !tag.facts.registered {
            write!(out, "  {faint}(draft){faint:#}")?;
        }
        if let Some(comment) = tag.comment() {
            write!(out, "  {remark}# {}{remark:#}", printable(comment))?;
        }
        writeln!(out)
    }
}

/// The id is text, since many readers of JSON lose the low bits of a 64-bit number.
pub fn json(workspace: &Workspace, tag: Tag<'_>) -> serde_json::Value {
    serde_json::json!({
        "name": tag.name,
        "id": tag.id().to_string(),
        "type": tag.value_type().unwrap_or_default().name(),
        "comment": tag.comment(),
        "files": files(workspace, tag),
        "implied": tag.is_implied(),
        "registered": tag.facts.registered,
        "shipped": tag.facts.shipped,
        "old_names": tag.facts.old_names,
    })
}
