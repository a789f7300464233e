//! A client keeps the states that the server may still use as a base, and shows the latest.

use crate::link::{Link, TICK};
use crate::protocol::{ToClient, ToServer};
use crate::{CREATURES, PLAYERS, Result, describe, load_mod};
use gptags::{TagCollection, tag};
use gptags_net::NetTable;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::{io, thread};

pub fn run(player: usize, port: u16) -> Result {
    if PLAYERS.get(player) == Some(&"Ada") {
        load_mod()?;
    }
    let server = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let mut link = Link::open(2 + player as u64)?;
    let input = thread::spawn(|| io::read_to_string(io::stdin()));
    let is_running = || !input.is_finished();

    let table = shake_hands(player, server, &mut link, is_running)?;
    // The client's buffs are its own prediction, which the server's states leave alone.
    let without_local = table.without([tag!("Effects.Buff")]);
    let mut shown = vec![TagCollection::new(); CREATURES];
    shown[player].add(tag!("Effects.Buff.Speed"));

    let mut states = BTreeMap::from([(0, vec![TagCollection::new(); CREATURES])]);
    let mut latest = 0;
    while is_running() {
        link.send(&ToServer::Holds { player, tick: latest }, server)?;
        thread::sleep(TICK);
        while let Some((packet, _)) = link.receive() {
            let ToClient::Update { base, tick, deltas } = packet else { continue };
            let Some(mut state) = states.get(&base).filter(|_| tick > latest).cloned() else { continue };
            for (creature, bytes) in deltas {
                table.apply(&bytes, state.get_mut(creature).ok_or("there is no such creature")?)?;
            }
            for (confirmed, shown) in state.iter().zip(&mut shown) {
                without_local.assign(confirmed, shown);
            }
            states.retain(|&held, _| held >= base);
            states.insert(tick, state);
            latest = tick;
        }
    }

    if !shown[player].contains(tag!("Effects.Buff.Speed")) {
        return Err("the local tag is gone".into());
    }
    println!("{}", describe(&shown.iter().map(|tags| without_local.visible(tags)).collect::<Vec<_>>()));
    Ok(())
}

fn shake_hands(player: usize, server: SocketAddr, link: &mut Link, is_running: impl Fn() -> bool) -> Result<NetTable> {
    let own = NetTable::new();
    let mut answer = Vec::new();
    while is_running() {
        link.send(&ToServer::Hello { player, greeting: own.greeting(), received: answer.len() }, server)?;
        thread::sleep(TICK);
        while let Some((packet, _)) = link.receive() {
            let ToClient::Answer { offset, total, bytes } = packet else { continue };
            if offset == answer.len() {
                answer.extend(bytes);
            }
            if answer.len() == total {
                return Ok(own.accept(&answer)?);
            }
        }
    }
    Err("the server did not answer".into())
}
