//! Other engines' tag files, in and out. It needs no project.
//!
//! This is an inner crate. Its API may change in any release.

pub mod unreal;
