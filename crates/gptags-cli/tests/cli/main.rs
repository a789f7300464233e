//! Each command, run as the real binary in a temporary project.

mod check;
mod edit;
mod game;
mod import;
mod import_project;
mod merging;
mod output;
mod rename;
mod sandbox;
mod setup;
mod show;
mod writing;
