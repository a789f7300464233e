//! Writes several files as one step, which survives a kill or a power cut at any point.
//!
//! | Step | If the program dies after it, the next one |
//! |---|---|
//! | 1. The journal lists the files, with hashes of their old and new contents | finds nothing changed, and tidies up |
//! | 2. Each file's new and old contents go to hidden files beside it | does the same |
//! | 3. Each file is replaced | puts the old contents back |
//! | 4. The journal is marked as done | only tidies up |
//! | 5. The hidden files are deleted, and the journal is emptied | has nothing to do |
//!
//! Each step is on the disk before the next begins. An edit that fails is undone in the same way as one that was killed.

use super::{Target, disk, inside};
use crate::{Error, ErrorKind};
use gptags_build::find;
use gptags_format::diagnostic::{Diagnostic, Kind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::xxh3_64;

/// The journal's name, in the root.
pub(super) const FILE_NAME: &str = ".gptags-journal";

/// The journal's second line, once every file is replaced.
const DONE: &str = "done\n";

/// The journal's file, which is open and locked. It is empty between edits, and deleted with the lock.
#[derive(Debug)]
pub(super) struct Journal {
    root: PathBuf,
    file: File,
}

/// The journal's first line. Its paths start from the root, and have no links in them.
#[derive(Serialize, Deserialize)]
struct Record {
    /// Keeps this edit's hidden files apart from any other's.
    id: u32,
    /// The folders that are created, each after its parent.
    folders: Vec<String>,
    files: Vec<FileRecord>,
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    path: String,
    /// The hashes of its contents; `None` where there is no file.
    before: Option<u64>,
    after: Option<u64>,
}

/// A file that is changed, and the hidden files beside it.
struct Staged {
    path: PathBuf,
    /// The new contents.
    new: PathBuf,
    /// The old file under a second name, so that putting it back needs no room on the disk.
    old: PathBuf,
    /// In place of `old`, the old contents of a file that is overwritten to keep its owner or its hard links.
    copy: PathBuf,
}

fn hash(contents: &Option<Vec<u8>>) -> Option<u64> {
    contents.as_deref().map(xxh3_64)
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(self.root.join(FILE_NAME));
        }
    }
}

impl Journal {
    pub fn new(root: PathBuf, file: File) -> Self {
        Self { root, file }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Writes all files, or none.
    pub fn write(&self, targets: &[Target<'_>]) -> Result<(), Error> {
        let record = self.record(targets);
        let staged = Vec::from_iter(targets.iter().enumerate().map(|(at, it)| Staged::new(&it.path, record.id, at)));
        let Err(mut error) = self.write_recorded(&record, targets, &staged) else {
            // The edit has happened. If the journal stays, the next program tidies up.
            let _ = self.tidy_up(&staged);
            return Ok(());
        };
        let state = match self.undo(&record, &staged) {
            Ok(_) => "all files are as they were".to_owned(),
            Err(stuck) => format!("the next command will undo what was written, since this one {}", stuck.message),
        };
        error.help = if error.help.is_empty() { state } else { format!("{state}; {}", error.help) };
        Err(error)
    }

    fn record(&self, targets: &[Target<'_>]) -> Record {
        let folders = targets.iter().flat_map(|it| it.path.ancestors().skip(1).take_while(|folder| !folder.exists()));
        let files = targets.iter().map(|target| FileRecord {
            path: find::relative(&self.root, &target.path),
            before: hash(&target.change.before),
            after: hash(&target.change.after),
        });
        Record {
            id: std::process::id() ^ SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos(),
            folders: BTreeSet::from_iter(folders).into_iter().map(|it| find::relative(&self.root, it)).collect(),
            files: files.collect(),
        }
    }

    fn write_recorded(&self, record: &Record, targets: &[Target<'_>], staged: &[Staged]) -> Result<(), Error> {
        let not_synced = |(path, cause): (&Path, io::Error)| Error::io("write", path.display(), &cause);
        self.append(&(serde_json::json!(record).to_string() + "\n"))?;
        for folder in &record.folders {
            step()
                .and_then(|()| fs::create_dir(self.root.join(folder)))
                .map_err(|cause| Error::io("create", folder, &cause))?;
        }
        let mut written = Vec::new();
        for (target, file) in targets.iter().zip(staged) {
            file.stage(target, &mut written).map_err(|cause| Error::io("write", &target.change.path, &cause))?;
        }
        let created = record.folders.iter().map(|folder| self.root.join(folder));
        let inside_folders = staged.iter().map(|file| file.path.clone()).chain(created);
        let folders = inside_folders.filter_map(|path| path.parent().map(Path::to_owned)).chain([self.root.clone()]);
        let folders = Vec::from_iter(BTreeSet::from_iter(folders));
        written.extend_from_slice(&folders);
        disk::sync(&written).map_err(not_synced)?;
        for (target, file) in targets.iter().zip(staged) {
            step()
                .and_then(|()| file.replace(target))
                .map_err(|cause| not_replaced("replace", &target.change.path, &cause))?;
        }
        disk::sync(&folders).map_err(not_synced)?;
        self.append(DONE)
    }

    /// Undoes or finishes the edit that the journal holds, if any, and says so.
    pub fn recover(&self) -> Result<Vec<Diagnostic>, Error> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        let read = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
        read.map_err(|cause| Error::io("read", FILE_NAME, &cause))?;
        let text = String::from_utf8_lossy(&bytes);
        // Nothing is touched before the first line is whole.
        let Some((first, rest)) = text.split_once('\n') else { return self.tidy_up(&[]).map(|()| Vec::new()) };
        let damaged = || {
            let message = format!("an edit was interrupted, and its journal {FILE_NAME} is damaged");
            Error::new(ErrorKind::Broken, message, "look at what has changed in the project, then delete that file")
        };
        let record: Record = serde_json::from_str(first).map_err(|_| damaged())?;
        // The edit may have failed on a name that the system refuses. Nothing has that name, so nothing is touched there.
        let located = |path: &str| match inside(&self.root, path) {
            Err(error) if error.kind == ErrorKind::Io && !path.contains("..") && Path::new(path).is_relative() => {
                Some(self.root.join(path)).filter(|path| path.symlink_metadata().is_err()).ok_or_else(damaged)
            }
            found => found.map_err(|_| damaged()),
        };
        record.folders.iter().try_for_each(|folder| located(folder).map(drop))?;
        let mut staged = Vec::new();
        for (index, file) in record.files.iter().enumerate() {
            staged.push(Staged::new(&located(&file.path)?, record.id, index));
        }
        let files = if staged.len() == 1 { record.files[0].path.clone() } else { format!("{} files", staged.len()) };
        let said = |outcome: &str| {
            Diagnostic::warning(Kind::SideEffect, format!("an edit of {files} was interrupted, and is now {outcome}"))
        };
        if rest == DONE {
            self.tidy_up(&staged)?;
            return Ok(vec![said("finished")]);
        }
        let left = self.undo(&record, &staged)?;
        Ok([said("undone").help("make it again")].into_iter().chain(left).collect())
    }

    /// Puts the old contents back. Returns a warning for each file that someone else has changed meanwhile.
    fn undo(&self, record: &Record, staged: &[Staged]) -> Result<Vec<Diagnostic>, Error> {
        let mut left = Vec::new();
        for (recorded, file) in record.files.iter().zip(staged).rev() {
            let path = &recorded.path;
            if !step().and_then(|()| file.put_back(recorded)).map_err(|cause| not_replaced("restore", path, &cause))? {
                let message = format!("{path} has been changed since that edit, so it is left as it is");
                // A file that is overwritten in place may hold anything after a power cut.
                let help = match fs::rename(&file.copy, file.copy.with_extension("before")) {
                    Ok(()) => format!("what it held is in {}", file.copy.with_extension("before").display()),
                    Err(_) => "run `cargo gptags check`".to_owned(),
                };
                left.push(Diagnostic::warning(Kind::SideEffect, message).help(help));
            }
        }
        let folders = BTreeSet::from_iter(staged.iter().filter_map(|file| file.path.parent()).filter(|it| it.is_dir()));
        let _ = disk::sync(&Vec::from_iter(folders.into_iter().map(Path::to_owned)));
        delete_hidden_files(staged);
        for folder in record.folders.iter().rev() {
            let _ = fs::remove_dir(self.root.join(folder));
        }
        self.tidy_up(&[]).map(|()| left)
    }

    fn tidy_up(&self, staged: &[Staged]) -> Result<(), Error> {
        delete_hidden_files(staged);
        self.file.set_len(0).map_err(|cause| Error::io("write", FILE_NAME, &cause))
    }

    fn append(&self, line: &str) -> Result<(), Error> {
        let mut file = &self.file;
        let written = step().and_then(|()| file.seek(SeekFrom::End(0))).and_then(|_| file.write_all(line.as_bytes()));
        written.and_then(|()| file.sync_data()).map_err(|cause| Error::io("write", FILE_NAME, &cause))
    }
}

fn not_replaced(verb: &str, path: &str, cause: &io::Error) -> Error {
    let help = if disk::is_open_elsewhere(cause) { "close the program that has it open" } else { "" };
    Error { help: help.to_owned(), ..Error::io(verb, path, cause) }
}

impl Staged {
    fn new(path: &Path, id: u32, index: usize) -> Self {
        let beside = |kind: &str| path.with_file_name(format!(".gptags-{id:08x}-{index}.{kind}"));
        Self { path: path.to_owned(), new: beside("new"), old: beside("old"), copy: beside("copy") }
    }

    /// Makes the hidden files, and adds those that have contents of their own to `written`.
    fn stage(&self, target: &Target<'_>, written: &mut Vec<PathBuf>) -> io::Result<()> {
        let mut create = |path: &PathBuf, bytes| {
            step()?;
            written.push(path.clone());
            disk::create_like(path, bytes, &target.model)
        };
        let keeps_owner = target.change.after.as_deref().map_or(Ok(true), |after| create(&self.new, after))?;
        let Some(before) = target.change.before.as_deref() else { return Ok(()) };
        if target.is_shared || !keeps_owner {
            return create(&self.copy, before).map(drop);
        }
        if cfg!(windows) {
            // A hard link could not be deleted again while another program has the file open.
            return create(&self.old, before).map(drop);
        }
        step()?;
        // Not every file system has hard links.
        fs::hard_link(&self.path, &self.old).or_else(|_| create(&self.old, before).map(drop))
    }

    fn replace(&self, target: &Target<'_>) -> io::Result<()> {
        match &target.change.after {
            Some(after) if self.copy.exists() => disk::overwrite(&self.path, after),
            Some(_) => disk::patiently(|| fs::rename(&self.new, &self.path)),
            None => disk::patiently(|| fs::remove_file(&self.path)),
        }
    }

    /// Returns false, and changes nothing, if the file holds something that this edit did not write.
    fn put_back(&self, recorded: &FileRecord) -> io::Result<bool> {
        // A file that could not be created may have a name that cannot even be looked up.
        if recorded.before.is_none() && self.path.symlink_metadata().is_err() {
            return Ok(true);
        }
        let now = disk::read(&self.path)?;
        if hash(&now) == recorded.before {
            return Ok(true);
        }
        let is_written = hash(&now) == recorded.after;
        if recorded.before.is_none() {
            return if is_written { disk::patiently(|| fs::remove_file(&self.path)).map(|()| true) } else { Ok(false) };
        }
        let copy = disk::read(&self.copy)?;
        if let Some((now, old)) = now.as_ref().zip(copy.as_ref()).filter(|_| hash(&copy) == recorded.before) {
            // Overwriting it, with the new contents or again with the old, may have stopped half way.
            let is_cut_short = old.starts_with(now) || disk::read(&self.new)?.is_some_and(|new| new.starts_with(now));
            return if is_cut_short { disk::overwrite(&self.path, old).map(|()| true) } else { Ok(false) };
        }
        if !is_written || hash(&disk::read(&self.old)?) != recorded.before {
            return Ok(false);
        }
        disk::patiently(|| fs::rename(&self.old, &self.path))?;
        // With its old time, a build that has seen the new contents would not see this change.
        let _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(true)
    }
}

fn delete_hidden_files(staged: &[Staged]) {
    let Ok(()) = disk::in_parallel(staged, |file| {
        let _ = step();
        for path in [&file.new, &file.old, &file.copy] {
            let _ = disk::patiently(|| fs::remove_file(path));
        }
        Ok::<(), Infallible>(())
    });
}

/// Comes before each change to the disk. In a debug build, a test can stop the program at one of them, to kill it or to
/// race it: with `GPTAGS_PAUSE_AT_STEP=N` it prints a line there, and waits for one on standard input. With
/// `GPTAGS_FAIL_AT_STEP=N,M` those steps fail.
fn step() -> io::Result<()> {
    #[cfg(debug_assertions)]
    {
        use std::sync::atomic::{AtomicUsize, Ordering};
        static STEPS: AtomicUsize = AtomicUsize::new(0);
        let step = STEPS.fetch_add(1, Ordering::Relaxed);
        if std::env::var("GPTAGS_PAUSE_AT_STEP").is_ok_and(|wanted| wanted.parse() == Ok(step)) {
            let _ = writeln!(io::stdout(), "paused");
            let _ = io::stdin().read_line(&mut String::new());
        }
        if std::env::var("GPTAGS_FAIL_AT_STEP").is_ok_and(|wanted| wanted.split(',').any(|it| it.parse() == Ok(step))) {
            return Err(io::Error::other("this step is made to fail"));
        }
    }
    Ok(())
}
