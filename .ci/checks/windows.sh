#!/usr/bin/env bash
# As Windows programs under Wine: the conformance game, and the tests of the build and the tools.
#
# A test that starts a Linux program cannot run there. Mark it `#[cfg_attr(wine, ignore = "runs cargo")]`; this check
# lists each such test with its reason.
set -euo pipefail
source .ci/wine.sh
source .ci/conformance-game.sh

work=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$work"' EXIT

mkdir "$work/game"
write_conformance_game "$work/game"
(cd "$work/game" && expect_game "The game ran on x86_64 under Windows.")

timeout 20m cargo test --locked --no-fail-fast --tests -p gptags-build -p gptags-project -p gptags-cli -p gptags-editor |
    tr -d '\r' | tee "$work/log"

echo "These tests did not run under Wine:"
sed -n 's/^test \(.*\) \.\.\. ignored,* */  \1: /p' "$work/log" | tee "$work/ignored"
if grep -q ': $' "$work/ignored"; then
    echo "Give each of them a reason." >&2
    exit 1
fi
