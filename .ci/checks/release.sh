#!/usr/bin/env bash
# A game built with --release saves and loads its own records as a debug build does.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# --workspace, so that the test is the one that `cargo test --workspace` has compiled already.
cargo test --locked --workspace --test e2e -- --ignored --exact \
    expansions::a_release_build_saves_the_same_records | tee "$log"
grep -q ' 1 passed' "$log"
