//! Scratch games for tests: real projects outside the checkout, built by the real cargo without a network.
//!
//! A [`Game`] starts with its dependencies compiled, but for `gptags` itself, so its first build takes a few seconds.
//! It is deleted when dropped. Whatever goes wrong here panics, with cargo's output.

mod cargo;
mod game;
mod outcome;
mod seed;

pub use cargo::{checkout, copy_folder};
pub use game::{Game, gptags_dependency, manifest};
pub use outcome::{Diagnostic, Outcome};
