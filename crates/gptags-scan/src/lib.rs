//! Finds the uses of tags in source and data files. It never reads the disk.
//!
//! There are two steps, so that a change of the tags does not mean reading every file again:
//!
//! 1. [`Scan::new`] takes one file's text and keeps everything in it that could be a tag. It knows no tags.
//! 2. [`Scan::findings`] compares that with a project's [`Names`], and gives the file's [`Use`]s. For a Rust file it
//!    also follows paths through the other Rust files, which together are the [`Program`](rust::program::Program).
//!
//! This is an inner crate. Its API may change in any release.

mod candidates;
mod collect;
mod cursor;
mod data;
mod effects;
mod findings;
mod game;
mod literal;
mod names;
mod records;
mod rules;
pub mod rust;
mod saves;
mod scan;
mod syntax;

pub use candidates::Hint;
pub use cursor::Cursor;
pub use data::keys::{Replacement, check_rewrite};
pub use effects::is_library;
pub use findings::{Doubt, Findings, Form, Use};
pub use game::Game;
pub use literal::Quoting;
pub use names::{Library, Names};
pub use scan::{FileKind, Scan};
pub use syntax::Syntax;
