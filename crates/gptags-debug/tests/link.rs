//! The game's side of the link, against a stand-in for the editor that each test starts.

use gptags::{TagCollection, tag};
use gptags_debug::Debugger;
use gptags_debug::format::{Fact, Frame, Record, Reply};
use gptags_effects::{Effect, EffectSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A debugger, and each request that it makes, with its body.
fn start() -> (Debugger, Receiver<(TcpStream, Vec<u8>)>, tempfile::NamedTempFile) {
    let (listener, mut note) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::NamedTempFile::new().unwrap());
    writeln!(note, "{}\ntoken\nproof", listener.local_addr().unwrap().port()).unwrap();
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut reader = BufReader::new(stream.unwrap());
            let head = Vec::from_iter(reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
            assert!(head[0].starts_with("POST /token/api/game/frames?"), "{head:?}");
            let length =
                head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap()];
            reader.read_exact(&mut body).unwrap();
            _ = sender.send((reader.into_inner(), body));
        }
    });
    (Debugger::with_notes(vec![note.path().to_owned()]), requests, note)
}

fn answer(mut stream: TcpStream, proof: &str) {
    let reply =
        postcard::to_allocvec(&Reply { proof: proof.to_owned(), is_following: true, commands: Vec::new() }).unwrap();
    _ = write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", reply.len())
        .and_then(|()| stream.write_all(&reply));
}

#[test]
fn a_program_that_has_taken_the_editors_port_is_told_nothing() {
    let (mut debugger, requests, _note) = start();
    for (stream, body) in requests.iter().take(3) {
        answer(stream, "a guess");
        std::thread::sleep(Duration::from_millis(50));
        debugger.end_frame();
        assert!(body.is_empty() && !debugger.is_active());
    }
}

#[test]
fn frames_go_on_while_the_editor_stands_still_and_it_hears_what_was_dropped() {
    let (mut debugger, requests, _note) = start();
    answer(requests.recv().unwrap().0, "proof");
    let (stalled, _) = requests.recv().unwrap();
    let (name, mut world) = ("x".repeat(1 << 20), TagCollection::from([tag!("Quest.Done")]));
    // A new holder with a name of a megabyte in each frame.
    let mut play = |id: u64| {
        debugger.watch_by_id(id, || name.clone(), &mut world);
        debugger.end_frame();
    };
    (0..30).for_each(&mut play);
    answer(stalled, "proof");
    let (stream, waiting) = requests.recv().unwrap();
    assert!((15 << 20..18 << 20).contains(&waiting.len()), "{}", waiting.len());

    (30..32).for_each(&mut play);
    answer(stream, "proof");
    let frame = Frame::take(&mut &requests.recv().unwrap().1[..]).unwrap().unwrap();
    assert!(matches!(frame.records[..2], [Record::Tags(_), Record::DroppedFrames(10..)]));
}

/// What a recording tells of some frames, each of which `play` is given the number of.
fn record(frames: u32, mut play: impl FnMut(u32, &mut Debugger)) -> Vec<Record> {
    let (mut debugger, file) = (Debugger::with_notes(Vec::new()), tempfile::NamedTempFile::new().unwrap());
    debugger.record_to(file.path()).unwrap();
    for frame in 0..frames {
        play(frame, &mut debugger);
        debugger.end_frame();
    }
    let bytes = std::fs::read(file.path()).unwrap();
    let mut rest = bytes.strip_prefix(gptags_debug::format::HEADER).unwrap();
    std::iter::from_fn(|| Frame::take(&mut rest).unwrap()).flat_map(|frame| frame.records).collect()
}

#[test]
fn a_set_that_stands_still_costs_nothing_and_one_that_is_shown_twice_is_one() {
    let [mut world, mut rat] = [EffectSet::default(), EffectSet::default()];
    rat.set_id(7);
    rat.apply(&Effect::builder(tag!("Spell.Ward")).seconds(9.0).build().unwrap(), 0, &TagCollection::new()).unwrap();
    let records = record(10, |frame, debugger| {
        rat.advance(Duration::from_millis(10)).unwrap();
        debugger.watch("world", &mut world);
        debugger.watch("rat", &mut rat);
        if frame == 9 {
            rat.add(tag!("Status.OnFire"));
            debugger.watch("rat", &mut rat);
        }
    });
    let kinds = records.iter().filter_map(|record| match record {
        Record::Of(_, Fact::Is { .. }) => Some("is"),
        Record::Of(_, Fact::Effects { .. }) => Some("effects"),
        Record::Of(_, Fact::Change { .. }) => Some("change"),
        _ => None,
    });
    assert_eq!(Vec::from_iter(kinds), ["is", "is", "effects", "change"]);
}
