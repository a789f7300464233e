//! Remarks on a name whose parent is no tag yet. That is legal, but it is also what a slip in a parent's name looks like.

use crate::Workspace;
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::{name, suggest};

impl Workspace {
    /// A note if giving a tag this name would make a new parent. Its help names any like it that exist.
    pub fn new_parent(&self, name: &str) -> Option<Diagnostic> {
        let tree = self.tags().tree();
        let new = name::lineage(name).skip(1).take_while(|part| tree.find(part).is_none()).last()?;
        let siblings = tree.children(name::parent(new).and_then(|parent| tree.find(parent)));
        let help = suggest::advice(new, siblings.map(|index| tree.name(index)), "");
        let message = format!("`{new}` is not a tag yet, so it becomes a new parent");
        Some(Diagnostic::note(Kind::SideEffect, message).help(help).about(new))
    }

    /// As [`new_parent`](Self::new_parent), but only if a tag beside the new parent has nearly its name.
    pub fn mistyped_parent(&self, name: &str) -> Option<Diagnostic> {
        self.new_parent(name).filter(|note| !note.help.is_empty())
    }
}
