#!/usr/bin/env bash
# The VS Code extension packages, and passes its linter and type checker. The JSON Schema is tried in a real validator.
set -euo pipefail
source .ci/install.sh

command -v node >/dev/null || debian_packages nodejs
command -v npm >/dev/null || debian_packages npm
cd crates/gptags-lsp/vscode
npm run package
npm run lint
npm test
