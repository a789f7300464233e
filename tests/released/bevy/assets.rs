//! Tag files as assets.

use crate::app;
use bevy_app::prelude::*;
use bevy_asset::{Asset, AssetId, AssetPlugin, AssetServer, Assets, Handle};
use gptags::{Vocabulary, registry};
use gptags_bevy::prelude::*;
use std::time::{Duration, Instant};

fn update_until(app: &mut App, done: impl Fn(&TagAssets) -> bool) {
    let start = Instant::now();
    while !done(app.world().resource()) {
        assert!(start.elapsed() < Duration::from_secs(60), "the assets never got there");
        std::thread::sleep(Duration::from_millis(2));
        app.update();
    }
}

#[test]
fn files_become_sources() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("pets.tagbin", include_bytes!("../files/pets.tagbin"));
    write("ships.gptags", br#"{ "registered": true, "tags": ["Ship.Sloop"] }"#);
    write("broken.gptags", b"{");
    let baked: Vec<String> = registry::sources().collect();

    let mut app = app();
    let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().to_owned(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), assets, TagAssetsPlugin::default().load("pets.tagbin")));
    update_until(&mut app, TagAssets::is_ready);
    assert!(registry::is_registered("Pet.Cat"));

    let server = app.world().resource::<AssetServer>().clone();
    let ships: Handle<gptags_bevy::VocabularyAsset> = server.load("ships.gptags");
    update_until(&mut app, |files| files.is_registered(&ships));
    let vocabulary: &Vocabulary = app.world().resource::<Assets<VocabularyAsset>>().get(&ships).unwrap();
    assert!(vocabulary.len() == 2 && registry::is_registered("Ship.Sloop"));
    drop(ships);
    update_until(&mut app, |_| !registry::is_registered("Ship.Sloop"));

    let broken: Handle<VocabularyAsset> = server.load("broken.gptags");
    update_until(&mut app, |files| files.faults().any(|(id, _): (AssetId<VocabularyAsset>, &str)| id == broken.id()));

    fn copied<T: Asset + Clone + std::fmt::Debug>(asset: &T) -> T {
        asset.clone()
    }
    let made = server.add(copied(&VocabularyAsset::from(Vocabulary::from_names("Made").unwrap())));
    update_until(&mut app, |files| files.is_registered(made.id()));
    assert!(registry::is_registered("Made"));

    for source in registry::sources().filter(|source| !baked.contains(source)) {
        registry::remove_source(&source);
    }
}
