//! Bakes the game's `.gptags` files into tables and constants.

fn main() {
    // Cargo 1.85 does not rerun a script when `[env]` in its configuration changes, but does compile one that reads it.
    let _ = option_env!("GPTAGS_ROOT");
    gptags_build::run();
}
