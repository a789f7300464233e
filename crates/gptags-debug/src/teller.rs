//! Turns what has happened to holders into records.

use crate::format::{self, Applied, Command, Fact, Pairs, Record};
use gptags::holder::{Read, mix};
use gptags::{Scope, Tag, TagAction, TagChange, TagCollection, TagQuery};
use gptags_effects::{Cause, Effect, EffectEventKind, EffectId, EffectSet, News, Reason, StandIn, Tapped};
use std::collections::HashMap;
use std::panic::Location;
use std::time::Duration;

/// Past so many causes and definitions, the game starts afresh and forgets them.
const MOST_NUMBERED: usize = 10_000;

/// What was last told of a holder.
#[derive(Default)]
pub struct Told {
    pub(crate) number: u32,
    pub(crate) frame: u64,
    pub(crate) current: TagCollection,
    revision: u64,
    /// The set's clock, and how far that was from the game's.
    clock: Option<(u64, u64)>,
    bases: (Pairs, Pairs),
    effects: u64,
}

/// A cause, but for its source and its action.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Effect(Tag),
    Code(&'static Location<'static>),
    Words(&'static str),
}

#[derive(Default)]
pub struct Teller {
    pub(crate) records: Vec<Record>,
    pub(crate) clock: u64,
    /// Whether the clock has followed a set in this frame.
    pub(crate) has_ticked: bool,
    causes: HashMap<Origin, Vec<(Option<TagAction>, u32)>>,
    cause_count: u32,
    definitions: HashMap<Effect, u32>,
}

pub(crate) fn pairs(tags: &TagCollection) -> Pairs {
    tags.iter().map(|(tag, raw)| (tag.id(), raw)).collect()
}

fn nanos(time: Option<Duration>) -> Option<u64> {
    time.map(|time| time.as_nanos() as u64)
}

fn reads_only_own_tags(query: &TagQuery) -> bool {
    let is_of_effects = |read| matches!(read, Read::Base | Read::Stacks | Read::Remaining);
    !query.is_random() && query.uses().all(|used| used.scope == Scope::OWN && !is_of_effects(used.read))
}

impl Told {
    /// Has all but its current values told again.
    pub(crate) fn forget(&mut self) {
        (self.clock, self.bases, self.effects) = Default::default();
    }
}

impl Teller {
    pub(crate) fn start(&mut self, tagbin: Vec<u8>) {
        *self = Self { records: vec![Record::Tags(tagbin)], clock: self.clock, ..Self::default() };
    }

    pub(crate) fn is_full(&self) -> bool {
        self.cause_count as usize + self.definitions.len() > MOST_NUMBERED
    }

    fn number(&mut self, origin: Origin, action: Option<&TagAction>) -> u32 {
        if let Some((_, number)) =
            self.causes.get(&origin).and_then(|all| all.iter().find(|it| it.0.as_ref() == action))
        {
            return *number;
        }
        let (words, effect, place) = match origin {
            Origin::Effect(tag) => (tag.to_string(), Some(tag.id()), None),
            Origin::Code(place) => {
                let words = action.map_or_else(|| "a write".to_owned(), |action| format!("`{action}`"));
                (words, None, Some((place.file().to_owned(), place.line())))
            }
            Origin::Words(words) => (words.to_owned(), None, None),
        };
        self.records.push(Record::Cause(format::Cause { words, effect, place }));
        self.causes.entry(origin).or_default().push((action.cloned(), self.cause_count));
        self.cause_count += 1;
        self.cause_count - 1
    }

    fn cause(&mut self, cause: &Cause) -> u32 {
        let words = match cause {
            Cause::Effect { effect, .. } => return self.number(Origin::Effect(*effect), None),
            Cause::Action { action, place, .. } => return self.number(Origin::Code(place), Some(action)),
            Cause::Write(place) => return self.number(Origin::Code(place), None),
            Cause::Debugger => "the debugger",
            Cause::Range => "its range",
            Cause::Reload => "a reload",
            Cause::Rollback => "a rollback",
            Cause::Network => "the network",
            _ => "a load",
        };
        self.number(Origin::Words(words), None)
    }

    fn change(&mut self, told: &mut Told, TagChange { tag, old, new }: TagChange, cause: u32, source: Option<u64>) {
        told.current.set_raw(tag, new);
        self.records.push(Record::Of(told.number, Fact::Change { tag: tag.id(), old, new, cause, source }));
    }

    fn event(&mut self, told: &Told, text: String, is_refusal: bool, cause: u32, source: Option<u64>) {
        self.records.push(Record::Of(told.number, Fact::Event { text, is_refusal, cause, source }));
    }

    /// Tells the changes that no log has explained.
    pub(crate) fn differences(&mut self, told: &mut Told, now: &TagCollection, words: &'static str) {
        if told.current != *now {
            let cause = self.number(Origin::Words(words), None);
            for change in Vec::from_iter(now.changes_since(&told.current)) {
                self.change(told, change, cause, None);
            }
        }
    }

    /// Does what the editor asks, and tells of it. `run` is not given an action that does not parse.
    pub(crate) fn obey(&mut self, told: &Told, command: &Command, run: impl FnOnce(&TagAction) -> Result<(), String>) {
        let outcome = match command {
            Command::Run(text) => text
                .parse()
                .map_err(|error| format!("{error}"))
                .and_then(|action| run(&action))
                .map(|()| format!("runs `{text}`")),
            Command::Revoke(_) => Ok("revokes an effect".to_owned()),
        };
        let (cause, is_refusal) = (self.cause(&Cause::Debugger), outcome.is_err());
        self.event(told, outcome.unwrap_or_else(|why| why), is_refusal, cause, None);
    }

    pub(crate) fn obey_on_set(&mut self, told: &mut Told, set: &mut EffectSet, command: &Command) {
        set.set_stand_in(Some(StandIn { folder: file!().trim_end_matches("teller.rs"), place: None }));
        // The set tells of its own refusals.
        self.obey(told, command, |action| Ok(_ = set.run(action)));
        if let Command::Revoke(id) = command {
            set.revoke(EffectId::from_raw(*id));
        }
        set.set_stand_in(None);
    }

    /// Tells all that has happened to a set since it was last told of.
    pub(crate) fn set(&mut self, told: &mut Told, set: &mut EffectSet) {
        set.refresh();
        let (tap, was_tapped) = set.tap();
        let has_news = !tap.kept.is_empty();
        if has_news {
            self.records.extend((tap.dropped > 0).then(|| Record::Dropped(std::mem::take(&mut tap.dropped))));
            tap.kept.drain(..).for_each(|tapped| self.tapped(told, tapped));
        }
        // Most games advance all sets alike, so the time of one stands for all, and only a set that differs is told again.
        if let Some((before, _)) = told.clock.filter(|_| was_tapped && !self.has_ticked) {
            let step = set.clock().wrapping_sub(before);
            (self.clock, self.has_ticked) =
                (self.clock.wrapping_add(if step >> 63 == 0 { step } else { 0 }), step != 0);
        }
        let lead = set.clock().wrapping_sub(self.clock);
        let is_in_step = told.clock.replace((set.clock(), lead)).is_some_and(|(_, before)| before == lead);
        if is_in_step && was_tapped && !has_news && told.revision == set.revision() && told.current == *set.tags() {
            return;
        }
        told.revision = set.revision();
        self.differences(told, set.tags(), "a new set in its place, or changes that were dropped");
        let bases = set.base().changes_since(set.tags()).map(|change| (change.tag.id(), change.new));
        let bases = (bases.collect(), pairs(set.debts()));
        if bases != told.bases {
            self.records.push(Record::Of(told.number, Fact::Bases(bases.0.clone(), bases.1.clone())));
            told.bases = bases;
        }
        self.effects(told, set);
    }

    fn effects(&mut self, told: &mut Told, set: &EffectSet) {
        let summary = set.applications().fold(0, |hash, it| {
            let end = nanos(it.remaining).map_or(0, |left| left.wrapping_add(self.clock));
            [it.id.to_raw(), it.source, end, it.is_suspended.into(), it.source_tags.checksum()]
                .into_iter()
                .fold(hash, mix)
        });
        if std::mem::replace(&mut told.effects, summary) == summary {
            return;
        }
        let applications = Vec::from_iter(set.applications().map(|it| {
            let next = self.definitions.len() as u32;
            let definition = *self.definitions.entry(it.effect.clone()).or_insert_with(|| {
                self.records.push(Record::Definition(postcard::to_allocvec(it.effect).unwrap_or_default()));
                next
            });
            let [remaining, duration, until_period] = [it.remaining, it.duration, it.until_period].map(nanos);
            let (id, effect, source_tags) = (it.id.to_raw(), it.effect.tag().id(), pairs(it.source_tags));
            let (source, is_suspended) = (it.source, it.is_suspended);
            Applied { id, effect, definition, source, source_tags, remaining, duration, until_period, is_suspended }
        }));
        self.records.push(Record::Of(told.number, Fact::Effects { clock: self.clock, applications }));
    }

    fn tapped(&mut self, told: &mut Told, tapped: Tapped) {
        match tapped {
            Tapped::News(News::Log(entry)) => {
                let cause = self.cause(&entry.cause);
                self.change(told, entry.change, cause, entry.cause.source());
            }
            // A period that does anything has its changes told.
            Tapped::News(News::Effect(event)) if event.kind == EffectEventKind::Period => {}
            Tapped::News(News::Effect(event)) => {
                let cause = self.number(Origin::Effect(event.effect), None);
                let is_refusal = matches!(event.kind, EffectEventKind::Refused(_) | EffectEventKind::Failed(_));
                let text = match &event.kind {
                    // Only its own tags are known as of that moment.
                    EffectEventKind::Refused(Reason::Blocked(query)) if reads_only_own_tags(query) => {
                        format!("{event}\n{}", query.explain(&told.current))
                    }
                    _ => event.to_string(),
                };
                self.event(told, text, is_refusal, cause, Some(event.source));
            }
            Tapped::Refusal(refusal, cause) => {
                let (source, cause) = (cause.source().filter(|&source| source != 0), self.cause(&cause));
                self.event(told, format!("an action is refused\n{refusal}"), true, cause, source);
            }
        }
    }
}
