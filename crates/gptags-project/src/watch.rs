//! Tells the owner of a [`Workspace`](crate::Workspace) which files change on disk.

use gptags_build::find::Found;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

/// A save or a checkout is many events. They are passed on when they pause for this long.
const QUIET: Duration = Duration::from_millis(150);
/// Events that never pause are passed on this long after the first.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// Events can be lost without a word: Windows drops them when its buffer overflows, and network drives send none. So after
/// each pause the watcher is made anew and all files are looked at. A pause is this many times as long as that work.
const PAUSE_FACTOR: u32 = 100;
const SHORTEST_PAUSE: Duration = Duration::from_secs(3);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Linux needs a watch for each folder. Other systems can watch a whole tree at once.
const EACH_FOLDER: bool = cfg!(target_os = "linux");

#[derive(PartialEq)]
enum Signal {
    /// These files have new contents.
    Written(BTreeSet<PathBuf>),
    /// A file or a folder may have come or gone.
    Refresh,
    Stop,
}

/// The owner of a workspace. It is called on the watcher's thread, and reports its own failures.
pub trait Follower: Send + Sync + 'static {
    /// The project's folders, as the workspace last found them.
    fn folders(&self) -> Folders;
    /// Anything may have changed. This is also called every few seconds, in case an event was lost.
    fn refresh(&self);
    /// These files have new contents.
    fn files_changed(&self, paths: &[PathBuf]);
}

/// The watching ends when this is dropped.
#[derive(Debug)]
pub struct Watching(Sender<Signal>);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

/// Starts a thread that watches.
pub fn start(follower: Arc<impl Follower>) -> io::Result<Watching> {
    let (sender, signals) = mpsc::channel();
    let watching = Watching(sender.clone());
    thread::Builder::new().name("watcher".to_owned()).spawn(move || follow(&*follower, &sender, &signals))?;
    Ok(watching)
}

fn follow(follower: &impl Follower, sender: &Sender<Signal>, signals: &Receiver<Signal>) {
    loop {
        // Watching starts before reading, so that no change is missed. A new watcher follows folders that were replaced.
        let watched = follower.folders();
        let start = Instant::now();
        // Where the system refuses to watch, the look after each pause is all there is.
        let _watcher = watch(&watched, sender.clone());
        follower.refresh();
        let next_look = Instant::now() + (start.elapsed() * PAUSE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        if follower.folders() != watched {
            let _ = sender.send(Signal::Refresh);
        }
        while let Some(pause) = next_look.checked_duration_since(Instant::now()) {
            match next_burst(signals, pause) {
                Signal::Written(paths) => follower.files_changed(&Vec::from_iter(paths)),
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

/// The folders of a project, by their real paths.
#[derive(Debug, PartialEq)]
pub struct Folders {
    root: PathBuf,
    /// Its own, and those that hold a linked file or a marker.
    own: BTreeSet<PathBuf>,
    /// Those in it that are not the game's, such as `target`.
    skipped: Vec<PathBuf>,
}

impl Folders {
    /// Those that [`Workspace::found`](crate::Workspace::found) gives.
    pub fn of(found: &Found) -> Self {
        let real = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
        let holders = found.files.iter().chain(&found.markers).filter_map(|file| Some(real(file).parent()?.to_owned()));
        Self {
            root: found.folders.first().map(real).unwrap_or_default(),
            own: found.folders.iter().map(real).chain(holders).collect(),
            skipped: found.skipped.iter().map(real).collect(),
        }
    }

    /// The watches that cover the project's own folders and no skipped one: a build's events would crowd out the others.
    fn watches(&self, each_folder: bool) -> Vec<(&Path, RecursiveMode)> {
        // The root holds `.git`, and is where `target` will appear.
        let is_mixed =
            |folder: &Path| folder == self.root || self.skipped.iter().any(|skipped| skipped.starts_with(folder));
        let is_tree = |folder: &Path| !each_folder && self.own.contains(folder) && !is_mixed(folder);
        let mode = |folder| if is_tree(folder) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let uncovered = self.own.iter().filter(|folder| !folder.parent().is_some_and(is_tree));
        uncovered.map(|folder| (folder.as_path(), mode(folder))).collect()
    }
}

fn watch(folders: &Folders, sender: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let own = folders.own.clone();
    let skipped = folders.skipped.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // An edit's journal and temporary files come and go at once.
        let is_temporary =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".gptags-"));
        let is_own =
            |path: &PathBuf| !is_temporary(path) && path.ancestors().take(2).any(|folder| own.contains(folder));
        // Windows tells of each write inside a folder as a change to that folder.
        let is_build = |event: &Event| {
            event.kind == EventKind::Modify(ModifyKind::Any) && event.paths.iter().all(|path| skipped.contains(path))
        };
        let signal = match event {
            Ok(event) if event.need_rescan() => Signal::Refresh,
            Ok(event) if event.kind.is_access() || is_build(&event) || !event.paths.iter().any(is_own) => return,
            Ok(Event { kind: EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any), paths, .. }) => {
                Signal::Written(paths.into_iter().collect())
            }
            _ => Signal::Refresh,
        };
        let _ = sender.send(signal);
    })?;
    for (folder, mode) in folders.watches(EACH_FOLDER) {
        watcher.watch(folder, mode)?;
    }
    Ok(watcher)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn game_with_build_output() -> (tempfile::TempDir, Folders) {
        let folder = tempfile::tempdir().unwrap();
        for file in ["assets/maps/a.json", "target/CACHEDIR.TAG", "tools/src/a.rs", "tools/target/CACHEDIR.TAG"] {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), "").unwrap();
        }
        let folders = Folders::of(&gptags_build::find::find(folder.path()));
        (folder, folders)
    }

    #[test]
    fn where_whole_trees_are_watched_none_of_them_holds_build_output() {
        let (_folder, folders) = game_with_build_output();
        let watches = folders.watches(false).into_iter();
        let watches =
            watches.map(|(path, mode)| (path.strip_prefix(&folders.root).unwrap(), mode == RecursiveMode::Recursive));
        let expected = [("", false), ("assets", true), ("tools", false), ("tools/src", true)];
        assert_eq!(Vec::from_iter(watches), expected.map(|(path, is_tree)| (Path::new(path), is_tree)));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_build_gives_no_signal_and_a_save_after_it_does() {
        let (_folder, folders) = game_with_build_output();
        let (sender, signals) = mpsc::channel();
        let _watcher = watch(&folders, sender).unwrap();
        (0..100).for_each(|nth| fs::write(folders.root.join(format!("target/{nth}.o")), "code").unwrap());
        let saved = folders.root.join("assets/maps/a.json");
        fs::write(&saved, "[]").unwrap();
        assert!(signals.recv_timeout(Duration::from_secs(60)).unwrap() == Signal::Written([saved].into()));
    }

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
