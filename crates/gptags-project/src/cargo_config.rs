//! Reads the root from cargo's configuration. Cargo gives its `[env]` table to builds, but not to subcommands.

use crate::{Error, ErrorKind};
use cargo_config2::de::{Config, EnvConfigValue};
use gptags_build::root::VARIABLE;
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// Cargo refuses files that include each other. Here that only has to end.
const DEEPEST_INCLUDE: usize = 8;

/// The entry for `GPTAGS_ROOT` under `[env]`.
pub(crate) struct Setting {
    /// The file in a `.cargo` folder that has it, or that includes the one that has it.
    pub file: PathBuf,
    pub value: PathBuf,
    /// Whether it overrides the environment.
    pub force: bool,
}

/// The setting for a build that is started in `folder`.
pub(crate) fn setting(folder: &Path) -> Result<Option<Setting>, Error> {
    cargo_config2::Walk::new(folder).find_map(|file| in_file(file).transpose()).transpose()
}

/// The setting of one file together with those that it includes, merged as cargo does: the last file to give a field
/// wins, but a relative value starts two levels above the first file that has the entry.
fn in_file(file: PathBuf) -> Result<Option<Setting>, Error> {
    let (mut base, mut value, mut force, mut relative) = (None, None, false, false);
    for part in with_includes(&file, 0) {
        let mut config = Config::load_file(&part).map_err(|cause| {
            let cause = std::error::Error::source(&cause).map_or(cause.to_string(), ToString::to_string);
            Error::new(ErrorKind::Broken, format!("{} cannot be read: {}", part.display(), cause.trim()), "repair it")
        })?;
        match config.env.remove(VARIABLE) {
            Some(EnvConfigValue::Value(text)) => value = Some(text.val),
            Some(EnvConfigValue::Table { value: text, force: is_forced, relative: is_relative }) => {
                value = Some(text.val);
                force = is_forced.map_or(force, |flag| flag.val);
                relative = is_relative.map_or(relative, |flag| flag.val);
            }
            _ => continue,
        }
        base = base.or_else(|| part.ancestors().nth(2).map(Path::to_owned));
    }
    Ok(value.map(|value| Setting { file, value: base.filter(|_| relative).unwrap_or_default().join(value), force }))
}

/// The existing files that a configuration names under `include`, and then itself. `cargo-config2` does not follow those.
fn with_includes(file: &Path, depth: usize) -> Vec<PathBuf> {
    let list = read_toml(file).and_then(|mut config| config.remove("include")?.into_value().ok());
    let entries = list.iter().filter_map(|list| list.as_array()).flatten();
    let paths = entries.filter_map(|entry| entry.as_str().or_else(|| entry.as_inline_table()?.get("path")?.as_str()));
    let paths =
        paths.map(|path| file.with_file_name("").join(path)).filter(|path| path.is_file() && depth < DEEPEST_INCLUDE);
    paths.flat_map(|path| with_includes(&path, depth + 1)).chain([file.to_owned()]).collect()
}

pub(crate) fn read_toml(path: &Path) -> Option<DocumentMut> {
    std::fs::read_to_string(path).ok()?.parse().ok()
}
