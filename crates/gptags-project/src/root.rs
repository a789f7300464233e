//! Finds the root that a build started in some folder would use.

use crate::error::{Error, ErrorKind};
use gptags_build::root::{self, VARIABLE};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use toml_edit::DocumentMut;

/// A project's root folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
        let configured = configured(folder)?;
        let setting = match (env::var_os(VARIABLE), configured) {
            (_, Some(Setting { value, force: true, .. })) | (None, Some(Setting { value, .. })) => Some(value),
            (inherited, _) => inherited,
        };
        if let Some(setting) = setting {
            return Ok(Self { path: checked(&setting)?, warning: None });
        }
        let (workspace, output) = workspace(folder)?;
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
pub(crate) fn workspace(folder: &Path) -> Result<(PathBuf, PathBuf), Error> {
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
    // A manifest that cargo refuses just now is no reason to keep anyone from the tags.
    Ok(ask_cargo().unwrap_or_else(|| {
        let is_workspace = |folder: &&Path| {
            read_toml(&folder.join("Cargo.toml")).is_ok_and(|manifest| manifest.contains_key("workspace"))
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

pub(crate) struct Setting {
    pub file: PathBuf,
    pub value: OsString,
    force: bool,
}

/// The configuration file in a `.cargo` folder. Cargo prefers the old name without an extension.
pub(crate) fn config_file(cargo_folder: &Path) -> PathBuf {
    Some(cargo_folder.join("config")).filter(|old| old.is_file()).unwrap_or_else(|| cargo_folder.join("config.toml"))
}

/// The variable's entry under `[env]`. Cargo gives that table to builds, but not to subcommands.
pub(crate) fn configured(folder: &Path) -> Result<Option<Setting>, Error> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    for cargo_folder in folder.ancestors().map(|folder| folder.join(".cargo")).chain(home) {
        let file = config_file(&cargo_folder);
        if !file.is_file() {
            continue;
        }
        let config = read_toml(&file)?;
        let Some(entry) = config.get("env").and_then(|env| env.get(VARIABLE)) else { continue };
        let flag = |key: &str| entry.get(key).and_then(toml_edit::Item::as_bool) == Some(true);
        let Some(value) = entry.as_str().or_else(|| entry.get("value")?.as_str()) else {
            let message = format!("{VARIABLE} in {} has no text as its value", file.display());
            return Err(Error::new(ErrorKind::NoProject, message, root::advice()));
        };
        let base = cargo_folder.parent().filter(|_| flag("relative")).unwrap_or(Path::new(""));
        return Ok(Some(Setting { value: base.join(value).into(), force: flag("force"), file }));
    }
    Ok(None)
}

pub(crate) fn read_toml(path: &Path) -> Result<DocumentMut, Error> {
    let text = std::fs::read_to_string(path).map_err(|cause| Error::io("read", path.display(), &cause))?;
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let line =
            cause.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()) + 1;
        let message = format!("{}:{line} is not TOML: {}", path.display(), cause.message());
        Error::new(ErrorKind::Broken, message, "repair it; cargo cannot read it either")
    })
}
