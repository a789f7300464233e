//! What each written step changed. The undo and redo stacks are the tabs' own, and name steps by number.

use crate::refusal::Refusal;
use gptags_project::Plan;
use std::collections::BTreeMap;

/// A step holds whole files, so the oldest are forgotten past this many bytes.
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct History {
    last: u64,
    steps: BTreeMap<u64, (Plan, String)>,
}

impl History {
    /// Returns the number of the new step.
    pub fn record(&mut self, plan: Plan, summary: String) -> u64 {
        self.last += 1;
        self.steps.insert(self.last, (plan, summary));
        self.trim(MOST_BYTES);
        self.last
    }

    /// The newest step stays, however large.
    fn trim(&mut self, most: usize) {
        while self.steps.len() > 1 && self.bytes() > most {
            self.steps.pop_first();
        }
    }

    fn bytes(&self) -> usize {
        let changes = self.steps.values().flat_map(|(plan, _)| plan.changes());
        changes.flat_map(|change| change.before.iter().chain(&change.after)).map(Vec::len).sum()
    }

    pub fn get(&self, step: u64) -> Result<&(Plan, String), Refusal> {
        let gone = || Refusal::new("that step is too old, or was taken back already");
        self.steps.get(&step).ok_or_else(gone)
    }

    pub fn forget(&mut self, step: u64) {
        self.steps.remove(&step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_steps_go_first_and_the_newest_never() {
        let folder = tempfile::tempdir().unwrap();
        let mut history = History::default();
        for _ in 0..3 {
            history.record(Plan::write(&folder.path().join("file"), vec![0; 10], false, None).unwrap(), String::new());
        }
        history.trim(20);
        assert_eq!([1, 2, 3].map(|step| history.get(step).is_ok()), [false, true, true]);
        history.trim(5);
        assert_eq!([1, 2, 3].map(|step| history.get(step).is_ok()), [false, false, true]);
    }
}
