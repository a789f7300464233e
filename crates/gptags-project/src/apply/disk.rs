//! The single operations on files that writing a plan needs, where systems differ.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Tells one file from another, whatever their names: the device, and the file's number on it.
pub(super) type FileId = (u64, u64);

/// An open file's id, and how many names it has.
#[cfg(unix)]
pub(super) fn identify(file: &File) -> io::Result<(FileId, u64)> {
    use std::os::unix::fs::MetadataExt;
    file.metadata().map(|file| ((file.dev(), file.ino()), file.nlink()))
}

/// An open file's id, and how many names it has.
#[cfg(windows)]
pub(super) fn identify(file: &File) -> io::Result<(FileId, u64)> {
    let file = winapi_util::file::information(file)?;
    Ok(((file.volume_serial_number(), file.file_index()), file.number_of_links()))
}

/// A file's id, if it has several names through hard links.
pub(super) fn shared_id(path: &Path) -> Option<FileId> {
    let (id, names) = identify(&File::open(path).ok()?).ok()?;
    (names > 1).then_some(id)
}

/// A file's contents, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Creates a file that is to take the place of `original`, with its permissions. Returns whether it has its owner too,
/// which only some users may give.
pub(super) fn create_like(path: &Path, bytes: &[u8], original: &Path) -> io::Result<bool> {
    let mut file = File::create_new(path)?;
    let mut has_owner = true;
    if let Ok(original) = original.metadata() {
        has_owner = give_owner(&file, &original).is_ok();
        file.set_permissions(original.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(has_owner)
}

#[cfg(unix)]
fn give_owner(file: &File, original: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let now = file.metadata()?;
    if (now.uid(), now.gid()) == (original.uid(), original.gid()) {
        return Ok(());
    }
    fchown(file, Some(original.uid()), Some(original.gid()))
}

/// On Windows a new file gets its access rights from its folder.
#[cfg(windows)]
fn give_owner(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

/// Gives a file that exists new contents, and waits until they are on the disk.
pub(super) fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = patiently(|| File::options().write(true).truncate(true).open(path))?;
    file.write_all(bytes)?;
    file.sync_data()
}

/// Tries for a second while another program has the file open, as a virus scanner or an indexer often has for a moment.
pub(super) fn patiently<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..20 {
        match attempt() {
            Err(cause) if is_open_elsewhere(&cause) => std::thread::sleep(Duration::from_millis(50)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Whether Windows refuses because another program has the file open: access denied, or a sharing violation.
pub(super) fn is_open_elsewhere(cause: &io::Error) -> bool {
    cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32))
}

/// Waits until files and folders are on the disk.
pub(super) fn sync(paths: &[PathBuf]) -> Result<(), (&Path, io::Error)> {
    in_parallel(paths, |path| {
        if path.is_dir() {
            // Windows and some file systems cannot do this for a folder.
            let _ = File::open(path).and_then(|folder| folder.sync_all());
            return Ok(());
        }
        let file = patiently(|| File::options().read(true).write(cfg!(windows)).open(path));
        file.and_then(|file| file.sync_data()).map_err(|cause| (path.as_path(), cause))
    })
}

/// For work that waits for the disk, which takes seconds if thousands of files wait one after the other.
pub(super) fn in_parallel<'a, T: Sync, E: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    const THREADS: usize = 32;
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(THREADS).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| share.iter().try_for_each(&work))).collect();
        let mut outcomes = threads.into_iter().map(|thread| thread.join());
        outcomes.try_for_each(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
