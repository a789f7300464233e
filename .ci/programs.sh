# shellcheck shell=bash
# Builds the workspace's programs and examples into the folder `$programs`. Source it from the top of the checkout.

# These options pick the features that `cargo test --workspace` did, so nothing is compiled again. `-p` would pick others.
cargo build --quiet --locked --workspace --bins --examples

# Scratch games use this target folder too, so that they share its third-party crates.
target=$(realpath "${CARGO_TARGET_DIR:-target}")
export programs=$target/debug
