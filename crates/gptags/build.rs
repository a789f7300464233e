//! Bakes the game's `.gptags` files into tables and constants.

fn main() {
    gptags_build::run();
}
