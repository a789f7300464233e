//! Reads, checks and edits a game's tags: all that `cargo gptags` and its editor do, without any printing.
//!
//! A [`Workspace`] holds a project's files and follows their changes. An edit never writes: it returns a [`Plan`], which
//! can be shown as a diff, applied whole or not at all, and undone.
//!
//! ```
//! use gptags_project::{NewTag, RenameOptions, Workspace};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = folder.path();
//! let mut workspace = Workspace::open(root)?;
//! let add = workspace.add(&[NewTag::new("Status.Burning")], Some("tags/status.gptags"))?;
//! workspace.apply(&add)?;
//!
//! let rename = workspace.rename("Status.Burning", "Status.OnFire", &RenameOptions::default())?;
//! workspace.apply(&rename)?;
//! assert_eq!(workspace.tag("Status.OnFire")?.facts.old_names, ["Status.Burning"]);
//!
//! workspace.apply(&workspace.undo(&rename)?)?;
//! workspace.set_buffer("assets/fire.json", Some(r#"["Status.OnFire"]"#.into()))?;
//! assert_eq!(workspace.check(&[])[0].message, "unknown tag `Status.OnFire`");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Files are named by their path from the root, with `/` between the parts. An edit is refused if it would have to
//! change a file that has an error, or if the build would find an error afterwards that it does not find now. What it
//! breaks in source and data files, the plan [says](Plan::breaks).
//!
//! This is an inner crate. Its API may change in any release.

mod apply;
mod broken_rules;
mod cargo_config;
mod change;
mod check;
mod compile;
mod complete;
mod edit;
mod effects;
mod error;
mod fixes;
mod git;
mod ids;
mod init;
mod joined_game;
mod lint;
mod merging;
mod navigate;
mod plan;
mod release;
mod rewrite;
mod root;
mod settings;
mod shipped;
mod tags;
mod uncommitted;
mod usages;
mod validate;
pub mod watch;
mod workspace;

pub use apply::WriteLock;
pub use change::{Change, line_diff};
pub use compile::compile;
pub use complete::{Completion, CompletionKind, Completions};
pub use edit::{CommentChoice, NewTag, RemoveOptions, RenameOptions, formatted, join, plain_path, spelled_as_on_disk};
pub use error::{Error, ErrorKind, has_errors};
pub use fixes::Fix;
pub use git::{merge_lines, set_up_merge_driver};
pub use gptags_scan::{Doubt, Findings, Form, Replacement, Use};
pub use ids::Decoder;
pub use init::init;
pub use merging::{Merged, merge};
pub use navigate::Named;
pub use plan::Plan;
pub use release::{Loss, Release};
pub use root::Root;
pub use tags::{Declared, Facts, Listing, Tag, Tags};
pub use uncommitted::Uncommitted;
pub use workspace::{Version, Workspace};
