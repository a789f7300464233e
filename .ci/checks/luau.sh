#!/usr/bin/env bash
# The Lua adapter's tests on Luau, which a game chooses through its own dependency on mlua, at the oldest mlua that
# the adapter allows.
set -euo pipefail

# As deep in the checkout as the adapter, so that its tests find the conformance vectors.
game=$PWD/target/luau
mkdir -p "$game"
cp Cargo.lock "$game"
cat >"$game/Cargo.toml" <<END
[package]
name = "game"
edition = "2024"

[workspace]

[[test]]
name = "lua"
path = "$PWD/crates/gptags-lua/tests/lua/main.rs"

[features]
send = []

[dependencies]
gptags = { path = "$PWD/crates/gptags", features = ["test-util"] }
gptags-lua = { path = "$PWD/crates/gptags-lua", default-features = false, features = ["effects", "meta"] }
mlua = { version = "=$(sed -n 's/^mlua = "\(.*\)"$/\1/p' crates/gptags-lua/Cargo.toml)", features = ["luau"] }
serde_json = "1"
END

# The workspace's target folder has most of the third-party crates already.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target} CARGO_PROFILE_DEV_DEBUG=false
cargo test --quiet --manifest-path "$game/Cargo.toml" --test lua | tee "$game/log"
grep -q 'test result: ok. [1-9]' "$game/log"
