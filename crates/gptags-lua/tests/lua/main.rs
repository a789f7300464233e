//! The tests of the Lua adapter. They run on whichever Lua the features choose.

mod actions;
mod conformance;
mod definitions;
mod effects;
mod host;
mod manual;
mod quest;
mod scripts;
mod support;
