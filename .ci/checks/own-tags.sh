#!/usr/bin/env bash
# This repository is a project like any other, and passes its own check.
set -euo pipefail

# --workspace, so that the program is the one that `cargo test --workspace` has compiled already.
cargo test --locked --quiet --workspace --no-run
"${CARGO_TARGET_DIR:-target}/debug/cargo-gptags" check --deny-warnings
