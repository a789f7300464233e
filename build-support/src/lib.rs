//! All that the build script of `gptags` does: find a game's `.gptags` files, read and check them, and emit tables.
//!
//! This is an inner crate. Its API may change in any release; games depend on `gptags`.

pub mod bake;
pub mod constants;
pub mod emit;
pub mod find;
pub mod idents;
pub mod load;
pub mod name_table;
mod perfect_hash;
pub mod root;
mod script;
pub mod watch;

pub use script::run;
