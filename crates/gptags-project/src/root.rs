//! Finds the root that a build started in some folder would use.

use crate::cargo_config::{self, Setting, read_toml};
use crate::{Error, ErrorKind};
use gptags_build::root::{self, VARIABLE};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A project's root folder.
#[derive(Clone, Debug)]
pub struct Root {
    /// Its absolute path.
    pub path: PathBuf,
    /// Set when this is plainly the game's folder, but the build will not find it.
    pub warning: Option<String>,
}

impl Root {
    /// The root for a `cargo build` started in `folder`, which is absolute: `GPTAGS_ROOT` from the environment or from
    /// `[env]` in cargo's configuration, else the workspace.
    pub fn locate(folder: &Path) -> Result<Self, Error> {
        let configured = cargo_config::setting(folder)?;
        let setting = match (env::var_os(VARIABLE), configured) {
            (_, Some(Setting { value, force: true, .. })) | (None, Some(Setting { value, .. })) => Some(value.into()),
            (inherited, _) => inherited,
        };
        if let Some(setting) = setting {
            return Ok(Self { path: checked(&setting)?, warning: None });
        }
        let (workspace, output) = cargo_workspace(folder)?;
        let found = root::locate(None, &output).ok().flatten();
        let warning = (found.as_ref() != Some(&workspace)).then(|| {
            format!(
                "the build will not find these tags, since its output goes to {}; {}",
                output.display(),
                root::advice()
            )
        });
        Ok(Self { path: workspace, warning })
    }
}

/// The workspace around a folder, and where its builds put their output.
pub(crate) fn cargo_workspace(folder: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let Some(package) = root::locate(None, folder).ok().flatten() else {
        let message = format!("there is no Cargo.toml in {} or above it", folder.display());
        return Err(Error::new(
            ErrorKind::NoProject,
            message,
            "run this inside a game, or name its folder with --root",
        ));
    };
    let ask_cargo = || {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        let output =
            cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(folder).output();
        let metadata: serde_json::Value = serde_json::from_slice(&output.ok()?.stdout).ok()?;
        let path = |key: &str| metadata[key].as_str().map(PathBuf::from);
        path("workspace_root").zip(path("build_directory").or_else(|| path("target_directory")))
    };
    // If cargo refuses the manifest, the tags can still be edited, so fall back to a guess.
    Ok(ask_cargo().unwrap_or_else(|| {
        let is_workspace = |folder: &&Path| {
            read_toml(&folder.join("Cargo.toml")).is_some_and(|manifest| manifest.contains_key("workspace"))
        };
        let workspace = package.ancestors().find(is_workspace).unwrap_or(&package);
        (workspace.to_owned(), workspace.join("target"))
    }))
}

/// The folder that a value of the variable names.
pub(crate) fn checked(setting: &OsStr) -> Result<PathBuf, Error> {
    let path = root::locate(Some(setting), Path::new("")).map_err(|why| Error::new(ErrorKind::NoProject, why, ""))?;
    Ok(path.unwrap_or_default())
}
