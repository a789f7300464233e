#!/usr/bin/env bash
# The editor's page: its linter, its type checker, and its tests in Chromium against the real `cargo gptags edit`.
set -euo pipefail

missing=()
command -v node >/dev/null || missing+=(nodejs)
command -v npm >/dev/null || missing+=(npm)
[[ -n "${CHROMIUM:-}" ]] || command -v chromium chromium-browser google-chrome >/dev/null ||
    missing+=(chromium fonts-dejavu-core)
if ((${#missing[@]})); then
    if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
        echo "The editor's checks need these installed: ${missing[*]}" >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

cargo build --locked -p gptags-cli
cd crates/gptags-editor
npm ci --ignore-scripts --no-audit --no-fund
npm run lint
npm test

packaged=$(cargo package --locked --list --allow-dirty)
if grep node_modules <<<"$packaged"; then
    echo "The editor's package must not hold the page's tools." >&2
    exit 1
fi
