#!/usr/bin/env bash
# The macros in Debian's rust-analyzer, on a game that takes gptags from git.
set -euo pipefail
source .ci/install.sh

debian_packages rust-web-analyzer
export IDE_SERVER=/usr/bin/rust-analyzer
# The game is built by the oldest supported Rust, since rust-analyzer refuses a macro server newer than itself.
IDE_TOOLCHAIN=$(use_rust 1.85.0 rust-src >&2 && echo "$toolchain")
export IDE_TOOLCHAIN

log=$(mktemp)
trap 'rm -f "$log"' EXIT
# --workspace, so that the test is the one that `cargo test --workspace` has compiled already.
timeout 10m cargo test --locked --workspace --test e2e -- --ignored ide:: | tee "$log"
grep -q ' 1 passed' "$log"
