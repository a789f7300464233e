//! Who hears of a collection's changes.

use super::family;
use crate::registry::Registry;
use crate::store::Store;
use crate::subscription::SubscriptionId;

/// Takes an id, its old value and its new one. For presence: the family, and 0 or 1 for each.
pub type Callback = Box<dyn FnMut(u64, u64, u64) + Send + Sync>;

/// What a subscriber wants to hear.
#[derive(Clone, Copy)]
pub enum Interest {
    /// Every change.
    All,
    /// Changes of this tag.
    Exact(u64),
    /// Changes of this tag or its descendants.
    Family(u64),
    /// That the first of this family came, or the last one left.
    Presence(u64),
}

struct Subscriber {
    id: SubscriptionId,
    interest: Interest,
    /// What a presence subscriber was last told.
    present: bool,
    callback: Callback,
}

impl Subscriber {
    fn tell_presence(&mut self, registry: &Registry, store: &Store) {
        let Interest::Presence(family) = self.interest else { return };
        let present = family::contains_now(registry, store, family);
        if std::mem::replace(&mut self.present, present) != present {
            (self.callback)(family, (!present).into(), present.into());
        }
    }
}

#[derive(Default)]
pub(super) struct Subscribers {
    all: Vec<Subscriber>,
    /// An empty log for the next batch, so that a batch does not allocate each time.
    pub(super) spare_log: Vec<(u64, u64)>,
}

impl Subscribers {
    pub(super) fn add(
        &mut self,
        registry: &Registry,
        store: &Store,
        interest: Interest,
        callback: Callback,
    ) -> SubscriptionId {
        let present = matches!(interest, Interest::Presence(family) if family::contains_now(registry, store, family));
        let id = SubscriptionId::unique();
        self.all.push(Subscriber { id, interest, present, callback });
        id
    }

    pub(super) fn remove_and_is_empty(&mut self, id: SubscriptionId) -> bool {
        self.all.retain(|subscriber| subscriber.id != id);
        self.all.is_empty()
    }

    #[inline(never)]
    pub(super) fn tell_one(&mut self, registry: &Registry, store: &Store, id: u64, old: u64, new: u64) {
        self.tell(registry, store, [(id, old, new)].into_iter());
    }

    /// Tells of each id, old value and new value that is a real change. `store` is as all of them left it.
    pub(super) fn tell(&mut self, registry: &Registry, store: &Store, changes: impl Iterator<Item = (u64, u64, u64)>) {
        let mut changed = false;
        for (id, old, new) in changes.filter(|&(id, old, new)| id != 0 && old != new) {
            changed = true;
            let is_in = |family| registry.read(|view| view.matches(id, family));
            for subscriber in &mut self.all {
                match subscriber.interest {
                    Interest::All => (subscriber.callback)(id, old, new),
                    Interest::Exact(tag) if tag == id => (subscriber.callback)(id, old, new),
                    Interest::Family(family) if is_in(family) => (subscriber.callback)(id, old, new),
                    Interest::Presence(family) if is_in(family) => subscriber.tell_presence(registry, store),
                    _ => {}
                }
            }
        }
        if changed {
            // The registry may have changed since they last heard, and so taken this tag out of their family.
            self.tell_presence(registry, store);
        }
    }

    pub(super) fn tell_presence(&mut self, registry: &Registry, store: &Store) {
        self.all.iter_mut().for_each(|subscriber| subscriber.tell_presence(registry, store));
    }
}
