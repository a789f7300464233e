//! Which form is being written or read: the ordinary one, with ids, or that of `by_name`.
//!
//! serde passes no context through a game's own types and containers, so the form belongs to the thread for the length
//! of one call.

use std::cell::Cell;

thread_local! {
    static BY_NAME: Cell<bool> = const { Cell::new(false) };
}

/// Whether names are written in place of ids, and the unknown ones that are read are hashed.
pub(super) fn is_by_name() -> bool {
    BY_NAME.get()
}

/// Runs `work` with every tag that it writes or reads by name.
pub fn by_name<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            BY_NAME.set(self.0);
        }
    }

    let _also_on_a_panic = Restore(BY_NAME.replace(true));
    work()
}
