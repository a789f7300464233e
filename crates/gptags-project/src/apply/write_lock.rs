//! One writer at a time.
//!
//! The lock is the system's own, on the journal's file, so it ends with the process that holds it. The holder deletes the
//! file before it lets go, and whoever waited on that file then starts over.

use super::disk;
use super::journal::{FILE_NAME, Journal};
use crate::Error;
use gptags_format::diagnostic::Diagnostic;
use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::rc::{Rc, Weak};

thread_local! {
    /// The locks of this thread, which must not wait for itself.
    static HELD: RefCell<Vec<Weak<Journal>>> = const { RefCell::new(Vec::new()) };
}

/// The right to write a project's files, which one thread of one program has at a time.
///
/// Take it before reading the files that an edit is planned on, so that the plan allows for every earlier edit. A thread
/// that holds it may take it again, as [`Plan::apply`](crate::Plan::apply) does.
#[derive(Debug)]
#[must_use = "the lock ends when it is dropped"]
pub struct WriteLock {
    journal: Rc<Journal>,
    recovered: Vec<Diagnostic>,
}

impl WriteLock {
    /// Waits for any other writer, and deals with an edit that was interrupted.
    pub fn acquire(root: &Path) -> Result<Self, Error> {
        Self::acquire_or_say(root, || {})
    }

    /// As [`acquire`](Self::acquire), and calls `waiting` once if it has to wait.
    pub fn acquire_or_say(root: &Path, waiting: impl FnOnce()) -> Result<Self, Error> {
        let root = dunce::canonicalize(root).map_err(|cause| Error::io("open", root.display(), &cause))?;
        let held = HELD.with_borrow(|held| held.iter().filter_map(Weak::upgrade).find(|held| held.root() == root));
        if let Some(journal) = held {
            return Ok(Self { recovered: journal.recover()?, journal });
        }
        let path = root.join(FILE_NAME);
        let file = open_locked(&path, waiting).map_err(|cause| Error::io("write", path.display(), &cause))?;
        let journal = Rc::new(Journal::new(root, file));
        HELD.with_borrow_mut(|held| {
            held.retain(|other| other.strong_count() > 0);
            held.push(Rc::downgrade(&journal));
        });
        Ok(Self { recovered: journal.recover()?, journal })
    }

    /// For a program that only reads: waits for an edit that is under way, or deals with one that was interrupted, and
    /// returns what the user should hear of that. Otherwise it writes nothing.
    pub fn recover(root: &Path) -> Result<Vec<Diagnostic>, Error> {
        let Ok(journal) = root.join(FILE_NAME).metadata() else { return Ok(Vec::new()) };
        match Self::acquire(root) {
            // An empty journal has nothing to undo. It may be another user's, or on a disk without locks.
            Err(_) if journal.len() == 0 => Ok(Vec::new()),
            lock => Ok(lock?.recovered),
        }
    }

    /// What was done about an interrupted edit. Empty if there was none.
    pub fn recovered(&self) -> &[Diagnostic] {
        &self.recovered
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.journal
    }
}

fn open_locked(path: &Path, waiting: impl FnOnce()) -> io::Result<File> {
    if path.is_symlink() {
        return Err(io::Error::other("it is a link; delete it"));
    }
    let mut waiting = Some(waiting);
    loop {
        let file = disk::patiently(|| File::options().read(true).write(true).create(true).truncate(false).open(path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                waiting.take().into_iter().for_each(|waiting| waiting());
                file.lock()?;
            }
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
        let (locked, _) = disk::identify(&file)?;
        if File::open(path).and_then(|now| disk::identify(&now)).is_ok_and(|(now, _)| now == locked) {
            return Ok(file);
        }
    }
}
