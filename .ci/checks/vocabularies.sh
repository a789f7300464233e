#!/usr/bin/env bash
# Real games' vocabularies, and a generated one as large as the largest known, each build and run without a warning.
set -euo pipefail
source .ci/programs.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$programs/tag-generator" 66000 >"$scratch/generated.gptags"
GPTAGS_VOCABULARIES=$(printf '%s:' "${GPTAGS_SHARED:?names the folder of real tag lists}"/vocabularies/*.gptags)
export GPTAGS_VOCABULARIES+=$scratch/generated.gptags

# --workspace, so that the test is the one that `cargo test --workspace` has compiled already.
cargo test --locked --workspace --test e2e -- --ignored --nocapture --exact \
    vocabularies::each_given_vocabulary_builds_without_a_warning | tee "$scratch/log"
grep -q 'generated.gptags: 66000 tags' "$scratch/log"
