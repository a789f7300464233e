//! Finds the baked source that an asset is the file of.
//!
//! A baked source is named by its path from the project root, an asset by its path from the asset folder. A running
//! game does not know its root, so the two are matched from the end.

use bevy_asset::AssetPath;
use std::path::{Component, Path, PathBuf};

/// Starts the name of each source that an asset has added, rather than replaced.
pub(super) const ADDED: &str = "asset:";

pub(super) struct Naming {
    /// What the asset folder is relative to.
    base: PathBuf,
    folder: PathBuf,
}

impl Naming {
    pub(super) fn new(folder: &str) -> Self {
        #[cfg(not(target_arch = "wasm32"))]
        let base = bevy_asset::io::file::FileAssetReader::get_base_path();
        #[cfg(target_arch = "wasm32")]
        let base = PathBuf::new();
        Self { base, folder: folder.into() }
    }

    /// The source that a file replaces, or else a name for it to add.
    pub(super) fn source(&self, asset: &AssetPath<'_>) -> String {
        // Where a named asset source lies is not known. It is taken to be a folder of that name.
        let (folder, own) = match asset.source().as_str() {
            Some(name) => (Path::new(""), Path::new(name).join(asset.path())),
            None => (self.folder.as_path(), asset.path().to_owned()),
        };
        let known = folder.join(&own);
        let (location, known, own) = (tidy(&self.base.join(&known)), tidy(&known), tidy(&own));
        let sources: Vec<String> = gptags::registry::sources().filter(|name| !name.starts_with(ADDED)).collect();

        // Run from the project, the file's location ends with the name. The root is never inside the asset folder.
        let in_place = sources.iter().filter(|name| location.ends_with(name) && Path::new(name).ends_with(&own));
        // Shipped, the folders above the asset folder are other ones, so a name can only end with the known part.
        let shipped: Vec<&String> = sources.iter().filter(|name| Path::new(name).ends_with(&known)).collect();
        let shipped = shipped.first().copied().filter(|_| shipped.len() == 1);
        let longest = in_place.chain(shipped).max_by_key(|name| name.len());
        longest.cloned().unwrap_or_else(|| format!("{ADDED}{asset}"))
    }
}

/// The folders and the file that a path ends up in, without its root, `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => tidy.push(name),
            Component::ParentDir => _ = tidy.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    tidy
}
