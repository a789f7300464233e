#!/usr/bin/env bash
# With the oldest supported Rust: a game runs on Linux for x86-64 and, under qemu, for ARM, where the vector kernel's
# own tests run too; and it compiles for the other platforms.
set -euo pipefail

version=1.85.0
arm=aarch64-unknown-linux-gnu
compiled=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-apple-ios aarch64-linux-android wasm32-unknown-unknown)
checkout=$PWD
toolchain=$checkout/target/rust-$version

if ! command -v qemu-aarch64 >/dev/null || [[ ! -f /usr/aarch64-linux-gnu/lib/crt1.o ]] ||
    ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross >/dev/null
fi
if [[ ! -f $toolchain/complete ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "This check needs micromamba, to install Rust $version from conda-forge." >&2
        exit 1
    fi
    packages=("rust=$version")
    for target in "$arm" "${compiled[@]}"; do packages+=("rust-std-$target=$version"); done
    rm -rf "$toolchain"
    micromamba create --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "${packages[@]}"
    touch "$toolchain/complete"
fi

export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$checkout/target/platforms CARGO_PROFILE_DEV_DEBUG=false
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export RUSTFLAGS="-D warnings"
[[ $(rustc --version) == "rustc $version "* && $(cargo --version) == "cargo $version "* ]]

game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
mkdir "$game"/{.cargo,library,src,tags}
cp Cargo.lock "$game"
cp tests/conformance/vocabulary.gptags "$game/tags"
cp tests/conformance/runner.rs "$game/src"
cp tests/games/portable.rs "$game/src/main.rs"
touch "$game/library/.gptagsignore"
cat >"$game/library/library.gptags" <<EOF
{"registered": true, "tags": ["Climb.Grip"], "types": {"Climb.Grip": "f32"}, "redirects": {"Scale": "Climb"}}
EOF
cat >"$game/Cargo.toml" <<EOF
[package]
name = "game"
edition = "2024"

[dependencies]
gptags = { path = "$checkout/crates/gptags" }
serde_json = "1"
EOF

cargo test --quiet --locked -p gptags-core --features serde --lib --target "$arm" | tee "$game/log"
grep -q 'test result: ok. [1-9]' "$game/log"

cd "$game"
# The target folder is outside the game, so the root is wrong until it is set, which this cargo must notice.
cargo build --quiet -p gptags
cp "$checkout/.cargo/config.toml" .cargo
cargo run --quiet -- "$checkout/tests/conformance"
cargo run --quiet --target "$arm" -- "$checkout/tests/conformance"
cargo check --quiet "${compiled[@]/#/--target=}"
echo "It compiled for ${compiled[*]}."
