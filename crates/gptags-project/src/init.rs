//! Sets a game up for gptags.

use crate::edit::FIRST_FILE;
use crate::edit::file::{TagFile, newline};
use crate::error::{Error, ErrorKind};
use crate::plan::{Change, Plan};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::project::Project;
use crate::root;
use crate::rust::manifest;
use gptags_build::find;
use gptags_build::root::{SETTING, VARIABLE};
use std::path::Path;
use toml_edit::DocumentMut;

/// Names the root in `.cargo/config.toml` and creates a first tag file, each unless it is there. With `exactly` the root
/// is `folder`; otherwise it is the one that cargo's configuration names, or else the workspace around `folder`.
pub fn init(folder: &Path, exactly: bool) -> Result<Plan, Error> {
    let game = if exactly { Project::open(folder)?.root().to_owned() } else { root::workspace(folder)?.0 };
    let config = root::config_file(&game.join(".cargo"));
    // A setting from further up that names some other game is no reason to leave this one without.
    let configured = root::configured(&game)?.filter(|setting| {
        setting.file == config || (!exactly && gptags_build::root::contains(Path::new(&setting.value), &game))
    });
    let project = match &configured {
        Some(setting) => Project::open(&root::checked(&setting.value)?)?,
        None => Project::open(&game)?,
    };
    let mut changes = Vec::new();
    if project.files().is_empty() {
        project.vacant(FIRST_FILE)?;
        changes.push(Change { path: FIRST_FILE.to_owned(), before: None, after: Some(TagFile::new(true).bytes()) });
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
        changes.push(Change { path, before: before.map(String::into_bytes), after: Some(after.into_bytes()) });
    }
    let packages = manifest::packages(project.root(), project.found());
    let depends =
        packages.iter().flat_map(|package| package.dependencies.values()).any(|name| name.starts_with("gptags"));
    let next = Problem::new(
        Severity::Note,
        ProblemKind::SideEffect,
        "no package depends on gptags yet",
        "add it under [dependencies] in Cargo.toml",
    );
    Ok(Plan::new(project.root(), changes, Vec::from_iter((!depends).then_some(next))))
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
