//! The example tells the story that it should.

#[expect(dead_code, reason = "its `main` only prints")]
#[path = "../../examples/quest/main.rs"]
mod example;

#[test]
fn the_quest_plays_to_its_end() {
    let _registry = crate::support::demo();
    let (story, lines) = std::sync::mpsc::channel();
    example::play(story).unwrap();
    let told: String = lines.try_iter().map(|line| line + "\n").collect();
    assert_eq!(told, include_str!("quest.txt").replace("\r\n", "\n"));
}
