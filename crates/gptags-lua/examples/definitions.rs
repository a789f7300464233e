//! Prints the definitions for the Lua language server, with the tags of this build.

use std::io::Write;

fn main() -> std::io::Result<()> {
    std::io::stdout().write_all(gptags_lua::definitions().as_bytes())
}
