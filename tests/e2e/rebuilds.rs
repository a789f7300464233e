//! When the tables are made again, and when they are not.

use gptags_tests::Game;

#[test]
fn a_game_needs_no_set_up() {
    let game = Game::new();
    game.tags("tags/pets.gptags", &["Pet.Owl"]).main(r#"println!("{}", gptags::tag!("Pet.Owl"));"#);
    let first = game.cargo(&["run"]).clean();
    assert_eq!(first.stdout, "Pet.Owl\n");
    assert_eq!(Vec::from_iter(first.compiled), ["build-script-build", "game", "gptags"]);
    assert!(game.build().clean().compiled.is_empty());
}
