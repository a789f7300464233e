//! Sets a game up for gptags.

use crate::edit::FIRST_FILE;
use crate::edit::open_file::{OpenFile, newline};
use crate::{Change, Error, ErrorKind, Plan, Workspace, cargo_config, git, root};
use gptags_build::find;
use gptags_build::root::{SETTING, VARIABLE};
use gptags_format::diagnostic::{Diagnostic, Kind};
use std::path::Path;
use toml_edit::DocumentMut;

/// Names the root in `.cargo/config.toml` and creates a first tag file, each unless it is there. In a git repository
/// it also names the merge driver in `.gitattributes`; see [`set_up_merge_driver`](crate::set_up_merge_driver).
///
/// With `exactly` the root
/// is `folder`; otherwise it is the one that cargo's configuration names, or else the workspace around `folder`.
pub fn init(folder: &Path, exactly: bool) -> Result<Plan, Error> {
    let game = if exactly { Workspace::open(folder)?.root().to_owned() } else { root::cargo_workspace(folder)?.0 };
    // Cargo prefers the old name without an extension.
    let old_config = Some(game.join(".cargo/config")).filter(|old| old.is_file());
    let config = old_config.unwrap_or_else(|| game.join(".cargo/config.toml"));
    // A setting from a folder further up counts only if its root holds this game.
    let configured = cargo_config::setting(&game)?
        .filter(|setting| setting.file == config || (!exactly && gptags_build::root::contains(&setting.value, &game)));
    let workspace = match &configured {
        Some(setting) => Workspace::open(&root::checked(setting.value.as_os_str())?)?,
        None => Workspace::open(&game)?,
    };
    let mut changes = Vec::new();
    if workspace.files().is_empty() {
        workspace.check_new_path(FIRST_FILE)?;
        changes.push(Change::new(FIRST_FILE, None, Some(OpenFile::new(true).bytes())));
    }
    if configured.is_none() {
        let path = find::relative(&game, &config);
        let before = config
            .exists()
            .then(|| std::fs::read_to_string(&config))
            .transpose()
            .map_err(|cause| Error::io("read", &path, &cause))?;
        let Some(after) = with_setting(before.as_deref().unwrap_or_default()) else {
            return Err(Error::new(
                ErrorKind::Broken,
                format!("`env` in {path} is not a table"),
                gptags_build::root::advice(),
            ));
        };
        changes.push(Change::new(&path, before.map(String::into_bytes), Some(after.into_bytes())));
    }
    changes.extend(git::attributes(workspace.root())?);
    let packages = &workspace.search().program.packages;
    let depends =
        packages.iter().flat_map(|package| package.dependencies.values()).any(|name| name.starts_with("gptags"));
    let next = Diagnostic::note(Kind::SideEffect, "no package depends on gptags yet")
        .help("add it under [dependencies] in Cargo.toml");
    Ok(Plan::new(workspace.root(), changes, Vec::from_iter((!depends).then_some(next))))
}

fn with_setting(config: &str) -> Option<String> {
    let (ending, body) = (newline(config), config.trim_start_matches('\u{feff}'));
    let mut document: DocumentMut = body.replace("\r\n", "\n").parse().ok()?;
    let Some(env) = document.get_mut("env") else {
        let gap = ending.repeat(if body.is_empty() { 0 } else { 2 - usize::from(body.ends_with('\n')) });
        return Some(format!("{config}{gap}[env]{ending}{SETTING}{ending}"));
    };
    env.as_table_like_mut()?.insert(VARIABLE, SETTING.parse::<DocumentMut>().ok()?.remove(VARIABLE)?);
    Some([&config[..config.len() - body.len()], &document.to_string().replace('\n', ending)].concat())
}
