//! Tells the workspace which files change on disk.

use crate::session::Session;
use gptags_project::Workspace;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

/// A save or a checkout is many events. They are passed on when they pause for this long.
const QUIET: Duration = Duration::from_millis(150);
/// Events that never pause are passed on this long after the first.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// How often the files are read while the system refuses to watch them.
const POLL: Duration = Duration::from_secs(2);

/// Linux needs a watch for each folder, so there only the project's own get one, and `target` none. Other systems watch
/// a whole tree at once.
const EACH_FOLDER: bool = cfg!(target_os = "linux");

#[derive(PartialEq)]
enum Signal {
    /// These files have new contents.
    Written(BTreeSet<PathBuf>),
    /// A file or a folder may have come or gone.
    Refresh,
    Stop,
}

/// The watching ends when this is dropped.
pub(crate) struct Watching(Sender<Signal>);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

pub(crate) fn start(session: Arc<Session>) -> io::Result<Watching> {
    let (sender, signals) = mpsc::channel();
    let watching = Watching(sender.clone());
    thread::Builder::new().name("watcher".to_owned()).spawn(move || follow(&session, &sender, &signals))?;
    Ok(watching)
}

fn follow(session: &Session, sender: &Sender<Signal>, signals: &Receiver<Signal>) {
    loop {
        // Watching starts before reading, so that no change is missed. A new watcher follows folders that were replaced.
        let watched = folders(&session.state().workspace);
        let watcher = watch(&watched, sender.clone());
        let mut outcome = session.refresh();
        if outcome.is_ok() && folders(&session.state().workspace) != watched {
            let _ = sender.send(Signal::Refresh);
        }
        loop {
            let timeout = if watcher.is_ok() && outcome.is_ok() { Duration::MAX } else { POLL };
            match next_burst(signals, timeout) {
                Signal::Written(paths) => outcome = session.files_changed(&Vec::from_iter(paths)),
                Signal::Refresh => break,
                Signal::Stop => return,
            }
        }
    }
}

/// Waits for a signal and then for the signals to pause, and joins them into one.
fn next_burst(signals: &Receiver<Signal>, timeout: Duration) -> Signal {
    let mut burst = signals.recv_timeout(timeout).unwrap_or(Signal::Refresh);
    let first = Instant::now();
    while burst != Signal::Stop && first.elapsed() < LONGEST_DELAY {
        match (&mut burst, signals.recv_timeout(QUIET)) {
            (_, Err(_)) => break,
            (Signal::Written(paths), Ok(Signal::Written(more))) => paths.extend(more),
            (_, Ok(Signal::Written(_))) => {}
            (_, Ok(next)) => burst = next,
        }
    }
    burst
}

/// The real paths of the project's folders, and of those that hold a linked file or a marker.
fn folders(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let found = workspace.found();
    let real = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
    let holders = found.files.iter().chain(&found.markers).filter_map(|file| Some(real(file).parent()?.to_owned()));
    found.folders.iter().map(real).chain(holders).collect()
}

fn watch(folders: &BTreeSet<PathBuf>, sender: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let own = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_own = |path: &PathBuf| path.ancestors().take(2).any(|folder| own.contains(folder));
        let signal = match event {
            Ok(event) if event.need_rescan() => Signal::Refresh,
            Ok(event) if event.kind.is_access() || !event.paths.iter().any(is_own) => return,
            Ok(Event { kind: EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any), paths, .. }) => {
                Signal::Written(paths.into_iter().collect())
            }
            _ => Signal::Refresh,
        };
        let _ = sender.send(signal);
    })?;
    for folder in folders {
        if EACH_FOLDER {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        } else if !folder.parent().is_some_and(|parent| folders.contains(parent)) {
            watcher.watch(folder, RecursiveMode::Recursive)?;
        }
    }
    Ok(watcher)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_changes_is_one_reload_and_does_not_swallow_the_stop() {
        let (sender, signals) = mpsc::channel();
        let written = |names: &[&str]| Signal::Written(names.iter().map(PathBuf::from).collect());
        let burst = || (0..50).for_each(|nth| sender.send(written(&[["a", "b"][nth % 2]])).unwrap());
        burst();
        assert!(next_burst(&signals, Duration::MAX) == written(&["a", "b"]));
        sender.send(Signal::Refresh).unwrap();
        burst();
        assert!(next_burst(&signals, Duration::MAX) == Signal::Refresh);
        assert!(signals.try_recv().is_err());
        burst();
        drop(Watching(sender.clone()));
        assert!(next_burst(&signals, Duration::MAX) == Signal::Stop);
    }
}
