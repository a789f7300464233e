#!/usr/bin/env bash
# The Lua adapter beyond `cargo test`, which has Lua 5.4 without mlua's `send`: its tests and its example on LuaJIT with
# `send`, luacheck, and the real Lua language server on the generated definitions.
set -euo pipefail
source .ci/install.sh

crate=crates/gptags-lua
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

debian_packages lua-check jq
if ! command -v lua-language-server >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "Debian has no lua-language-server: install it, or micromamba to fetch it from conda-forge." >&2
        exit 1
    fi
    one_at_a_time micromamba create -q -y -p "$work/server" --override-channels -c conda-forge lua-language-server >/dev/null
    PATH=$PATH:$work/server/bin
fi

# LuaJIT's makefile takes this from the environment. Optimising it would be most of the time of this check.
export CCOPT=-O0
luajit=(--locked -p gptags-lua --no-default-features --features "luajit,vendored,send")
cargo build "${luajit[@]}" --examples --test lua
cargo test "${luajit[@]}" --test lua -- --quiet
cargo run "${luajit[@]}" --quiet --example quest | diff - "$crate/tests/lua/quest.txt"

scripts=$work/scripts
mkdir "$scripts"
cargo run "${luajit[@]}" --quiet --example definitions >"$scripts/gptags.d.lua"
cp "$crate/examples/quest/quest.lua" "$crate/tests/editor/slips.lua" "$scripts"
awk -v to="$scripts" '/^```/ { file = $0 == "```lua" ? to "/manual_" NR ".lua" : ""; next } file { print >file }' docs/lua.md

(cd "$crate" && luacheck --quiet --no-color . "$scripts"/manual_*.lua)
# Definitions are all empty bodies, so nothing in them is used.
luacheck --quiet --no-color --no-config --no-unused --globals gptags -- "$scripts/gptags.d.lua"

# The server must mark exactly the lines whose comment ends in a diagnostic's name. Having marked any, it exits with 1.
# Only its JSON will do: the report for people repeats the marks of a file that was slow to check.
lua-language-server --check="$scripts" --checklevel=Information --logpath="$work/log" --metapath="$work/meta" \
    --check_format=json --check_out_path="$work/report.json" --quiet || true
(cd "$scripts" && grep -nE -- ' -- (.*: )?[a-z]+(-[a-z]+)+$' ./*.lua) |
    sed -E 's|^\./([^:]+:[0-9]+):.* |\1 |' | sort >"$work/expected"
jq -r 'to_entries[] | (.key | split("/") | last) as $file | .value[] | "\($file):\(.range.start.line + 1) \(.code)"' \
    "$work/report.json" | sort >"$work/marked"
if ! diff "$work/expected" "$work/marked"; then
    echo "The language server missed the lines with <, and marked those with >." >&2
    exit 1
fi
echo "The language server marked the $(wc -l <"$work/marked") deliberate slips, and nothing else."
