#!/usr/bin/env bash
# The frozen programs and files of tests/released are unchanged, and still pass.
set -euo pipefail

checkout=$PWD
frozen=$checkout/tests/released
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! (cd "$frozen" && find . -type f ! -name SHA256SUMS | LC_ALL=C sort | xargs sha256sum | diff SHA256SUMS -); then
    echo "tests/released differs from its SHA256SUMS. Its files are never edited: restore them." >&2
    exit 1
fi

# `cargo tree` refuses a feature that the crate does not have.
while read -r crate feature; do
    cargo tree --locked --quiet --depth 0 --package "$crate" --features "$feature" >/dev/null
done <"$frozen/features.txt"

# --workspace picks the features that `cargo test --workspace` did, so Bevy, Lua and the command line are not built again.
# The profile setting gives this vocabulary's build of gptags a place of its own, beside the workspace's.
released() {
    GPTAGS_ROOT=$checkout/crates/released-runner RELEASED_CLI=$target/debug/cargo-gptags \
        cargo test --locked --workspace --config 'profile.dev.package.gptags.debug=false' "$@"
}
cargo test --locked --quiet --workspace --test cli --no-run # This builds the command line too.
released --no-fail-fast --test 'released-*' -- --test-threads=1 --quiet | tee "$work/log"
if [[ $(grep -c '^test result: ok. [1-9]' "$work/log") != 5 ]]; then
    echo "Not all five frozen test programs ran." >&2
    exit 1
fi

cp -r "$frozen/small-game" "$work/game"
cp -r Cargo.lock .cargo "$work/game"
cd "$work/game"
cat >Cargo.toml <<EOF
[package]
name = "small-game"
edition = "2024"

[features]
constants = ["gptags/constants"]
serde = ["gptags/serde"]

[dependencies]
gptags = { path = "$checkout/crates/gptags", default-features = false }
serde_json = "1"

[profile.dev]
debug = false
EOF
for features in "" constants serde; do
    cargo run --quiet --target-dir "$target" --features "$features"
done
echo "The small game ran with each choice of features."
