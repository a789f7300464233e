//! A UDP socket on a bad network.

use crate::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

pub const TICK: Duration = Duration::from_millis(4);
const LOST: f32 = 0.2;
const DELAYED: f32 = 0.25;

pub struct Link {
    socket: UdpSocket,
    random: fastrand::Rng,
    /// Packets that later ones overtake.
    delayed: Vec<(Vec<u8>, SocketAddr)>,
}

impl Link {
    pub fn open(seed: u64) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, random: fastrand::Rng::with_seed(seed), delayed: Vec::new() })
    }

    pub fn port(&self) -> Result<u16> {
        Ok(self.socket.local_addr()?.port())
    }

    /// Sends, delays or loses a packet, and returns its size.
    pub fn send(&mut self, packet: &impl Serialize, to: SocketAddr) -> Result<usize> {
        let bytes = postcard::to_allocvec(packet)?;
        let size = bytes.len();
        match self.random.f32() {
            chance if chance < LOST => {}
            chance if chance < LOST + DELAYED => self.delayed.push((bytes, to)),
            _ => {
                self.socket.send_to(&bytes, to)?;
                if let Some((bytes, to)) = self.delayed.pop() {
                    self.socket.send_to(&bytes, to)?;
                }
            }
        }
        Ok(size)
    }

    /// The next packet that is waiting, if it can be read.
    pub fn receive<T: DeserializeOwned>(&self) -> Option<(T, SocketAddr)> {
        let mut buffer = [0; 1500];
        let (len, from) = self.socket.recv_from(&mut buffer).ok()?;
        Some((postcard::from_bytes(&buffer[..len]).ok()?, from))
    }
}
