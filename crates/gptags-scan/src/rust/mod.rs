//! As much of Rust as it takes to tell which paths mean a tag's constant or one of gptags' macros.
//!
//! A full parser would give up on a file that is being edited, and would not look into macro calls. This reads tokens,
//! keeps track of modules, blocks and `use` items, and resolves paths through them, across files and crates.

pub mod lex;
pub mod manifest;
pub mod outline;
pub mod program;
mod reader;
pub mod resolve;
pub(crate) mod strings;
pub(crate) mod uses;
