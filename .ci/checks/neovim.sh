#!/usr/bin/env bash
# Headless Neovim, set up by the manual's own lines, completes a tag and renames it. The game must then build and run.
set -euo pipefail
source .ci/install.sh
source .ci/programs.sh

checkout=$PWD
nvim=$target/neovim/bin/nvim
[[ -x $nvim ]] ||
    one_at_a_time micromamba create --yes --quiet --prefix "$target/neovim" --override-channels --channel conda-forge nvim
PATH=$programs:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset GPTAGS_ROOT

# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```lua$/,/^```$/{/^```/!p}' docs/ide.md >"$work/init.lua"
mkdir -p "$work/game/src"
cd "$work/game"
cp "$checkout/Cargo.lock" .
cat >Cargo.toml <<END
[package]
name = "game"
edition = "2024"

[dependencies]
gptags = { path = "$checkout/crates/gptags" }

[profile.dev]
debug = false
END
cat >src/main.rs <<'END'
#![deny(warnings)]
fn main() {
    let tag = gptags::tag!("fir");
    assert_eq!(tag, gptags::tags::status::ON_FIRE);
    let saved: gptags::Tag = concat!("Status.", "OnFire").parse().unwrap();
    println!("{tag} {saved} {}", include_str!("../torch.json").trim());
}
END
echo '["not Status.OnFire"]' >torch.json
cargo gptags init
cargo gptags add Status.OnFire Status.Wet

XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work XDG_STATE_HOME=$work \
    timeout 3m "$nvim" --headless -n -u "$work/init.lua" -S "$checkout/crates/gptags-lsp/neovim.lua"

cargo gptags check --deny-warnings
printed=$(cargo run --quiet --target-dir "$target")
[[ $printed == 'Status.Burning Status.Burning ["not Status.Burning"]' ]] || { echo "The game printed: $printed" >&2; exit 1; }
