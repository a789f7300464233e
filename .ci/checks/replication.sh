#!/usr/bin/env bash
# Runs a server and two clients over loopback UDP, then a bevy_replicon server and its clients.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# `--workspace --examples` picks the features that `cargo test --workspace` did, so nothing is built again.
cargo build --quiet --locked --workspace --examples
timeout 120 "${CARGO_TARGET_DIR:-target}/debug/examples/udp" | tee "$log"
grep -q '^Ada agrees with the server' "$log"
grep -q '^Bob agrees with the server: .*Effects.Debuff.Frostbite' "$log"

cargo clippy --locked -p gptags-net --no-default-features -- -D warnings

# bevy_replicon depends on the `bevy` crate, which asks for a newer Rust than it needs. Clippy's driver compiles and
# lints in one go, so that Bevy is not gone through a second time for `cargo clippy`.
replicon=(--locked --ignore-rust-version -p gptags-bevy --features "replicon,gptags/test-util")
export RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings
cargo test "${replicon[@]}" --test replicon | tee "$log"
grep -q 'test result: ok. [1-9]' "$log"
cargo test "${replicon[@]}" --doc TagReplicationPlugin | tee "$log"
grep -q 'test result: ok. [1-9]' "$log"
