//! Scratch games for tests: real projects outside the checkout, built by the real cargo without a network.
//!
//! A [`Game`] starts with its dependencies compiled, but for `gptags` itself, so its first build takes a few seconds.
//! It is deleted when dropped. Whatever goes wrong here panics, with cargo's output.

mod analyzer;
mod cargo;
mod game;
mod outcome;
mod repository;
mod seed;

pub use analyzer::Analyzer;
pub use cargo::{checkout, copy_folder};
pub use game::{Game, gptags_dependency, manifest};
pub use outcome::{Diagnostic, Outcome};
pub use repository::Repository;
