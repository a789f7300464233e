//! Reads, checks and edits a game's tags: all that `cargo gptags` and its editor do, without any printing.
//!
//! A [`Project`] is a snapshot of the files. An edit never writes: it returns a [`Plan`], which can be shown as a diff,
//! applied whole or not at all, and inverted for undo. Open the project again after applying one.
//!
//! ```
//! use gptags_project::{NewTag, Project, RenameOptions};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = folder.path();
//! Project::open(root)?.add(&[NewTag::new("Status.Burning")], Some("tags/status.gptags"))?.apply()?;
//!
//! let rename = Project::open(root)?.rename("Status.Burning", "Status.OnFire", &RenameOptions::default())?;
//! rename.apply()?;
//! let project = Project::open(root)?;
//! assert_eq!(project.hierarchy().get("Status.OnFire").unwrap().old_names, ["Status.Burning"]);
//!
//! rename.inverse().apply()?;
//! assert!(Project::open(root)?.hierarchy().get("Status.Burning").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Files are named by their path from the root, with `/` between the parts. An edit is refused if it would have to
//! change a file that has a fault, or if the build would find a fault afterwards that it does not find now.
//!
//! This is an inner crate. Its API may change in any release.

mod apply;
mod check;
mod compile;
mod decode;
mod edit;
mod error;
mod hierarchy;
mod init;
mod lint;
mod plan;
mod problem;
mod project;
mod rewrite;
mod root;
mod rust;
mod scan;
pub mod unreal;

pub use compile::compile;
pub use decode::Decoder;
pub use edit::{NewTag, RemoveOptions, RenameOptions};
pub use error::{Error, ErrorKind, legal};
pub use hierarchy::{Hierarchy, Listing, Node};
pub use init::init;
pub use plan::{Change, Plan};
pub use problem::{Excerpt, Problem, ProblemKind, Severity};
pub use project::Project;
pub use root::Root;
pub use scan::{Form, Usage, Usages};
