//! The vocabulary that a macro checks against. Every macro looks its names up through [`Names`].
//!
//! Under a compiler that is the baked table, so a tag that the game will not have never compiles. In an IDE it is the
//! files as they are now, because rust-analyzer keeps the first table that it saw of a dependency from git or a registry.

mod baked;
mod disk;
mod missing;

use baked::{Baked, Source};
use disk::OnDisk;
use gptags_build::name_table::{Meaning, NameTable};
use gptags_format::name;
use proc_macro2::Group;
use std::sync::{Arc, LazyLock};

pub(crate) struct Names {
    /// The table that is in force.
    pub(crate) table: Arc<NameTable>,
    baked: Arc<Baked>,
    /// The files as they are now, in an IDE.
    current: Option<Arc<OnDisk>>,
}

impl Names {
    /// The names for one use of a macro, from the group that its forwarding macro passed, or why they would be wrong.
    pub(crate) fn new(digest: String, group: &Group) -> Result<Self, String> {
        let baked = Baked::cached(digest, group);
        if !is_ide() {
            baked.check()?;
            return Ok(Self { table: baked.table.clone(), baked, current: None });
        }
        let current = match &baked.source {
            Source::Game(origin) => origin.root.as_deref().map(disk::project),
            Source::Library(name) => Some(disk::library(name)),
        };
        let table = current.as_ref().map_or(&baked.table, |current| &current.table).clone();
        Ok(Self { table, baked, current })
    }

    /// Asks the table that is in force. While a file cannot be read, an IDE falls back on the baked one, so that a
    /// half-typed file does not mark every use of its tags.
    pub(crate) fn ask<'a, T>(&'a self, question: impl Fn(&'a NameTable) -> Option<T>) -> Option<T> {
        let may_lack_tags = self.current.as_ref().is_some_and(|current| current.may_lack_tags);
        question(&self.table).or_else(|| may_lack_tags.then(|| question(&self.baked.table))?)
    }

    /// What a name means today, or why it means nothing and what to do.
    pub(crate) fn find(&self, text: &str) -> Result<Meaning<'_>, String> {
        name::check(text).map_err(|error| error.message)?;
        self.ask(|table| table.find(text)).ok_or_else(|| missing::explain(self, text))
    }
}

/// Whether this process is the macro server of rust-analyzer or RustRover. Any other is taken for a compiler.
fn is_ide() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        ["rust-analyzer", "proc-macro-srv", "intellij-rust"].iter().any(|server| name.contains(server))
    });
    *ANSWER
}
