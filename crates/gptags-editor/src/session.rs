//! The editor's one workspace, and the edits made to it.

use crate::basis::{Basis, check_harmless};
use crate::edit::{Edit, Planned};
use crate::game::Games;
use crate::rejection::{Rejection, sentence};
use crate::steps::Steps;
use crate::{snapshot, trial};
use gptags_format::diagnostic::Kind;
use gptags_format::lock;
use gptags_project::watch::{Folders, Follower};
use gptags_project::{Error, Version, Workspace, WriteLock};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use tokio::sync::watch;

/// What all tabs share.
pub(crate) struct State {
    pub workspace: Workspace,
    /// Grows whenever the page has something new to show.
    pub revision: u64,
    pub files: Value,
    /// Why the workspace could not be brought up to date, if it could not.
    pub error: Option<String>,
    /// Of all that the page shows at this revision.
    shown: Option<Version>,
    pub steps: Steps,
}

pub(crate) struct Session {
    /// It is locked for writing during a whole edit, so that no request sees half of one.
    state: RwLock<State>,
    /// A copy of the state's revision, which can be awaited.
    revision: watch::Sender<u64>,
    root: PathBuf,
    pub games: Games,
}

impl Session {
    pub fn open(workspace: Workspace, games: Games) -> Result<Self, Error> {
        let (root, steps) = (workspace.root().to_owned(), Steps::default());
        let state = State { workspace, revision: 0, files: Value::Null, error: None, shown: None, steps };
        let session = Self { state: RwLock::new(state), revision: watch::Sender::new(0), root, games };
        session.publish(&mut session.lock(), Ok(()))?;
        Ok(session)
    }

    pub fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn revision(&self) -> u64 {
        *self.revision.borrow()
    }

    /// Returns when there is a later revision.
    pub async fn changed_after(&self, revision: u64) {
        let _ = self.revision.subscribe().wait_for(|now| *now > revision).await;
    }

    /// Looks for changes anywhere in the project.
    pub fn refresh(&self) -> Result<(), Error> {
        self.refreshed().map(drop)
    }

    fn refreshed(&self) -> Result<RwLockWriteGuard<'_, State>, Error> {
        let mut state = self.lock();
        let outcome = state.workspace.refresh();
        self.publish(&mut state, outcome).map(|()| state)
    }

    /// Tells the pages if an update of the workspace, which had this outcome, gave them something new to show.
    fn publish(&self, state: &mut State, outcome: Result<(), Error>) -> Result<(), Error> {
        state.error = outcome.as_ref().err().map(|error| error.message.clone());
        state.files = snapshot::files(&state.workspace);
        let (lock, warnings) = (state.workspace.version(lock::FILE_NAME), &state.workspace.found().warnings);
        let shown = Some(Version::of((&state.files, &state.error, lock, warnings)));
        if shown != state.shown {
            state.shown = shown;
            state.revision += 1;
            self.revision.send_replace(state.revision);
        }
        outcome
    }

    /// Plans an edit on the files as they are now, and writes it if those are the ones that the user saw.
    pub fn apply(&self, edit: &Edit, basis: &Basis) -> Result<Value, Rejection> {
        let _writing = self.wait_for_writers()?;
        // The watcher may not have reported the latest change yet.
        let mut state = self.refreshed()?;
        let Planned { plan, summary, .. } = edit.plan(&state)?;
        match (edit, basis) {
            // Its plan has compared every file with what the step left.
            (Edit::Revert { .. }, Basis::Files(_)) => check_harmless(&plan)?,
            _ => basis.check(&plan)?,
        }
        state.workspace.apply(&plan)?;
        self.publish(&mut state, Ok(()))?;
        if let Edit::Revert { step } = edit {
            state.steps.forget(*step);
        }
        let created = plan.changes().iter().filter(|change| change.before.is_none());
        let created = Vec::from_iter(created.map(|change| change.path.clone()));
        // The user should hear of this after an edit that had no preview.
        let warning = plan.notes().iter().find(|note| note.kind == Kind::Duplicate).map(sentence);
        let step = state.steps.record(plan, summary.clone());
        Ok(
            json!({ "step": step, "summary": summary, "revision": state.revision, "created": created, "warning": warning }),
        )
    }

    /// Keeps other programs' edits out. If one of those was interrupted, the user must hear of that first.
    fn wait_for_writers(&self) -> Result<WriteLock, Rejection> {
        let lock = WriteLock::acquire(&self.root)?;
        let Some(recovery) = lock.recovered().first() else { return Ok(lock) };
        self.refresh()?;
        Err(Rejection::stale(format!(
            "nothing was written: {}; look at what is shown now, and try again",
            recovery.message
        )))
    }

    pub fn try_rule(&self, request: trial::Request) -> Result<Value, Rejection> {
        let state = self.state();
        if let Some(path) =
            state.workspace.problems().iter().find(|it| it.is_error() && it.kind.hides_tags()).and_then(|it| it.path())
        {
            let why = if state.workspace.has_conflict(path) { "has a merge conflict" } else { "has an error" };
            return Err(Rejection::new(format!("no rule can run while {path} {why}; open Problems to put that right")));
        }
        Ok(state.workspace.as_the_game(|| trial::run(request))?)
    }
}

/// A failure is part of the state, which the pages show.
impl Follower for Session {
    fn folders(&self) -> Folders {
        Folders::of(self.state().workspace.found())
    }

    fn refresh(&self) {
        drop(self.refreshed());
    }

    fn files_changed(&self, paths: &[PathBuf]) {
        let mut state = self.lock();
        let outcome = state.workspace.files_changed(paths);
        drop(self.publish(&mut state, outcome));
    }
}
