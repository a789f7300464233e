//! The visual editor behind `cargo gptags edit`: a server on loopback, and the page that it serves.
//!
//! The page shows the project and asks for edits; `gptags-project` plans and writes them. This is an inner crate. Its
//! API, and the requests between page and server, may change in any release.

mod basis;
mod details;
mod edit;
mod fixes;
mod game;
mod guard;
mod page;
mod preview;
mod rejection;
mod routes;
mod session;
mod snapshot;
mod steps;
mod text_editor;
mod trial;

use game::{Games, Note};
pub use game::{Happening, read_recording};
use gptags_project::{Error, Workspace, watch};
use guard::Guard;
use session::Session;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};

/// A running editor. Dropping it stops the server, after any edit that is being written.
pub struct Editor {
    address: SocketAddr,
    guard: Arc<Guard>,
    runtime: Runtime,
    session: Arc<Session>,
    note: Option<Note>,
    _watching: watch::Watching,
}

impl Editor {
    /// Serves a project on `127.0.0.1`. Port 0 takes any free one.
    pub fn start(workspace: Workspace, port: u16) -> Result<Self, Error> {
        let failed = |cause: io::Error| Error::io("start", "the editor", &cause);
        let session = Arc::new(Session::open(workspace, Games::new(guard::secret().map_err(failed)?))?);
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(failed)?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).map_err(|cause| {
            let mut error = Error::io("listen on", format_args!("port {port}"), &cause);
            error.help = "choose another with --port, or leave that out to take a free one".to_owned();
            error
        })?;
        let address = listener.local_addr().map_err(failed)?;
        let guard = Arc::new(Guard::new(address.port()).map_err(failed)?);
        let watching = watch::start(Arc::clone(&session)).map_err(failed)?;
        runtime.spawn(axum::serve(listener, routes::router(Arc::clone(&session), Arc::clone(&guard))).into_future());
        Ok(Self { address, guard, runtime, session, note: None, _watching: watching })
    }

    /// Lets the project's running games find it, by a note in the user's home folder.
    pub fn let_games_attach(&mut self) -> io::Result<()> {
        let root = self.session.state().workspace.root().to_owned();
        self.note = Some(Note::write(&root, self.address.port(), &self.guard.token, &self.session.games.proof)?);
        Ok(())
    }

    /// Adds a `.gplog` to the Game view. An error says why it is none.
    pub fn open_recording(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.session.games.open(name, bytes).map(drop)
    }

    /// The address of the page. Whoever has it can edit the project.
    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.address, self.guard.token)
    }

    /// An address that leads to [`url`](Self::url) once: the one to put on a browser's command line, which other users
    /// of the machine can read.
    pub fn launch_url(&self) -> String {
        format!("http://{}/{}", self.address, self.guard.ticket)
    }

    /// Serves until Ctrl+C is pressed.
    pub fn wait(self) -> Result<(), Error> {
        self.runtime.block_on(tokio::signal::ctrl_c()).map_err(|cause| Error::io("wait for", "Ctrl+C", &cause))
    }
}
