//! Runs the registry's own code for its two sides under loom, which tries each order in which the threads can run and
//! each stale value that the memory model allows a load to see.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

#[path = "../src/registry/sides.rs"]
mod sides;

use loom::sync::{Arc, atomic};
use sides::{State, StateWord, TwoSided};

/// A writer makes `changes` changes, each of which sets two values and the flags to its generation. A reader beside it
/// must find all four equal.
fn model(changes: u8) {
    let mut checker = loom::model::Builder::new();
    // Without a bound the run takes half a minute. `LOOM_MAX_PREEMPTIONS` overrides it.
    checker.preemption_bound.get_or_insert(3);
    checker.check(move || {
        let word = StateWord(atomic::AtomicU64::new(State::new(0, 0).0));
        let shared = Arc::new((word, TwoSided::new(0), TwoSided::new(0)));
        let for_reader = shared.clone();
        let reader = loom::thread::spawn(move || {
            let (word, first, second) = &*for_reader;
            let answer = |state: State| [state.generation(), state.flags().into(), first.get(state), second.get(state)];
            let seen = word.read(answer, || unreachable!("there are too few changes to need the lock"));
            assert_eq!(seen, [seen[0]; 4], "a torn read");
        });
        let (word, first, second) = &*shared;
        for nth in 1..=changes {
            word.publish(&[(first, nth.into()), (second, nth.into())], nth);
        }
        reader.join().unwrap();
        assert_eq!(word.flags(), changes);
    });
}

#[test]
fn a_reader_sees_a_change_whole_or_not_at_all() {
    model(1);
}

/// The second change makes current again the side on which a slow reader began.
#[test]
fn a_reader_is_not_fooled_when_its_side_comes_back() {
    model(2);
}
