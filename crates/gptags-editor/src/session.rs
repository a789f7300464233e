//! The project as it was last read, and the edits made to it.

use crate::edit::{Basis, Edit};
use crate::history::History;
use crate::refusal::Refusal;
use crate::snapshot::{self, TagFile};
use gptags_format::lock;
use gptags_project::{Error, ErrorKind, Plan, Project, Usages};
use serde::Serialize;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

/// One reading of the project.
#[derive(Clone)]
pub(crate) struct Reading {
    /// Grows whenever the page has something new to show.
    pub revision: u64,
    pub project: Arc<Project>,
    pub files: Arc<[TagFile]>,
    /// Why `project` is an earlier reading, if it is.
    pub fault: Option<String>,
}

impl Reading {
    fn new(project: Project, revision: u64) -> Self {
        Self { revision, files: snapshot::files(&project).into(), project: Arc::new(project), fault: None }
    }

    fn looks_like(&self, other: &Self) -> bool {
        (&self.files, &self.fault) == (&other.files, &other.fault)
            && self.project.bytes(lock::FILE_NAME) == other.project.bytes(lock::FILE_NAME)
            && self.project.found().warnings == other.project.found().warnings
    }
}

/// A change that was written.
#[derive(Serialize)]
pub(crate) struct Step {
    step: u64,
    summary: String,
    /// The first that shows it.
    revision: u64,
}

pub(crate) struct Session {
    reading: watch::Sender<Reading>,
    /// Its lock is held while files are read or written, so that no reading sees half of an edit.
    history: Mutex<History>,
    /// The last search of the source and data files, and the revision that it was made for.
    usages: Mutex<Option<(u64, Arc<Usages>)>>,
}

impl Session {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let reading = watch::Sender::new(Reading::new(Project::open(root)?, 1));
        Ok(Self { reading, history: Mutex::default(), usages: Mutex::default() })
    }

    pub fn reading(&self) -> Reading {
        self.reading.borrow().clone()
    }

    /// Returns when there is a later revision.
    pub async fn changed_after(&self, revision: u64) {
        let _ = self.reading.subscribe().wait_for(|reading| reading.revision > revision).await;
    }

    /// The project, and where its source and data files use tags. A search reads them all, so it is kept until the tags
    /// change or `afresh` is set.
    pub fn usages(&self, afresh: bool) -> (Arc<Project>, Arc<Usages>) {
        let mut last = self.usages.lock().unwrap_or_else(PoisonError::into_inner);
        let Reading { revision, project, .. } = self.reading();
        last.take_if(|(searched, _)| afresh || *searched != revision);
        let usages = Arc::clone(&last.get_or_insert_with(|| (revision, Arc::new(project.usages()))).1);
        (project, usages)
    }

    fn turn(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads the files again, and tells the pages if that changes anything.
    pub fn reload(&self) -> Result<Arc<Project>, Error> {
        self.reload_in(&self.turn())
    }

    fn reload_in(&self, _turn: &History) -> Result<Arc<Project>, Error> {
        let last = self.reading();
        let (mut next, outcome) = match Project::open(last.project.root()) {
            Ok(project) => (Reading::new(project, last.revision), Ok(())),
            Err(error) => (Reading { fault: Some(error.message.clone()), ..last.clone() }, Err(error)),
        };
        let (now, then) = (next.project.found(), last.project.found());
        if !next.looks_like(&last) {
            next.revision += 1;
        } else if (&now.others, &now.folders, &now.markers) == (&then.others, &then.folders, &then.markers) {
            // The old one has its hierarchy worked out already.
            next = last;
        }
        let project = Arc::clone(&next.project);
        self.reading.send_replace(next);
        outcome.map(|()| project)
    }

    /// Plans an edit on the files as they are now, and writes it if those are the ones that the user saw.
    pub fn apply(&self, edit: &Edit, basis: &Basis) -> Result<Step, Refusal> {
        let mut history = self.turn();
        let plan = edit.plan(&*self.reload_in(&history)?)?;
        basis.check(&plan)?;
        Ok(self.write(&mut history, &plan, edit.summary())?)
    }

    /// Takes a step back. That is a step too, and taking it back is redo.
    pub fn revert(&self, step: u64) -> Result<Step, Refusal> {
        let mut history = self.turn();
        let (plan, summary) = history.get(step).map(|(plan, summary)| (plan.inverse(), summary.to_owned()))?;
        let reverted = self.write(&mut history, &plan, summary).map_err(|error| match error.kind {
            ErrorKind::Conflict => Refusal::stale(format!(
                "{}; going on would wipe out a later change, made on disk or in another tab",
                error.message
            )),
            _ => error.into(),
        })?;
        history.forget(step);
        Ok(reverted)
    }

    fn write(&self, history: &mut History, plan: &Plan, summary: String) -> Result<Step, Error> {
        plan.apply()?;
        // The edit is written whatever this finds, and a failure reaches the page as the reading's fault.
        let _ = self.reload_in(history);
        Ok(Step { step: history.record(plan.clone(), summary.clone()), summary, revision: self.reading().revision })
    }
}
