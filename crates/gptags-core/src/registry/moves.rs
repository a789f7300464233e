//! How a tag and its value keep their meaning: from a save, and across a change of the registry.
//!
//! The two are one problem. What an id meant before a change is what a save of that moment would hold for it, so it moves
//! to wherever that save loads afterwards:
//!
//! ```text
//!                    saved as             loads as
//! before   Might: 5 ----------> Might: 5 ----------> Might: 5.0   after, with the history [{ "type": "i32" }]
//! ```
//!
//! A change works out each such [`Move`] once, and the snapshot keeps it with the generation. Whatever knows the
//! generation of its ids, such as a collection or a parsed rule, can then catch up at any later time.
//!
//! | An id from | Is brought up to date by |
//! |---|---|
//! | a save | [`View::load`] |
//! | a known generation | [`View::follow_since`] |
//! | the game's code, which has the baked names | [`View::compiled`] |
//! | anywhere else | [`View::follow`] |

use super::View;
use super::shared_map::IdSet;
use crate::number::Value;
use gptags_format::history::{self, table::Table};
use gptags_format::value::ValueType;

/// Which of several values that come to one tag is kept. The earlier kind is, and then that of the lower id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    Today,
    EarlierMeaning,
    OtherName,
}

/// What becomes of an id and its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Move {
    pub(super) tag: u64,
    /// What a rule about its family is now about. It differs from `tag` if that has become a parent.
    family: u64,
    claim: Claim,
    /// The value passes through all these types, so a save loads the same whether or not it was saved again in between.
    from: ValueType,
    through: &'static [ValueType],
    to: ValueType,
    drops: bool,
    /// Set if the bits stay, but come to be known as a tag (`true`) or cease to be. Unknown bits are those of a save.
    becomes_tag: Option<bool>,
}

impl Move {
    fn keeping(tag: u64, claim: Claim, ty: ValueType) -> Self {
        Self { tag, family: tag, claim, from: ty, through: &[], to: ty, drops: false, becomes_tag: None }
    }

    fn convert(&self, bits: u64) -> u64 {
        let step = |(bits, from), &to| (convert(bits, from, to), to);
        if self.drops { 0 } else { self.through.iter().chain([&self.to]).fold((bits, self.from), step).0 }
    }

    fn changes_nothing_for(&self, id: u64) -> bool {
        let keeps_type = self.through.iter().chain([&self.to]).all(|&ty| ty == self.from);
        [self.tag, self.family] == [id; 2] && keeps_type && !self.drops && self.becomes_tag.is_none()
    }
}

/// The bits of a value in another type, or 0 if it means nothing there.
pub(crate) fn convert(bits: u64, from: ValueType, to: ValueType) -> u64 {
    match history::converts(from, to) {
        _ if from == to => bits,
        true => Value::from_raw(from, bits).to_raw(to).unwrap_or(0),
        false => 0,
    }
}

impl View<'_> {
    /// The ids that histories affect.
    #[inline]
    pub fn history(self) -> Table {
        self.snapshot.history.unwrap_or(self.tables.history)
    }

    /// Where redirects lead an old id, whether or not that tag is live.
    pub(super) fn target(self, old: u64) -> Option<u64> {
        self.snapshot.old_ids.as_ref().map_or_else(|| self.tables.redirect(old), |all| all.get(old).copied())
    }

    /// The tag that an id means today: the live one that redirects lead it to, else itself.
    pub fn follow(self, id: u64) -> u64 {
        if self.is_live(id) {
            return id;
        }
        let history = self.history();
        let target = history.load(history.saved_id(id)).map(|row| row.family).or_else(|| self.target(id));
        target.filter(|&target| self.is_live(target)).unwrap_or(id)
    }

    /// What the game's code means by an id. It still has the baked names after a reload has renamed them.
    #[inline]
    pub fn compiled(self, id: u64) -> u64 {
        if self.trusts_slots() || self.tables.slot(id).is_none() { id } else { self.follow(id) }
    }

    /// [`View::compiled`] for the bits of a tag's value, if they are a tag.
    #[inline]
    pub(crate) fn compiled_value(self, id: u64, bits: u64) -> u64 {
        if !self.trusts_slots() && self.value_type(id) == ValueType::Tag { self.compiled(bits) } else { bits }
    }

    fn loading(self, saved: u64) -> Move {
        let Some(row) = self.history().load(saved) else {
            let tag = self.follow(saved);
            return Move::keeping(
                tag,
                if tag == saved { Claim::Today } else { Claim::OtherName },
                self.value_type(tag),
            );
        };
        let claim = match row.is_own {
            _ if self.history().saved_id(row.tag) == saved => Claim::Today,
            true => Claim::EarlierMeaning,
            false => Claim::OtherName,
        };
        let kept = Move::keeping(row.tag, claim, row.types[row.types.len() - 1]);
        Move { family: row.family, from: row.types[0], through: row.types, drops: row.drops, ..kept }
    }

    /// The tag that a saved id loads as.
    #[inline]
    pub fn load(self, saved: u64) -> u64 {
        self.load_both(saved).0
    }

    /// The tag and the family that a saved id loads as. A tag that has become a parent is still the same family.
    pub fn load_both(self, saved: u64) -> (u64, u64) {
        let loading = self.loading(saved);
        (loading.tag, loading.family)
    }

    /// The type in which a value is saved under an id.
    pub fn saved_type(self, saved: u64) -> ValueType {
        self.loading(saved).from
    }

    /// The id and the bits that a save holds for a tag and its value.
    pub fn save_pair(self, (id, bits): (u64, u64)) -> (u64, u64) {
        let history = self.history();
        (history.saved_id(id), if self.value_type(id) == ValueType::Tag { history.saved_id(bits) } else { bits })
    }

    /// What a saved id and its bits load as.
    pub(crate) fn load_pair(self, (saved, bits): (u64, u64)) -> (u64, Claim, u64) {
        let loading = self.loading(saved);
        let bits = loading.convert(bits);
        (loading.tag, loading.claim, if loading.to == ValueType::Tag { self.load(bits) } else { bits })
    }

    /// Whether a change after a generation has touched an id. It may have, if the generation is another registry's.
    #[inline]
    pub(crate) fn has_changed_since(self, generation: u64, id: u64) -> bool {
        !self.is_own(generation) || self.snapshot.changed_at.get(id).is_some_and(|&at| at > generation)
    }

    /// The first move of an id after a generation, and its own generation.
    pub(super) fn next_move(self, generation: u64, id: u64) -> Option<(u64, Move)> {
        let moves = self.snapshot.moves.get(id).filter(|_| self.is_own(generation))?;
        moves.get(moves.partition_point(|&(at, _)| at <= generation)).copied()
    }

    /// The moves after a generation, of an id and then of what `next` says that it has become.
    fn moves_since(self, generation: u64, id: u64, next: fn(&Move) -> u64) -> impl Iterator<Item = Move> {
        let first = self.next_move(generation, id);
        std::iter::successors(first, move |(at, step)| self.next_move(*at, next(step))).map(|(_, step)| step)
    }

    /// What an id of an earlier generation is now, as a tag and as a family.
    pub fn follow_since(self, generation: u64, id: u64) -> (u64, u64) {
        let end = |next: fn(&Move) -> u64| self.moves_since(generation, id, next).last().map_or(id, |step| next(&step));
        (end(|step| step.tag), end(|step| step.family))
    }

    /// What an id and its bits of an earlier generation are now.
    pub(crate) fn pair_since(self, generation: u64, (mut id, mut bits): (u64, u64)) -> (u64, Claim, u64) {
        // A tag as a value has moves of its own. This is the generation that it is of.
        let (mut claim, mut value_since) = (Claim::Today, generation);
        for step in self.moves_since(generation, id, |step| step.tag) {
            (id, claim, bits) = (step.tag, claim.max(step.claim), step.convert(bits));
            (bits, value_since) = match step.becomes_tag {
                Some(true) => (self.load(bits), self.generation()),
                Some(false) => (self.history().saved_id(self.follow_since(value_since, bits).0), self.generation()),
                None => (bits, value_since),
            };
        }
        (id, claim, if self.value_type(id) == ValueType::Tag { self.follow_since(value_since, bits).0 } else { bits })
    }
}

/// The two sides of one change of the registry.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    pub(super) before: View<'a>,
    pub(super) after: View<'a>,
    /// `Some` if a source has been replaced, as when a designer edits its file, with the tags that are no part of that.
    pub(super) reload: Option<&'a IdSet>,
}

impl Transition<'_> {
    /// Whether the types on the two sides are both meant. A tag that has none may only be waiting for its mod, with a
    /// value from a save that is in the mod's type already.
    fn knows_types(self, id: u64, tag: u64) -> bool {
        let is_typed = |view: View<'_>, id| view.node(id).is_some_and(|node| node.value_type.is_some());
        let is_edited = self.reload.is_some_and(|apart| !apart.contains(&id) && !apart.contains(&tag));
        let is_reloaded = is_edited && self.before.is_declared(id) && self.after.is_declared(tag);
        is_reloaded || is_typed(self.before, id) && is_typed(self.after, tag)
    }

    /// Makes a move start from the type that the id has had, which no history need mention.
    fn with_types(self, id: u64, step: Move) -> Option<Move> {
        let from = self.before.value_type(id);
        let step = match from == step.from {
            true => step,
            false if self.knows_types(id, step.tag) => Move { from, through: &[], ..step },
            false if step.from == ValueType::Tag => Move { becomes_tag: Some(true), ..step },
            false => Move { becomes_tag: (from == ValueType::Tag).then_some(false), ..step },
        };
        (!step.changes_nothing_for(id)).then_some(step)
    }

    /// The move of an id, if its meaning changes.
    pub(super) fn of(self, id: u64) -> Option<Move> {
        let Self { before, after, .. } = self;
        let saved = before.history().saved_id(id);
        let (was, now) = (before.loading(saved), after.loading(saved));
        if was.tag != id {
            // It was an old id already.
            return (was.tag != now.tag && now.tag != saved).then_some(now);
        }
        let is_forgotten = saved != id && after.history().load(saved).is_none();
        if is_forgotten && self.knows_types(id, id) && before.load(after.history().saved_id(id)) == id {
            // A change of its type is undone.
            return self.with_types(id, Move::keeping(id, Claim::Today, after.value_type(id)));
        }
        self.with_types(id, now)
    }

    /// If an old id is a tag again and what it had become is gone, that one and its move back. So when a designer renames
    /// `Mana` to `Magic` and then undoes that, values return to `Mana`, though no redirect leads there.
    pub(super) fn back_to(self, old: u64) -> Option<(u64, Move)> {
        let Self { before, after, reload } = self;
        let (was, saved) = (before.loading(after.history().saved_id(old)), |id| before.history().saved_id(id));
        let is_undone = was.tag != old && before.is_declared(was.tag) && !after.is_declared(was.tag);
        // A mod that has gone may come back, and a value must lose nothing on the way there and back.
        let is_safe = reload.is_some() || was.through.is_empty() && saved(was.tag) == was.tag;
        let step = Move::keeping(old, Claim::OtherName, after.value_type(old));
        let is_stranded = || !after.is_declared(after.load(saved(was.tag)));
        (is_undone && is_safe && after.is_declared(old) && is_stranded())
            .then(|| self.with_types(was.tag, step))?
            .map(|step| (was.tag, step))
    }
}
