//! The server plays the game, and sends each client the delta from the last state that it is known to hold.

use crate::link::{Link, TICK};
use crate::protocol::{ToClient, ToServer};
use crate::{CREATURES, PLAYERS, Result, describe, load_mod};
use gptags::{Arithmetic, Tag, TagCollection, key, tag};
use gptags_net::NetTable;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const LAST_TICK: usize = 200;
const ANSWER_BYTES_PER_PACKET: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Client {
    /// Its address and its latest tick, once it has finished the handshake.
    holds: Option<(SocketAddr, usize)>,
    answer: Vec<u8>,
    packets: usize,
    packet_bytes: usize,
    delta_bytes: usize,
}

fn play(creatures: &mut [TagCollection], random: &mut fastrand::Rng) {
    let tags = &mut creatures[random.usize(..CREATURES)];
    match random.u8(..6) {
        0 => tags.apply(tag!("Effects.Debuff.Poison"), Arithmetic::Add, 1),
        1 => tags.remove(tag!("Effects.Debuff.Poison")),
        2 => tags.set_raw(tag!("Status.OnFire"), random.bool().into()),
        3 => tags.apply_with(Tag::from_name("Effects.Debuff.Frostbite"), Arithmetic::Add, 0.5),
        4 => tags.set(key!("Stat.Health"), random.u8(1..=100).into()),
        _ => tags.add(tag!("Quest.Started")),
    }
}

pub fn run() -> Result {
    load_mod()?;
    let table = NetTable::new();
    let for_owner = table.without([tag!("Quest")]);
    let for_others = for_owner.without([tag!("Stat")]);
    let table_for = |player: usize, creature: usize| if player == creature { &for_owner } else { &for_others };

    let mut link = Link::open(1)?;
    println!("{}", link.port()?);
    let mut random = fastrand::Rng::with_seed(7);
    let mut clients: [Client; PLAYERS.len()] = Default::default();
    // The state of each tick. A longer game would drop those before the oldest that a client holds.
    let mut states = vec![vec![TagCollection::new(); CREATURES]];

    let started = Instant::now();
    while clients.iter().any(|client| client.holds.is_none_or(|(_, tick)| tick < LAST_TICK)) {
        if started.elapsed() > PATIENCE {
            return Err("the clients did not catch up".into());
        }
        std::thread::sleep(TICK);
        while let Some((packet, from)) = link.receive() {
            handle(packet, from, &table, &mut clients, &mut link)?;
        }
        if states.len() <= LAST_TICK && clients.iter().all(|client| client.holds.is_some()) {
            let mut next = states[states.len() - 1].clone();
            play(&mut next, &mut random);
            states.push(next);
        }

        let tick = states.len() - 1;
        for (player, client) in clients.iter_mut().enumerate() {
            let Some((address, base)) = client.holds.filter(|&(_, base)| base < tick) else { continue };
            let delta = |creature| table_for(player, creature).encode(&states[base][creature], &states[tick][creature]);
            let deltas = (0..CREATURES).map(|creature| (creature, delta(creature)));
            let deltas: Vec<_> = deltas.filter(|(_, bytes)| !bytes.is_empty()).collect();
            client.delta_bytes += deltas.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
            client.packet_bytes += link.send(&ToClient::Update { base, tick, deltas }, address)?;
            client.packets += 1;
        }
    }

    for (player, Client { answer, packets, packet_bytes, delta_bytes, .. }) in clients.iter().enumerate() {
        println!(
            "{} bytes answered the greeting. {LAST_TICK} ticks took {packet_bytes} bytes in {packets} packets, of \
             which tags were {delta_bytes}.",
            answer.len()
        );
        let visible = |creature| table_for(player, creature).visible(&states[LAST_TICK][creature]);
        println!("{}", describe(&(0..CREATURES).map(visible).collect::<Vec<_>>()));
    }
    Ok(())
}

fn handle(packet: ToServer, from: SocketAddr, table: &NetTable, clients: &mut [Client], link: &mut Link) -> Result {
    let (ToServer::Hello { player, .. } | ToServer::Holds { player, .. }) = packet;
    let Some(client) = clients.get_mut(player) else { return Ok(()) };
    match packet {
        ToServer::Hello { greeting, received, .. } => {
            if client.answer.is_empty() {
                client.answer = table.answer(&greeting)?;
            }
            let bytes = client.answer.iter().copied().skip(received).take(ANSWER_BYTES_PER_PACKET).collect();
            link.send(&ToClient::Answer { offset: received, total: client.answer.len(), bytes }, from)?;
        }
        ToServer::Holds { tick, .. } => {
            // An older packet may arrive after a newer one.
            let latest = client.holds.map_or(tick, |(_, known)| known.max(tick));
            client.holds = Some((from, latest));
        }
    }
    Ok(())
}
