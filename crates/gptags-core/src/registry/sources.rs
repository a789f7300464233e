//! Adds, replaces and removes whole vocabularies.

use super::draft::{Draft, conflict, redirected_but_live};
use super::ledger::{self, Ledger, Members, Rules, Source, Types};
use super::table::IdSet;
use crate::error::RegistryError;
use gptags_format::name::{self, quoted};
use gptags_format::redirects::{DeadEnd, Redirects};
use gptags_format::value::ValueType;
use gptags_format::vocabulary::Vocabulary;
use gptags_format::{limits, suggest};
use std::collections::BTreeMap;

pub(super) struct Change<'a> {
    pub(super) name: &'a str,
    /// It joins the defaults, and its name is only for errors.
    pub(super) for_good: bool,
    /// `None` removes the source.
    pub(super) vocabulary: Option<&'a Vocabulary>,
}

struct Arrival<'a> {
    name: &'a str,
    for_good: bool,
    vocabulary: &'a Vocabulary,
    members: IdSet,
    rules: Rules,
}

impl<'a> Draft<'a> {
    pub(super) fn update(&mut self, changes: Vec<Change<'_>>) -> Result<(), RegistryError> {
        let ledger = self.ledger;
        let named = changes.iter().filter(|change| !change.for_good);
        let leaving: BTreeMap<&str, &Source> =
            named.filter_map(|change| Some((change.name, ledger.sources.get(change.name)?))).collect();
        let mut arrivals: Vec<Arrival<'_>> = Vec::new();
        for Change { name, for_good, vocabulary } in changes {
            let Some(vocabulary) = vocabulary else { continue };
            let rules = Rules { types: Vec::new(), redirects: vocabulary.redirects.clone() };
            arrivals.push(Arrival { name, for_good, vocabulary, members: IdSet::default(), rules });
        }
        let touches = |arrivals: &[Arrival<'_>], has: fn(&Rules) -> bool| {
            leaving.values().map(|source| &source.rules).chain(arrivals.iter().map(|new| &new.rules)).any(has)
        };
        if touches(&arrivals, |rules| !rules.redirects.is_empty()) {
            let redirects = join_redirects(all_rules(ledger, &leaving, &arrivals), !arrivals.is_empty())?;
            self.edits.redirects = Some(redirects).filter(|new| new.as_map() != ledger.redirects.as_map());
        }
        leaving.iter().for_each(|(name, source)| self.take_out(name, source));
        arrivals.iter_mut().try_for_each(|new| self.add_named(new))?;
        self.check_count()?;
        let found = self.find_old_ids(arrivals.iter().flat_map(|new| &new.members).copied().collect());
        if !arrivals.is_empty() {
            found?;
        }
        arrivals.iter_mut().try_for_each(|new| self.add_nameless(new))?;
        self.check_count()?;
        arrivals.iter().try_for_each(|new| self.check_rules(new))?;
        if touches(&arrivals, |rules| !rules.types.is_empty()) {
            self.edits.types = Some(join_types(all_rules(ledger, &leaving, &arrivals))?);
        }
        for Arrival { name, for_good, members, rules, .. } in arrivals {
            match for_good {
                true => self.edits.for_good.push(rules),
                false => {
                    self.edits.sources.push((name.into(), Some(Source { members: Members::Added(members), rules })))
                }
            }
        }
        Ok(())
    }

    fn take_out(&mut self, name: &str, source: &Source) {
        let tables = self.view.tables();
        match &source.members {
            Members::Baked(file) => ledger::baked_members(tables, file)
                .into_iter()
                .for_each(|index| self.edit(tables.id(index), |account| account.dropped += 1)),
            Members::Added(ids) => ids.iter().for_each(|&id| self.edit(id, |account| account.sources -= 1)),
        }
        self.edits.sources.push((name.to_owned(), None));
    }

    fn declare(&mut self, id: u64, for_good: bool) {
        self.edit(id, |account| {
            account.masked = false;
            account.for_good |= for_good;
            account.sources += u32::from(!for_good);
        });
    }

    fn add_named(&mut self, new: &mut Arrival<'_>) -> Result<(), RegistryError> {
        new.vocabulary.names().try_for_each(|name| self.gather(name, &mut new.members))?;
        new.members.iter().for_each(|&id| self.declare(id, new.for_good));
        for (name, &ty) in &new.vocabulary.types {
            new.rules.types.push((self.follow(name)?.into_owned(), ty));
        }
        Ok(())
    }

    /// A tag without a name can follow a redirect only by its id, so this comes after the old ids are known.
    fn add_nameless(&mut self, new: &mut Arrival<'_>) -> Result<(), RegistryError> {
        let tags = new.vocabulary.tags.iter().enumerate();
        for (index, tag) in tags.filter(|(_, tag)| tag.name.is_none()) {
            let today = |id| self.target(id).unwrap_or(id);
            let (id, parent) = (today(tag.id), today(new.vocabulary.parent_id(index)));
            if id == tag.id {
                self.introduce(id, parent, None)?;
            }
            let lineage = std::iter::successors(Some(id), |&id| Some(self.identity(id)?.0).filter(|&above| above != 0));
            let lineage: Vec<u64> = lineage.collect();
            if lineage.len() > limits::SEGMENTS {
                let message = format!("redirects put the tag {id} deeper than the limit of {}", limits::SEGMENTS);
                return Err(RegistryError::Limit { message });
            }
            lineage.into_iter().filter(|&id| new.members.insert(id)).for_each(|id| self.declare(id, new.for_good));
        }
        Ok(())
    }

    /// Checks that the types and redirects of a source are about tags that exist.
    fn check_rules(&self, new: &Arrival<'_>) -> Result<(), RegistryError> {
        let missing = |what: String, name: &str| {
            let advice = suggest::did_you_mean(&self.view.nearest(name));
            let advice = advice.as_deref().unwrap_or("list it, or first add the source that does");
            let message = format!("{what} in {}, but {} is not a tag; {advice}", new.name, quoted(name));
            Err(RegistryError::Missing { message })
        };
        if let Some((name, _)) = new.rules.types.iter().find(|(name, _)| !self.is_present(name::id(name))) {
            return missing(format!("`{name}` has a type"), name);
        }
        // The game's code was compiled with the types of its baked tags, so only a reload of its files may change one.
        let tables = self.view.tables();
        let is_reload = !new.for_good && tables.sources.iter().any(|baked| baked.path == new.name);
        for (name, ty) in new.rules.types.iter().filter(|_| !is_reload) {
            let (id, now) = (name::id(name), self.view.value_type(name::id(name)));
            let was_present = self.ledger.is_present(tables, id, self.ledger.account(id));
            if tables.index(id).is_some() && was_present && *ty != now && now == ValueType::U64 {
                return conflict(format!("`{name}` has two types: {ty} in {} and u64 in the game; keep one", new.name));
            }
        }
        for old in new.rules.redirects.keys() {
            if self.is_present(name::id(old)) {
                return redirected_but_live(old);
            }
            if !self.target(name::id(old)).is_some_and(|target| self.is_present(target)) {
                return match self.redirects().dead_end(old) {
                    DeadEnd::At(end) => missing(format!("`{old}` is redirected"), &end),
                    DeadEnd::Loop => {
                        conflict(format!("the redirect of `{old}` in {} leads into a loop; remove one step", new.name))
                    }
                };
            }
        }
        Ok(())
    }
}

/// The name and the rules of each source after a change.
fn all_rules<'r>(
    ledger: &'r Ledger,
    leaving: &BTreeMap<&str, &Source>,
    arrivals: &'r [Arrival<'_>],
) -> impl Iterator<Item = (&'r str, &'r Rules)> {
    let staying = ledger.sources.iter().filter(|(name, _)| !leaving.contains_key(name.as_str()));
    let staying = staying.map(|(name, source)| (name.as_str(), &source.rules));
    staying.chain([("the defaults", &ledger.for_good)]).chain(arrivals.iter().map(|new| (new.name, &new.rules)))
}

/// The redirects of all sources. Two may send a name different ways if both ways end at the same tag.
fn join_redirects<'r>(
    all: impl Iterator<Item = (&'r str, &'r Rules)>,
    check: bool,
) -> Result<Redirects, RegistryError> {
    let (mut firsts, mut rivals) = (BTreeMap::new(), Vec::new());
    for (source, rules) in all {
        for (old, new) in &rules.redirects {
            let first = *firsts.entry(old).or_insert((source, new));
            if check && first.1 != new {
                rivals.push((old, first, (source, new)));
            }
        }
    }
    let redirects = Redirects::new(firsts.into_iter().map(|(old, (_, new))| (old.clone(), new.clone())).collect());
    match rivals.into_iter().find(|(_, a, b)| redirects.follow(a.1) != redirects.follow(b.1)) {
        Some((old, a, b)) => conflict(format!(
            "`{old}` is redirected twice: to `{}` in {} and to `{}` in {}; keep one",
            b.1, b.0, a.1, a.0
        )),
        None => Ok(redirects),
    }
}

fn join_types<'r>(all: impl Iterator<Item = (&'r str, &'r Rules)>) -> Result<Types, RegistryError> {
    let mut firsts = BTreeMap::new();
    for (source, rules) in all {
        for (name, ty) in &rules.types {
            let (other, first) = *firsts.entry(name).or_insert((source, *ty));
            if first != *ty {
                return conflict(format!("`{name}` has two types: {ty} in {source} and {first} in {other}; keep one"));
            }
        }
    }
    Ok(firsts.into_iter().map(|(name, (_, ty))| (name::id(name), (name.clone(), ty))).collect())
}
