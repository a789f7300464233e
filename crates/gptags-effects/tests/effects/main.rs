//! The crate as a game uses it.

mod bad_input;
mod combat;
mod faults;
mod library;
mod lifetime;
mod model;
mod patches;
mod properties;
mod reactions;
mod released;
mod saves;
mod support;
mod values;
