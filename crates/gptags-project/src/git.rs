//! All that the tools ask of git.

use crate::edit::open_file::newline;
use crate::workspace::is_skipped;
use crate::{Change, Error, ErrorKind, apply};
use gptags_build::find::is_tag_file;
use gptags_format::lock::FILE_NAME as LOCK;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};

const ATTRIBUTES: &str = ".gitattributes";
const LINK_MODE: &str = "120000";
const DRIVER_KEY: &str = "merge.gptags.driver";
/// Git runs it in a shell. Many programs that start git have no `cargo-gptags` on their `PATH`, and a driver that fails
/// would leave our side alone in the file, without markers.
const DRIVER: &str = "if command -v cargo-gptags >/dev/null 2>&1; then cargo-gptags merge-driver -- %O %A %B %P; \
                      else git merge-file -L ours -L base -L theirs --marker-size=%L -- %A %O %B; fi";

fn output(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(|cause| Error::io("run", "git", &cause))
}

/// Runs git in a folder, and returns what it prints.
fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Error> {
    let output = output(Command::new("git").args(arguments).current_dir(folder))?;
    if output.status.success() { Ok(output.stdout) } else { Err(failure(arguments[0], &output)) }
}

fn failure(command: &str, output: &Output) -> Error {
    let why = String::from_utf8_lossy(&output.stderr);
    Error::new(ErrorKind::Io, format!("git {command} failed: {}", why.trim()), "")
}

fn is_repository(folder: &Path) -> bool {
    git(folder, &["rev-parse", "--is-inside-work-tree"]).is_ok_and(|answer| answer.starts_with(b"true"))
}

/// The tag files under `root` that the next commit can hold, by their paths from there.
pub(crate) fn followed_tag_files(root: &Path) -> Result<BTreeSet<String>, Error> {
    if !is_repository(root) {
        let message = "the project is not in a git repository, so there is no commit to compare it with";
        return Err(Error::new(ErrorKind::NotFound, message, ""));
    }
    let listing = git(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    let listing = String::from_utf8_lossy(&listing);
    Ok(listing.split('\0').filter(|path| is_tag_file(Path::new(path))).map(str::to_owned).collect())
}

fn line(folder: &Path, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&git(folder, arguments).ok()?).trim().to_owned())
}

/// The id of a commit, if git has one by this name.
pub(crate) fn commit(folder: &Path, name: &str) -> Option<String> {
    line(folder, &["rev-parse", "--verify", name])
}

pub(crate) fn merge_base(folder: &Path, [ours, theirs]: &[String; 2]) -> Option<String> {
    line(folder, &["merge-base", ours, theirs])
}

/// A file of a tree or of a stage of the index, as git would check it out.
fn checked_out(folder: &Path, version: &str, path: &str) -> Result<Vec<u8>, Error> {
    git(folder, &["cat-file", "--filters", &format!("{version}:./{path}")])
}

/// The base, our version and theirs, while git has a conflict in a file. The base is empty if both sides created it.
pub(crate) fn conflicting_versions(root: &Path, path: &str) -> Option<[Vec<u8>; 3]> {
    let [base, ours, theirs] = [":1", ":2", ":3"].map(|stage| checked_out(root, stage, path).ok());
    Some([base.unwrap_or_default(), ours?, theirs?])
}

/// In a git repository, the change to `.gitattributes` that gives tag files and the lock to the merge driver. A pattern
/// that has a merge attribute already keeps it.
pub(crate) fn attributes(root: &Path) -> Result<Option<Change>, Error> {
    if !is_repository(root) {
        return Ok(None);
    }
    let before = apply::read(&root.join(ATTRIBUTES)).map_err(|cause| Error::io("read", ATTRIBUTES, &cause))?;
    let mut after = before.clone().unwrap_or_default();
    let text = String::from_utf8_lossy(&after).into_owned();
    let is_set = |pattern: &&str| {
        text.lines().any(|line| line.split_whitespace().next() == Some(pattern) && line.contains("merge"))
    };
    for pattern in ["*.gptags", LOCK].into_iter().filter(|pattern| !is_set(pattern)) {
        let gap = if after.is_empty() || after.ends_with(b"\n") { "" } else { newline(&text) };
        after.extend(format!("{gap}{pattern} merge=gptags{}", newline(&text)).bytes());
    }
    Ok(Some(Change::new(ATTRIBUTES, before, Some(after))))
}

/// Tells the git repository around `root` how to run the merge driver. Returns whether that was needed, which it is not
/// outside a repository or if another driver is set. With `dry_run` nothing is written.
pub fn set_up_merge_driver(root: &Path, dry_run: bool) -> Result<bool, Error> {
    // The setting that an earlier release made does not fall back on git's own merge.
    let is_missing = || {
        git(root, &["config", "--get", DRIVER_KEY]).ok().is_none_or(|it| it.starts_with(b"cargo-gptags merge-driver"))
    };
    let is_needed = is_repository(root) && is_missing();
    if is_needed && !dry_run {
        git(root, &["config", "--local", DRIVER_KEY, DRIVER])?;
    }
    Ok(is_needed)
}

/// The tag files that the build would read under `root` at a revision, by their paths from there.
pub(crate) fn tag_files_at(root: &Path, revision: &str) -> Result<Vec<(String, Vec<u8>)>, Error> {
    files_at(root, revision, &|path| is_tag_file(Path::new(path)) && !is_skipped(root, path))
}

/// The `wanted` files under a folder as they were at a revision. Submodules that are checked out count too.
fn files_at(folder: &Path, revision: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let tree = git(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")]);
    let tree = tree.map_err(|error| match is_repository(folder) {
        true => {
            Error::new(ErrorKind::NotFound, format!("git has no revision `{revision}`"), "fetch it, or name another")
        }
        false => error,
    })?;
    let tree = String::from_utf8_lossy(&tree).trim().to_owned();
    let listing = git(folder, &["ls-tree", "-r", "-z", &tree])?;
    let mut files = Vec::new();
    for line in String::from_utf8_lossy(&listing).split('\0') {
        let Some((about, path)) = line.split_once('\t') else { continue };
        match Vec::from_iter(about.split(' '))[..] {
            // A link holds only a path. The file that it leads to is listed too, if it is in the project.
            [mode, "blob", _] if mode != LINK_MODE && wanted(path) => {
                files.push((path.to_owned(), checked_out(folder, &tree, path)?));
            }
            [_, "commit", id] if folder.join(path).join(".git").exists() => {
                let inner = files_at(&folder.join(path), id, &|inner| wanted(&format!("{path}/{inner}")))?;
                files.extend(inner.into_iter().map(|(inner, bytes)| (format!("{path}/{inner}"), bytes)));
            }
            _ => {}
        }
    }
    Ok(files)
}

/// Merges three files line by line into `ours`, as git does without a driver. Returns whether there was no conflict.
pub fn merge_lines(base: &Path, ours: &Path, theirs: &Path) -> Result<bool, Error> {
    let arguments = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"];
    let output = output(Command::new("git").args(arguments).args([ours, base, theirs]))?;
    // The status is the number of conflicts.
    match output.status.code() {
        Some(conflicts @ 0..=127) => Ok(conflicts == 0),
        _ => Err(failure(arguments[0], &output)),
    }
}

/// The files under `root` that git tracks, by their paths from there. Empty without git or a repository.
pub(crate) fn tracked_files(root: &Path) -> std::collections::HashSet<String> {
    let listing = git(root, &["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--recurse-submodules"]);
    String::from_utf8_lossy(&listing.unwrap_or_default()).split_terminator('\0').map(str::to_owned).collect()
}
