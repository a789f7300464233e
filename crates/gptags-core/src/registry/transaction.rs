//! A change to the registry while it can still be refused.

use super::View;
use super::id_map::{IdMap, IdSet};
use super::ledger::{Account, Ledger, Rules, Source, Types};
use crate::error::{RegistryError, refusal};
use gptags_format::redirects::Redirects;
use gptags_format::{limits, name, validity};
use std::borrow::Cow;

/// A tag that the registry has never had, or has had only without a name.
pub(super) struct Newcomer {
    pub(super) id: u64,
    pub(super) parent: u64,
    pub(super) name: Option<Box<str>>,
}

/// What a change does to the ledger.
#[derive(Default)]
pub(super) struct Edits {
    pub(super) accounts: IdMap<Account>,
    /// Each after its parent.
    pub(super) newcomers: Vec<Newcomer>,
    pub(super) sources: Vec<(String, Option<Source>)>,
    pub(super) permanent: Vec<Rules>,
    pub(super) types: Option<Types>,
    pub(super) redirects: Option<Redirects>,
    /// Old id to tag: all of them if `redirects` is set, else those to add.
    pub(super) old_ids: IdMap<u64>,
    pub(super) present: usize,
}

pub(super) struct Transaction<'a> {
    pub(super) view: View<'a>,
    pub(super) ledger: &'a Ledger,
    pub(super) edits: Edits,
    newcomer_at: IdMap<usize>,
}

fn conflict<T>(message: String) -> Result<T, RegistryError> {
    Err(RegistryError::Conflict { message })
}

impl<'a> Transaction<'a> {
    pub(super) fn new(view: View<'a>, ledger: &'a Ledger) -> Self {
        let edits = Edits { present: ledger.present, ..Edits::default() };
        Self { view, ledger, edits, newcomer_at: IdMap::default() }
    }

    pub(super) fn redirects(&self) -> &Redirects {
        self.edits.redirects.as_ref().unwrap_or(&self.ledger.redirects)
    }

    fn account(&self, id: u64) -> Account {
        self.edits.accounts.get(&id).copied().unwrap_or_else(|| self.ledger.account(id))
    }

    pub(super) fn is_present(&self, id: u64) -> bool {
        self.ledger.is_present(self.view.tables(), id, self.account(id))
    }

    pub(super) fn edit(&mut self, id: u64, change: impl FnOnce(&mut Account)) {
        let mut account = self.account(id);
        self.edits.present -= usize::from(self.ledger.is_present(self.view.tables(), id, account));
        change(&mut account);
        self.edits.present += usize::from(self.ledger.is_present(self.view.tables(), id, account));
        self.edits.accounts.insert(id, account);
    }

    /// The parent's id or 0, and the name.
    pub(super) fn identity(&self, id: u64) -> Option<(u64, Option<&str>)> {
        let newcomer = self.newcomer_at.get(&id).map(|&at| &self.edits.newcomers[at]);
        newcomer.map(|new| (new.parent, new.name.as_deref())).or_else(|| self.view.identity(id))
    }

    pub(super) fn show(&self, id: u64) -> String {
        match self.identity(id) {
            _ if id == 0 => "no tag".to_owned(),
            Some((_, Some(name))) => format!("`{name}`"),
            _ => format!("the tag {id}"),
        }
    }

    /// The name that a listed one has today.
    pub(super) fn follow<'n>(&self, listed: &'n str) -> Result<Cow<'n, str>, RegistryError> {
        if self.redirects().covering(listed).is_none() {
            return Ok(listed.into());
        }
        match self.redirects().follow(listed).filter(|new| name::validate(new).is_ok()) {
            Some(new) => Ok(new.into()),
            None => conflict(format!("redirects lead `{listed}` into a loop or past the limits of a name; mend them")),
        }
    }

    /// Checks a tag against what is known of its id, and records what is new.
    pub(super) fn introduce(&mut self, id: u64, parent: u64, name: Option<&str>) -> Result<(), RegistryError> {
        let collision = |names: &[Option<&str>]| {
            Err(RegistryError::Collision { id, names: names.iter().flatten().map(|&name| name.to_owned()).collect() })
        };
        match self.identity(id) {
            _ if id == 0 => return collision(&[name]),
            Some((_, known @ Some(_))) if name.is_some() && name != known => return collision(&[name, known]),
            Some((known, _)) if known != parent => {
                let tag = name.map_or_else(|| self.show(id), |name| format!("`{name}`"));
                let (parent, known) = (self.show(parent), self.show(known));
                return conflict(format!(
                    "{tag} cannot be under {parent}, since it has been under {known}; build the .tagbin that \
                     misplaces it again, with names"
                ));
            }
            Some((_, known)) if known.is_some() || name.is_none() => return Ok(()),
            _ => {}
        }
        match self.newcomer_at.get(&id) {
            Some(&at) => self.edits.newcomers[at].name = name.map(Box::from),
            None => {
                self.newcomer_at.insert(id, self.edits.newcomers.len());
                self.edits.newcomers.push(Newcomer { id, parent, name: name.map(Box::from) });
            }
        }
        Ok(())
    }

    /// Adds a name as it is today, and its parents, to `members`.
    pub(super) fn gather(&mut self, listed: &str, members: &mut IdSet) -> Result<(), RegistryError> {
        let name = self.follow(listed)?;
        self.gather_lineage(&name, members)?;
        if members.len() > limits::TAGS { Err(refusal(validity::too_many_tags())) } else { Ok(()) }
    }

    fn gather_lineage(&mut self, name: &str, members: &mut IdSet) -> Result<u64, RegistryError> {
        let id = name::id(name);
        if !members.contains(&id) || self.identity(id).is_none_or(|(_, known)| known != Some(name)) {
            let parent = name::parent(name).map_or(Ok(0), |parent| self.gather_lineage(parent, members))?;
            self.introduce(id, parent, Some(name))?;
            members.insert(id);
        }
        Ok(id)
    }

    pub(super) fn check_count(&self) -> Result<(), RegistryError> {
        if self.edits.present > limits::TAGS { Err(refusal(validity::too_many_tags())) } else { Ok(()) }
    }

    pub(super) fn register(&mut self, names: &[&str], permanent: bool) -> Result<(), RegistryError> {
        let mut members = IdSet::default();
        names.iter().try_for_each(|name| self.gather(name, &mut members))?;
        for &id in &members {
            self.edit(id, |account| match permanent {
                true => (account.permanent, account.masked) = (true, false),
                false => account.registered = true,
            });
        }
        self.check_count()?;
        self.find_old_ids(members.into_iter().collect())
    }

    pub(super) fn unregister(&mut self, listed: &str) -> Result<(), RegistryError> {
        let Some(top) = self.view.find(listed) else { return Ok(()) };
        if !self.edits.accounts.contains_key(&top) {
            for id in self.view.descendants(top).chain([top]) {
                self.edit(id, |account| (account.registered, account.masked) = (false, true));
            }
        }
        Ok(())
    }

    pub(super) fn reset(&mut self) {
        for (&id, _) in self.ledger.accounts.iter().filter(|(_, account)| account.registered || account.masked) {
            self.edit(id, |account| (account.registered, account.masked) = (false, false));
        }
    }

    /// Where an old id will lead.
    pub(super) fn target(&self, old: u64) -> Option<u64> {
        let kept = || if self.edits.redirects.is_some() { None } else { self.view.target(old) };
        self.edits.old_ids.get(&old).copied().or_else(kept)
    }

    /// Finds the old ids of some tags, or of all if the redirects have changed.
    pub(super) fn find_old_ids(&mut self, mut tags: Vec<u64>) -> Result<(), RegistryError> {
        if self.redirects().as_map().is_empty() {
            return Ok(());
        }
        let (tables, afresh) = (self.view.tables(), self.edits.redirects.is_some());
        if afresh {
            tags.extend((0..tables.count()).map(|index| tables.id(index)).chain(self.ledger.accounts.keys().copied()));
        }
        tags.sort_unstable();
        tags.dedup();
        // A tag without a name still has the old ids of the redirects that spell it out.
        let spelt: IdMap<&str> = match tags.iter().any(|&id| matches!(self.identity(id), Some((_, None)))) {
            true => self.redirects().as_map().values().map(|new| (name::id(new), new.as_str())).collect(),
            false => IdMap::default(),
        };
        let room = limits::OLD_IDS - if afresh { 0 } else { self.ledger.old_ids };
        let (mut found, mut budget, mut clash) = (IdMap::default(), limits::OLD_IDS, None);
        let mut within_limit = true;
        for id in tags.into_iter().filter(|&id| self.is_present(id)) {
            let Some(name) = self.identity(id).and_then(|(_, name)| name.or(spelt.get(&id).copied())) else { continue };
            let walk = self.redirects().old_names(name, &mut budget, |old| {
                let old_id = name::id(old);
                if self.is_present(old_id) {
                    clash = Some(old.to_owned());
                } else if self.target(old_id) != Some(id) {
                    found.insert(old_id, id);
                }
            });
            within_limit = walk.is_ok() && found.len() <= room;
            if !within_limit {
                break;
            }
        }
        self.edits.old_ids = found;
        if !within_limit {
            return Err(refusal(validity::too_many_old_ids()));
        }
        clash.map_or(Ok(()), |old| Err(refusal(validity::redirected_tag(&old))))
    }
}
