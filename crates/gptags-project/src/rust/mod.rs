//! As much of Rust as it takes to tell which paths mean a tag's constant or one of gptags' macros.
//!
//! A full parser would give up on a file that is being edited, and would not look into macro calls. This reads tokens,
//! keeps track of modules, blocks and `use` items, and resolves paths through them, across files and crates.

pub(crate) mod lex;
pub(crate) mod manifest;
pub(crate) mod outline;
pub(crate) mod resolve;
