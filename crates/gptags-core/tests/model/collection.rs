//! The dull collection, with its subscribers.

use crate::is_under;
use gptags_format::name::id;
use std::collections::{BTreeMap, BTreeSet};

pub type Values = BTreeMap<String, u64>;

/// The subscriber's place in the order, an id, and the old and the new value.
pub type Heard = (usize, u64, u64, u64);

#[derive(Clone, Debug)]
pub enum Interest {
    All,
    Exact(String),
    Family(String),
    Presence(String),
}

#[derive(Default)]
pub struct Model {
    pub values: Values,
    /// With what a presence subscriber believes.
    pub subscribers: BTreeMap<usize, (Interest, bool)>,
}

pub fn matches(live: &BTreeSet<String>, held: &str, family: &str) -> bool {
    held == family || is_under(held, family) && live.contains(held)
}

impl Model {
    pub fn contains(&self, live: &BTreeSet<String>, family: &str) -> bool {
        self.values.keys().any(|held| matches(live, held, family))
    }

    /// Takes new values, and returns what the subscribers must hear.
    pub fn change(&mut self, live: &BTreeSet<String>, mut values: Values, refresh: bool) -> Vec<Heard> {
        values.retain(|_, value| *value != 0);
        let before = std::mem::replace(&mut self.values, values.clone());
        let value = |values: &Values, name: &String| values.get(name).copied().unwrap_or(0);
        let names = before.keys().chain(values.keys()).filter(|name| value(&before, name) != value(&values, name));
        let changed: BTreeMap<u64, &String> = names.map(|name| (id(name), name)).collect();
        let mut heard = Vec::new();
        // After the tags, `None` is the turn of presence subscribers whom only a registry change concerns.
        for name in changed.values().map(Some).chain((refresh || !changed.is_empty()).then_some(None)) {
            for (&nth, (interest, believed)) in &mut self.subscribers {
                let hears = match (&*interest, name) {
                    (Interest::Presence(family), _) => {
                        let present = values.keys().any(|held| matches(live, held, family));
                        if name.is_none_or(|name| matches(live, name, family)) && present != *believed {
                            heard.push((nth, id(family), u64::from(*believed), u64::from(present)));
                            *believed = present;
                        }
                        false
                    }
                    (Interest::All, _) => true,
                    (Interest::Exact(tag), Some(&name)) => tag == name,
                    (Interest::Family(family), Some(name)) => matches(live, name, family),
                    _ => false,
                };
                heard.extend(
                    name.filter(|_| hears).map(|name| (nth, id(name), value(&before, name), value(&values, name))),
                );
            }
        }
        heard
    }
}
