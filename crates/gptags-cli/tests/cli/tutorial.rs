//! The manual's tutorial, followed step by step in a real game.

use crate::sandbox::BINARY;
use gptags_tests::Game;

const TUTORIAL: &str = include_str!("../../../../docs/tutorial.md");

#[test]
#[cfg_attr(wine, ignore = "runs cargo")]
fn each_step_gives_what_the_page_shows() {
    // This stands for the page's first block, which needs the network.
    let game = Game::new();
    let parts = Vec::from_iter(TUTORIAL.split("```"));
    let (mut printed, mut outputs_seen) = (String::new(), 0);
    for step in parts.chunks_exact(2).skip(1) {
        let (language, block) = step[1].split_once('\n').unwrap();
        match language.trim() {
            "sh" => {
                for line in block.lines() {
                    match line.strip_prefix("cargo gptags ") {
                        Some(arguments) => _ = game.outcome(game.command(BINARY).args(arguments.split(' '))).success(),
                        None if line == "cargo run" => printed = game.run(),
                        None => panic!("this test cannot run `{line}`"),
                    }
                }
            }
            "text" => {
                assert!(printed.starts_with(block), "the page shows:\n{block}\nthe game printed:\n{printed}");
                outputs_seen += 1;
            }
            _ => {
                let (_, path) = step[0].trim_end().strip_suffix("`:").unwrap().rsplit_once("Write `").unwrap();
                game.write(path, block);
            }
        }
    }
    assert_eq!(outputs_seen, 3);
}
