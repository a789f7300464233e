//! The game's own packets, in which the bytes of gptags-net travel.

use serde::{Deserialize, Serialize};

/// A client repeats its latest packet all the time, so the loss of one does no harm.
#[derive(Serialize, Deserialize)]
pub enum ToServer {
    /// Asks for the part of the server's answer that follows the bytes received so far.
    Hello { player: usize, greeting: Vec<u8>, received: usize },
    /// The latest tick whose state the client holds. The state of tick 0 is empty.
    Holds { player: usize, tick: usize },
}

#[derive(Serialize, Deserialize)]
pub enum ToClient {
    /// A part of the answer to the greeting, which may be larger than a packet.
    Answer { offset: usize, total: usize, bytes: Vec<u8> },
    /// For each creature that changed, the delta from the state of the tick `base` to that of `tick`.
    Update { base: usize, tick: usize, deltas: Vec<(usize, Vec<u8>)> },
}
