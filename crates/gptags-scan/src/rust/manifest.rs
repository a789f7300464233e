//! What each package calls its dependencies.

use gptags_format::text::Text;
use std::collections::BTreeMap;
use toml_edit::{DocumentMut, Item, TableLike};

/// A package of the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Package {
    /// Its folder from the root, with a closing `/`; empty for the root.
    pub folder: String,
    /// Its name.
    pub name: String,
    /// The name and the root file of its library.
    pub library: (String, String),
    /// A dependency's name in source, and its package's name.
    pub dependencies: BTreeMap<String, String>,
}

impl Package {
    /// How this package's source names the runtime.
    pub fn gptags(&self) -> &str {
        self.dependencies.iter().find(|(_, package)| *package == "gptags").map_or("gptags", |(name, _)| name)
    }
}

/// The packages of a project's manifests, innermost first. The last one stands for files that have no manifest.
///
/// `outer` are the manifests above the root, which may be one member of a larger workspace.
pub fn packages(manifests: &[Text], outer: &[Text]) -> Vec<Package> {
    let parse = |text: &Text| text.as_str().parse::<DocumentMut>().ok();
    let manifests: Vec<_> = manifests.iter().filter_map(|text| Some((text.path(), parse(text)?))).collect();
    let outer: Vec<_> = outer.iter().filter_map(parse).collect();
    let inherited = |key: &str| {
        let mut all = manifests.iter().map(|(_, manifest)| manifest).chain(&outer);
        all.find_map(|manifest| manifest.get("workspace")?.get("dependencies")?.get(key)?.get("package")?.as_str())
    };
    let mut packages = Vec::new();
    for (path, manifest) in &manifests {
        let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let folder = path.trim_end_matches("Cargo.toml").to_owned();
        let name = text("package", "name").unwrap_or_default().to_owned();
        let file = text("lib", "path").unwrap_or("src/lib.rs");
        let library = (text("lib", "name").unwrap_or(&name).replace('-', "_"), super::program::join(&folder, file));
        let targets = manifest.get("target").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
        let mut dependencies = BTreeMap::new();
        for table in targets.map(|(_, target)| target).chain([manifest.as_item()]) {
            let lists =
                ["dependencies", "dev-dependencies"].into_iter().filter_map(|key| table.get(key)?.as_table_like());
            for (key, entry) in lists.flat_map(TableLike::iter) {
                let package =
                    entry.get("package").and_then(Item::as_str).or_else(|| entry.get("workspace").and(inherited(key)));
                dependencies.insert(key.replace('-', "_"), package.unwrap_or(key).to_owned());
            }
        }
        packages.push(Package { folder, name, library, dependencies });
    }
    packages.sort_by_key(|package| std::cmp::Reverse(package.folder.len()));
    packages.push(Package::default());
    packages
}
