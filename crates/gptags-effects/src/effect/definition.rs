//! What follows from an effect's fields, worked out once.

use super::{Fields, Modifier, Reads, unregistered};
use crate::hash::mix;
use crate::nanos::{self, NEVER};
use gptags::holder::{Read, TagUse};
use gptags::{Scope, Tag};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub(crate) struct Definition {
    pub fields: Fields,
    /// Nanoseconds, or [`NEVER`]; `None` if that depends on tags.
    pub duration: Option<u64>,
    /// Likewise.
    pub period: Option<u64>,
    /// By their tags.
    pub modifiers: Box<[Modifier]>,
    /// The tags that it grants or modifies, each once.
    pub targets: Box<[Tag]>,
    /// What its modifiers and its `active_while` read of the set's own tags.
    pub reads: Reads,
    /// What its `active_while` alone reads of them.
    pub suspension_reads: Reads,
    /// What its `until`, its reactions and its `period` wait for.
    pub watches: Reads,
    /// Whether it has any of those.
    pub is_watchful: bool,
    /// All that it reads of its source, and what of that it reads after it has started.
    pub source_reads: [Reads; 2],
    /// The effects that it applies, and which of those after it has started.
    pub applies: [Box<[Tag]>; 2],
    /// Equal for equal effects, on every platform.
    pub fingerprint: u64,
    /// Whether it has been in the library. A game that still applies it after a reload means its successor.
    pub is_from_library: AtomicBool,
    /// That of the registry when it was made, of which its bare tags are.
    pub(super) generation: u64,
    /// The stamp under which every tag of it was last found to be registered.
    pub(super) registered_at: AtomicU64,
}

/// Each use of a tag in a rule, with the name of its field.
fn uses<'a>(fields: &'a Fields, modifiers: &'a [Modifier]) -> impl Iterator<Item = (&'static str, TagUse)> + 'a {
    fn of(field: &'static str, uses: impl Iterator<Item = TagUse>) -> impl Iterator<Item = (&'static str, TagUse)> {
        uses.map(move |used| (field, used))
    }
    let Fields { on_start, each_period, on_expiry, on_end, blocked_by, active_while, until, reactions, .. } = fields;
    let actions = [("on_start", on_start), ("each_period", each_period), ("on_expiry", on_expiry), ("on_end", on_end)];
    let queries = [("blocked_by", blocked_by), ("active_while", active_while), ("until", until)];
    of("modifiers", modifiers.iter().flat_map(|modifier| modifier.rule.uses()))
        .chain(of("seconds", fields.seconds.uses()))
        .chain(of("period", fields.period.uses()))
        .chain(actions.into_iter().flat_map(|(field, action)| of(field, action.uses())))
        .chain(queries.into_iter().flat_map(|(field, query)| of(field, query.uses())))
        .chain(of("reactions", reactions.iter().flat_map(|it| it.when.uses().chain(it.r#do.0.uses()))))
}

impl Definition {
    pub(super) fn new(fields: Fields) -> Self {
        let mut modifiers: Box<[_]> = fields.modifiers.iter().map(Modifier::new).collect();
        modifiers.sort_by_key(|modifier| modifier.tag);
        let mut targets = fields.grants.clone();
        targets.extend(modifiers.iter().map(|modifier| modifier.tag));
        targets.sort_unstable();
        targets.dedup();

        let all = Vec::from_iter(uses(&fields, &modifiers));
        let of = |wanted: fn(&str) -> bool| all.iter().filter(move |(field, _)| wanted(field)).map(|(_, used)| *used);
        let lifetimes = [of(|_| true), of(|field| !matches!(field, "on_start" | "blocked_by" | "seconds"))];
        let whens = fields.reactions.iter().flat_map(|reaction| reaction.when.uses());
        let mut watches = Reads::new(Scope::OWN, whens.chain(fields.until.uses()).chain(fields.period.uses()));
        for changed in fields.reactions.iter().map(|reaction| reaction.changed).filter(|tag| tag.is_valid()) {
            watches.add(changed);
        }

        let [duration, period] = [&fields.seconds, &fields.period].map(|amount| match amount.is_none() {
            true => Some(NEVER),
            false => amount.constant().and_then(nanos::from_seconds),
        });
        let named = fields.grants.iter().copied().chain(all.iter().map(|(_, used)| used.tag)).map(Tag::id);
        let constants = modifiers.iter().filter_map(|modifier| Some(modifier.constant?.to_f64()));
        let constants = constants.filter(|constant| !constant.is_nan()).map(f64::to_bits);
        Self {
            fingerprint: named.chain(constants).chain([duration.unwrap_or(NEVER)]).fold(fields.tag.id(), mix),
            duration,
            period,
            targets: targets.into(),
            reads: Reads::new(Scope::OWN, of(|field| matches!(field, "modifiers" | "active_while"))),
            suspension_reads: Reads::new(Scope::OWN, fields.active_while.uses()),
            watches,
            is_watchful: !fields.reactions.is_empty() || !fields.until.is_empty() || period.is_none(),
            source_reads: lifetimes.clone().map(|uses| Reads::new(Scope::SOURCE, uses)),
            applies: lifetimes.map(|uses| uses.filter(|used| used.read == Read::Effect).map(|used| used.tag).collect()),
            is_from_library: AtomicBool::new(false),
            generation: gptags::registry::generation(),
            registered_at: AtomicU64::new(NEVER),
            modifiers,
            fields,
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = (&'static str, TagUse)> {
        uses(&self.fields, &self.modifiers)
    }

    #[inline]
    pub fn modifiers_of(&self, tag: Tag) -> &[Modifier] {
        let later = &self.modifiers[self.modifiers.partition_point(|modifier| modifier.tag < tag)..];
        &later[..later.partition_point(|modifier| modifier.tag == tag)]
    }

    /// Whether every tag that it names is registered and has not moved, under the present [stamp](crate::library::stamp).
    #[inline]
    pub fn is_registered(&self, stamp: u64) -> bool {
        self.registered_at.load(Ordering::Relaxed) == stamp || self.look_up_tags(stamp)
    }

    /// Whether a change of the registry has given one of its tags another id.
    pub(super) fn has_moved(&self) -> bool {
        let read = [&self.reads, &self.watches, &self.source_reads[0]].into_iter().flat_map(Reads::tags);
        let mut tags = read.chain(self.targets.iter().chain(&self.applies[0]).chain([&self.fields.tag]).copied());
        self.generation != gptags::registry::generation() && tags.any(|tag| tag.follow_since(self.generation) != tag)
    }

    #[cold]
    fn look_up_tags(&self, stamp: u64) -> bool {
        let Fields { tag, grants, .. } = &self.fields;
        let mut plain = grants.iter().chain(&self.watches.exact).chain([tag]);
        let is_registered = plain.all(|tag| tag.is_registered()) && unregistered(self.uses().map(|it| it.1)).is_none();
        let is_registered = is_registered && !self.has_moved();
        if is_registered {
            self.registered_at.store(stamp, Ordering::Relaxed);
        }
        is_registered
    }
}
