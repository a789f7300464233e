//! What every command is given: the project, the output, and the way to carry out a plan.

use crate::report;
use gptags_project::{Error, ErrorKind, Plan, Root, Workspace, WriteLock, spelled_as_on_disk};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Why a command ends with status 1.
pub enum Failure {
    Refused(Error),
    /// It has printed the reasons itself.
    Reported,
}

pub type Outcome = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Error::io("write", "the output", &cause).into()
    }
}

/// The option of every command that writes.
#[derive(clap::Args)]
pub struct Writing {
    /// Show the diff and write nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
}

/// Standard output. A closed pipe must not change a command's status, so writes to one are dropped. Only `flush`
/// reports it, so that a command that copies a stream can stop.
#[derive(Default)]
pub struct Output {
    closed: bool,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            written => written?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.closed { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }
}

pub struct Context {
    /// The value of `--root`.
    pub root: Option<PathBuf>,
    pub is_unshipped: bool,
    pub out: BufWriter<Output>,
    /// Held from before an edit reads the project until the command ends.
    lock: Option<WriteLock>,
}

impl Context {
    pub fn new(root: Option<PathBuf>, is_unshipped: bool) -> Self {
        Self { root, is_unshipped, out: BufWriter::with_capacity(1 << 16, Output::default()), lock: None }
    }

    pub fn current_folder() -> Result<PathBuf, Error> {
        std::env::current_dir().map_err(|cause| Error::io("open", "the current folder", &cause))
    }

    /// The folder of `--root`, or the one that the build uses.
    fn find_root(&self) -> Result<Root, Error> {
        match &self.root {
            Some(root) => Ok(Root { path: root.clone(), warning: None }),
            None => Root::locate(&Self::current_folder()?),
        }
    }

    /// The same, once an edit that was interrupted there is dealt with.
    pub fn locate(&self) -> Result<Root, Error> {
        let root = self.find_root()?;
        report::problems(&WriteLock::recover(&root.path)?);
        Ok(root)
    }

    pub fn open(&self) -> Result<Workspace, Error> {
        let root = self.locate()?;
        root.warning.iter().for_each(|warning| report::warning(warning));
        self.open_at(&root.path)
    }

    pub fn open_at(&self, root: &Path) -> Result<Workspace, Error> {
        let mut workspace = Workspace::open(root)?;
        if self.is_unshipped {
            workspace.assume_unshipped();
        }
        Ok(workspace)
    }

    /// Opens the project once no other program is writing it, and keeps the others waiting.
    pub fn open_to_edit(&mut self, writing: &Writing) -> Result<Workspace, Error> {
        let root = self.find_root()?;
        root.warning.iter().for_each(|warning| report::warning(warning));
        self.lock(&root.path, writing)?;
        self.open_at(&root.path)
    }

    /// Takes the lock of the project at `root`, unless nothing will be written.
    pub fn lock(&mut self, root: &Path, writing: &Writing) -> Result<(), Error> {
        if writing.dry_run || !root.is_dir() {
            report::problems(&WriteLock::recover(root)?);
        } else {
            let lock =
                WriteLock::acquire_or_say(root, || report::status("Waiting", "for another edit of the project"))?;
            report::problems(lock.recovered());
            self.lock = Some(lock);
        }
        Ok(())
    }

    /// Sends on what was printed, before something goes to standard error.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush().or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
    }

    /// Writes the file of an `--out` option, where `-` is standard output.
    pub fn deliver(&mut self, path: &Path, bytes: Vec<u8>, overwrite: bool, writing: &Writing) -> Outcome {
        if path.as_os_str() == "-" {
            return Ok(self.out.write_all(&bytes)?);
        }
        // A tag file may be written where there is no project.
        let needs_lock = self.lock.is_none() && gptags_build::find::is_tag_file(path);
        if let Some(root) = needs_lock.then(|| self.find_root().ok()).flatten() {
            self.lock(&root.path, writing)?;
        }
        self.carry_out(&Plan::write(path, bytes, overwrite, self.root.as_deref(), self.is_unshipped)?, writing)
    }

    /// Prints a plan's notes, then applies it or shows its diff.
    pub fn carry_out(&mut self, plan: &Plan, writing: &Writing) -> Outcome {
        if writing.dry_run {
            report::diff(&mut self.out, &plan.diff())?;
            self.flush()?;
            report::problems(plan.notes());
            plan.check_writable()?;
            report::status("Dry run", "nothing was written");
            return Ok(());
        }
        plan.apply()?;
        report::problems(plan.notes());
        for change in plan.changes() {
            let verb = match (&change.before, &change.after) {
                (None, _) => "Created",
                (_, None) => "Deleted",
                _ => "Updated",
            };
            report::status(verb, &change.path);
        }
        if plan.changes().is_empty() {
            report::status("Unchanged", "there was nothing to do");
        }
        Ok(())
    }
}

/// Turns a path that the user gave into a path from the root. It starts from the current folder, as in any shell
/// command, unless that is outside the project or the file exists only from the root.
pub fn path_in(workspace: &Workspace, given: &Path) -> Result<String, Error> {
    let real = |path: &Path| spelled_as_on_disk(&dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()));
    let (root, here) = (real(workspace.root()), real(&Context::current_folder()?));
    let from_root = !here.starts_with(&root) || root.join(given).exists();
    let mut path = PathBuf::new();
    for part in if from_root && !here.join(given).exists() { &root } else { &here }.join(given).components() {
        if part == std::path::Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    let path = spelled_as_on_disk(&path);
    match [&root, &spelled_as_on_disk(workspace.root())].into_iter().find(|root| path.starts_with(root)) {
        Some(root) => Ok(gptags_build::find::relative(root, &path)),
        None => {
            let message = format!("{} is outside the project, {}", given.display(), root.display());
            Err(Error::new(ErrorKind::Outside, message, "name a file inside it"))
        }
    }
}
