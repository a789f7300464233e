//! Renaming tags in a game that has shipped.

use gptags_tests::Game;
use insta::assert_snapshot;

fn vocabulary(game: &Game, [health, sleep]: [&str; 2], ty: &str, redirects: &[(&str, &str)]) {
    let file = serde_json::json!({
        "registered": true,
        "tags": [health, sleep, "Hex.Sleepwalk", "Weakness"],
        "types": { health: ty, "Weakness": "tag" },
        "redirects": serde_json::Value::from_iter(redirects.iter().copied()),
    });
    game.write("tags/game.gptags", format!("{file:#}"));
}

#[test]
fn a_save_loads_whole_after_a_leaf_a_subtree_and_a_tag_inside_it_are_renamed() {
    let game = Game::new();
    game.write("src/main.rs", include_str!("../games/saves.rs"));
    game.write("gptags.lock", "Hex u64\nHex.Sleep u64\nHex.Sleep.Deep u64\nHex.Sleepwalk u64\nStat.Hp f32\n");
    vocabulary(&game, ["Stat.Hp", "Hex.Sleep.Deep"], "f32", &[]);
    let shipped = game.cargo(&["run", "--", "save"]).clean().stdout;
    assert_snapshot!("shipped", shipped);
    let sorted = |text: &str| {
        let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
        lines.sort();
        lines
    };

    vocabulary(&game, ["Stat.Hp", "Charm.Slumber.Deep"], "i32", &[]);
    assert_snapshot!("lock", game.build().failure().build_errors().join("\n"));

    let leaf = ("Stat.Hp", "Stat.Health");
    vocabulary(&game, ["Stat.Health", "Hex.Sleep.Deep"], "f32", &[leaf]);
    let expected = shipped.replace("Stat.Hp", "Stat.Health");
    assert_eq!(sorted(&game.run()), sorted(&expected));

    let subtree = ("Hex.Sleep", "Charm.Slumber");
    vocabulary(&game, ["Stat.Health", "Charm.Slumber.Deep"], "f32", &[leaf, subtree]);
    let expected = expected.replace("Hex.Sleep", "Charm.Slumber").replace("Charm.Slumberwalk", "Hex.Sleepwalk");
    assert_eq!(sorted(&game.run()), sorted(&expected));

    let inside = ("Charm.Slumber.Deep", "Charm.Slumber.Heavy");
    vocabulary(&game, ["Stat.Health", "Charm.Slumber.Heavy"], "f32", &[leaf, subtree, inside]);
    assert_eq!(sorted(&game.run()), sorted(&expected.replace("Deep", "Heavy")));
}
