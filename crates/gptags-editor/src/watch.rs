//! Reads the project again when its files change on disk.

use crate::session::Session;
use gptags_build::find;
use gptags_format::lock;
use gptags_project::Project;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

/// A save or a checkout is many events. The reload comes when they pause for this long,
const QUIET: Duration = Duration::from_millis(150);
/// or this long after the first.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// How often the files are read while the system refuses to watch them.
const POLL: Duration = Duration::from_secs(2);

/// Linux needs a watch for each folder, so there only the project's own get one, and `target` none. Other systems watch
/// a whole tree at once.
const EACH_FOLDER: bool = cfg!(target_os = "linux");

#[derive(PartialEq)]
enum Signal {
    Changed,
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
    thread::Builder::new().name("watcher".to_owned()).spawn(move || {
        loop {
            // Watch, then read: nothing falls between the two. A fresh watcher follows folders that were replaced.
            let watched = folders(&session.reading().project);
            let watcher = watch(&watched, sender.clone());
            let outcome = session.reload();
            if outcome.as_ref().is_ok_and(|project| folders(project) != watched) {
                let _ = sender.send(Signal::Changed);
            }
            let patience = if watcher.is_ok() && outcome.is_ok() { Duration::MAX } else { POLL };
            if settle(&signals, patience) == Signal::Stop {
                break;
            }
        }
    })?;
    Ok(watching)
}

/// Waits for a change, then for the changes to pause.
fn settle(signals: &Receiver<Signal>, patience: Duration) -> Signal {
    let mut next = signals.recv_timeout(patience);
    let first = Instant::now();
    while next == Ok(Signal::Changed) && first.elapsed() < LONGEST_DELAY {
        next = signals.recv_timeout(QUIET);
    }
    next.unwrap_or(Signal::Changed)
}

/// The real paths of the project's folders, and of those that hold a linked file or a marker.
fn folders(project: &Project) -> BTreeSet<PathBuf> {
    let found = project.found();
    let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let holders = found.files.iter().chain(&found.markers).filter_map(|file| Some(real(file).parent()?.to_owned()));
    found.folders.iter().map(real).chain(holders).collect()
}

fn watch(folders: &BTreeSet<PathBuf>, sender: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let own = folders.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_own = |path: &PathBuf| path.ancestors().take(2).any(|folder| own.contains(folder));
        if event.map_or(true, |event| event.need_rescan() || (matters(&event) && event.paths.iter().any(is_own))) {
            let _ = sender.send(Signal::Changed);
        }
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

/// Any file that comes or goes matters, since it may be a folder or a source file. Of contents, only the tags' do.
fn matters(event: &Event) -> bool {
    let holds_tags = |path: &PathBuf| find::is_tag_file(path) || path.ends_with(lock::FILE_NAME);
    match event.kind {
        EventKind::Access(_) => false,
        EventKind::Modify(ModifyKind::Name(_)) => true,
        EventKind::Modify(_) => event.paths.iter().any(holds_tags),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_changes_is_one_reload_and_does_not_swallow_the_stop() {
        let (sender, signals) = mpsc::channel();
        let burst = || (0..50).for_each(|_| sender.send(Signal::Changed).unwrap());
        burst();
        assert!(settle(&signals, Duration::MAX) == Signal::Changed);
        assert!(signals.try_recv().is_err());
        burst();
        drop(Watching(sender.clone()));
        assert!(settle(&signals, Duration::MAX) == Signal::Stop);
    }
}
