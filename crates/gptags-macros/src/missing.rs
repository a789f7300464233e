//! Why a name is not among the baked tags. Only here does a macro look at the game's files.

use crate::names::Names;
use gptags_build::name_table::NameTable;
use gptags_build::{find, load, root, watch};
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::{merge, name, suggest};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) fn explain(names: &Names, wanted: &str) -> String {
    let nearest = suggest::did_you_mean(&suggest::nearest(wanted, names.table.names()));
    let Some(origin) = &names.origin else {
        let advice = nearest.as_deref().unwrap_or("add it to the file that `vocabulary!` names");
        return format!("unknown tag `{wanted}`; {advice}");
    };
    let Some(root) = &origin.root else {
        return format!(
            "unknown tag `{wanted}`: no vocabulary was found, as no project root is known; {}",
            root::advice()
        );
    };
    let now = read(root);
    let declaring = |registered: bool| {
        let declares = |file: &&TagFile| {
            let mut listed = file.tags.iter().chain(file.redirects.iter().map(|(old, _)| old));
            file.registered == registered && listed.any(|tag| name::is_within(&tag.value, wanted))
        };
        now.files.iter().find(declares).map(TagFile::path)
    };
    let is_stale = now.error.is_some() || now.table != names.table;
    if is_stale {
        // Either is enough for this profile, and a root may be read-only or have no manifest.
        let _ = (watch::remove_stamp(&origin.out_dir), watch::touch_manifest(root));
    }
    if let Some(path) = declaring(true).filter(|_| is_stale) {
        return format!(
            "the tag `{wanted}` is in {path}, which the build has not read yet; build again, and it will. A new file \
             in a `tags` folder is noticed at once"
        );
    }
    if let Some(path) = declaring(false) {
        return format!("the tag `{wanted}` is in {path}, which is a draft; set `\"registered\": true` there");
    }
    if let Some(error) = &now.error {
        return format!("unknown tag `{wanted}`, and a file that the build has not read yet has an error: {error}");
    }
    if now.files.is_empty() {
        return format!(
            "unknown tag `{wanted}`: no vocabulary was found under {}; create tags/game.gptags there, holding \
             {{\"registered\": true, \"tags\": [\"{wanted}\"]}}. If that folder is not the game, {}",
            root.display(),
            root::advice()
        );
    }
    let add = format!("add it to a .gptags file, as `cargo gptags add {wanted}` does");
    let again = if is_stale { " (some .gptags files are new to the build; the next one reads them)" } else { "" };
    format!("unknown tag `{wanted}`; {}{again}", nearest.unwrap_or(add))
}

/// What a build would find now.
struct OnDisk {
    files: Vec<TagFile>,
    table: NameTable,
    error: Option<Diagnostic>,
}

/// The project's files. A crate with many wrong names reads them once; an editor's macro server soon reads them again.
fn read(root: &Path) -> Arc<OnDisk> {
    static LAST: Mutex<Option<(PathBuf, Instant, Arc<OnDisk>)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(path, when, _)| path != root || when.elapsed() > Duration::from_secs(2));
    let fresh = || {
        let files = load::read_files(root, &find::find(root));
        let (vocabulary, diagnostics) = merge::project(&files, load::read_lock(root).as_ref());
        let error = diagnostics.into_iter().find(Diagnostic::is_error);
        (root.to_owned(), Instant::now(), Arc::new(OnDisk { table: NameTable::new(&vocabulary), files, error }))
    };
    last.get_or_insert_with(fresh).2.clone()
}
