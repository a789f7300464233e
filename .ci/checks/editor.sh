#!/usr/bin/env bash
# The editor's page: its linter, its type checker, and its tests in Chromium and Firefox against the real `cargo gptags edit`.
set -euo pipefail
source .ci/install.sh
source .ci/programs.sh

command -v node >/dev/null || debian_packages nodejs
command -v npm >/dev/null || debian_packages npm
[[ -n "${CHROMIUM:-}" ]] || command -v chromium chromium-browser google-chrome >/dev/null ||
    debian_packages chromium fonts-dejavu-core
[[ -n "${FIREFOX:-}" ]] || command -v firefox firefox-esr >/dev/null || debian_packages firefox-esr

cd crates/gptags-editor
npm ci --ignore-scripts --no-audit --no-fund
npm run lint
npm test

packaged=$(cargo package --locked --list --allow-dirty)
if grep node_modules <<<"$packaged"; then
    echo "The editor's package must not hold the page's tools." >&2
    exit 1
fi
