//! The debugger's side of the editor: running games and recordings.

mod recording;
mod replay;
mod run;
mod view;

pub use recording::{Happening, read_recording};
pub(crate) use view::Question;

use crate::rejection::Rejection;
use gptags_debug::format::{Command, Frame, Record, Reply};
use gptags_project::Workspace;
use run::Run;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A server and its clients may run at once. Past so many runs, one that has ended is forgotten.
const MOST_RUNS: usize = 6;
/// A game that has not been heard for this long has ended, or stands at a breakpoint.
const SILENCE: Duration = Duration::from_secs(1);

/// The runs, oldest first, each with its id.
pub(crate) struct Games {
    pub proof: String,
    runs: Mutex<Vec<(String, Run)>>,
}

#[derive(Deserialize)]
pub(crate) struct Sender {
    run: String,
    program: String,
}

/// A run, a holder, and an action or the id of an effect to revoke.
#[derive(Deserialize)]
pub(crate) struct Act {
    run: String,
    holder: u32,
    action: Option<String>,
    revoke: Option<String>,
}

fn is_live(run: &Run) -> bool {
    run.heard_at.is_some_and(|heard| heard.elapsed() < SILENCE)
}

fn add(runs: &mut Vec<(String, Run)>, id: String, run: Run) {
    if let Some(ended) = runs.iter().position(|(_, run)| !is_live(run)).filter(|_| runs.len() >= MOST_RUNS) {
        runs.remove(ended);
    }
    runs.extend((runs.len() < MOST_RUNS).then_some((id, run)));
}

impl Games {
    pub fn new(proof: String) -> Self {
        Self { proof, runs: Mutex::default() }
    }

    fn runs(&self) -> MutexGuard<'_, Vec<(String, Run)>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a game's frames, and gives the bytes of the reply.
    pub fn hear(&self, Sender { run: id, program }: Sender, mut bytes: &[u8]) -> Vec<u8> {
        let (mut runs, mut reply) =
            (self.runs(), Reply { proof: self.proof.clone(), is_following: true, commands: Vec::new() });
        let frames = Vec::from_iter(std::iter::from_fn(|| Frame::take(&mut bytes).ok().flatten()));
        let is_start = frames.first().is_some_and(|frame| matches!(frame.records.first(), Some(Record::Tags(_))));
        if is_start && runs.iter().all(|(known, _)| *known != id) {
            let name = format!("{program} ({})", id.split('-').next().unwrap_or_default());
            add(&mut runs, id.clone(), Run::named(name));
        }
        match runs.iter_mut().find(|(known, _)| *known == id) {
            Some((_, run)) => {
                reply.is_following = frames.into_iter().all(|frame| run.add(frame).is_ok()) && bytes.is_empty();
                (run.heard_at, reply.commands) = (Some(Instant::now()), std::mem::take(&mut run.commands));
            }
            None => reply.is_following = false,
        }
        postcard::to_allocvec(&reply).unwrap_or_default()
    }

    /// Adds a recording, and gives its id. An error says why it is none.
    pub fn open(&self, name: &str, bytes: &[u8]) -> Result<String, String> {
        let (mut run, id) = (Run::named(name.to_owned()), format!("recording {name}"));
        run.warning = recording::frames(bytes, |frame| run.add(frame))?;
        let mut runs = self.runs();
        runs.retain(|(known, _)| *known != id);
        add(&mut runs, id.clone(), run);
        Ok(id)
    }

    /// Without a run that it knows, it shows the newest.
    pub fn view(&self, question: &Question, workspace: &Workspace) -> Result<Value, Rejection> {
        let runs = self.runs();
        let chosen = runs.iter().find(|(id, _)| Some(id) == question.run.as_ref()).or(runs.last());
        let state = |run: &Run| run.heard_at.map_or("recording", |_| if is_live(run) { "live" } else { "ended" });
        let view = chosen.map(|(_, run)| run.view(question, workspace)).transpose().map_err(Rejection::new)?;
        let all = Vec::from_iter(runs.iter().map(|(id, run)| (id, &run.name, state(run))));
        Ok(json!({ "runs": all, "run": chosen.map(|(id, _)| id), "view": view }))
    }

    pub fn act(&self, Act { run, holder, action, revoke }: Act) -> Result<(), Rejection> {
        let mut runs = self.runs();
        let run = runs.iter_mut().find(|(id, it)| *id == run && is_live(it)).map(|(_, run)| run);
        let run = run.ok_or_else(|| Rejection::new("that game is not running, so nothing was changed"))?;
        let revoke = revoke.and_then(|id| id.parse().ok()).map(Command::Revoke);
        run.commands.extend(action.map(Command::Run).or(revoke).map(|command| (holder, command)));
        Ok(())
    }
}

/// The file by which games find this editor, for as long as it runs.
pub(crate) struct Note(PathBuf, String);

impl Note {
    pub fn write(root: &Path, port: u16, token: &str, proof: &str) -> io::Result<Self> {
        let path = gptags_debug::note::path(root).ok_or_else(|| io::Error::other("there is no home folder"))?;
        let (folder, text) = (path.parent().unwrap_or(&path), format!("{port}\n{token}\n{proof}\n"));
        std::fs::create_dir_all(folder)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(&path)?;
        Ok(Self(path, text))
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        // A later editor of the project may have put its own there.
        if std::fs::read_to_string(&self.0).is_ok_and(|text| text == self.1) {
            _ = std::fs::remove_file(&self.0);
        }
    }
}
