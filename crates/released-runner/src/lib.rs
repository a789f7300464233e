//! This package is only a manifest for the frozen programs of `tests/released`.
//!
//! It is a member of the workspace so that they reuse its builds of Bevy and Lua.
//! This folder is also their project root, with links to the frozen tags and lock.
