//! A server and two clients, as three processes that talk over loopback UDP and lose and reorder their packets.
//!
//! The server and the client Ada have a mod, and the client Bob does not. Each client owns one creature, whose stats
//! only it may see. Run it with `cargo run -p gptags-net --example udp`. It fails unless both clients end up with
//! exactly what the server meant them to see.

mod client;
mod link;
mod protocol;
mod server;

use gptags::{TagCollection, Vocabulary, registry, tag};
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each player owns the creature with the same index.
const PLAYERS: [&str; 2] = ["Ada", "Bob"];
const CREATURES: usize = 6;

const FROST_MOD: &str = r#"{
  "registered": true,
  "tags": ["Effects.Debuff.Frostbite"],
  "types": { "Effects.Debuff.Frostbite": "f32" }
}"#;

fn load_mod() -> Result {
    Ok(registry::set_source("frost mod", Vocabulary::from_gptags(FROST_MOD.as_bytes())?)?)
}

/// One line that comes out right only if the names, parents and types of the mod's tags are known.
fn describe(creatures: &[TagCollection]) -> String {
    let debuffs: usize = creatures.iter().map(|tags| tags.count_matching(tag!("Effects.Debuff"))).sum();
    format!("{debuffs} debuffs on {creatures:?}")
}

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run_all(),
        ["server"] => server::run(),
        ["client", player, port] => client::run(player.parse()?, port.parse()?),
        _ => Err("run this example without arguments".into()),
    }
}

fn start(arguments: &[&str]) -> io::Result<Child> {
    Command::new(std::env::current_exe()?).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}

fn run_all() -> Result {
    let mut server = start(&["server"])?;
    let mut from_server = BufReader::new(server.stdout.take().ok_or("the server has no output")?).lines();
    let mut next_line = || -> Result<String> { Ok(from_server.next().ok_or("the server stopped early")??) };
    let port = next_line()?;
    let clients = [start(&["client", "0", &port])?, start(&["client", "1", &port])?];

    for (name, client) in PLAYERS.into_iter().zip(clients) {
        let (traffic, expected) = (next_line()?, next_line()?);
        // This closes the client's input, which tells it to report and stop.
        let found = String::from_utf8(client.wait_with_output()?.stdout)?;
        if found.trim_end() != expected {
            return Err(format!("{name} should see {expected}, but sees {found}").into());
        }
        println!("{name} agrees with the server: {expected}\n  {traffic}");
    }
    if server.wait()?.success() { Ok(()) } else { Err("the server failed".into()) }
}
