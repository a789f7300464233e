//! Why a name is not among the baked tags. Only here does a macro look at the game's files.

use crate::names::Names;
use gptags_build::catalog::Catalog;
use gptags_build::load::Loaded;
use gptags_build::{find, root, watch};
use gptags_format::document::Document;
use gptags_format::{name, suggest};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) fn explain(names: &Names, wanted: &str) -> String {
    let nearest = suggest::did_you_mean(&suggest::nearest(wanted, names.catalog.names()));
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
    let loaded = read(root);
    let declaring = |registered: bool| {
        let declares = |document: &&Document| {
            let mut listed = document.tags.iter().chain(document.redirects.iter().map(|(old, _)| old));
            document.registered == registered && listed.any(|tag| name::is_within(&tag.value, wanted))
        };
        loaded.documents.iter().find(declares).map(Document::path)
    };
    let is_stale = !loaded.merged.faults.is_empty() || Catalog::new(&loaded.merged) != names.catalog;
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
    if let Some(fault) = loaded.merged.faults.first() {
        return format!("unknown tag `{wanted}`, and a file that the build has not read yet has a fault: {fault}");
    }
    if loaded.documents.is_empty() {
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

/// The project's files. A crate with many wrong names reads them once; an editor's macro server soon reads them again.
fn read(root: &Path) -> Arc<Loaded> {
    static LAST: Mutex<Option<(PathBuf, Instant, Arc<Loaded>)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(path, when, _)| path != root || when.elapsed() > Duration::from_secs(2));
    let fresh = || {
        let loaded = Loaded::read(root, &find::find(root));
        (root.to_owned(), Instant::now(), Arc::new(loaded))
    };
    last.get_or_insert_with(fresh).2.clone()
}
