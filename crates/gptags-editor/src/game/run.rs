//! The last while of one run of a game: what it told, and from that each holder as it was in any frame.

use super::recording::{Fact, Names, Reader, Tags, Told};
use gptags_debug::format::{Applied, Command, Frame, Pairs};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

/// Past this much memory, the oldest frames are forgotten.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Default)]
pub(super) struct Holder {
    /// The id of its set.
    pub id: u64,
    pub has_effects: bool,
    pub is_gone: bool,
    pub values: BTreeMap<u64, u64>,
    /// Those that differ from the values.
    pub bases: Pairs,
    pub debts: Pairs,
    pub applications: Vec<Applied<Arc<[u8]>>>,
    /// When the applications had the times that they have here.
    pub clock: u64,
}

pub(super) type Holders = BTreeMap<u32, Holder>;

fn follow(holders: &mut Holders, told: &Told) {
    let holder = holders.entry(told.holder).or_default();
    match &told.fact {
        Fact::Is { has_effects, values, source, .. } => {
            let (id, values) = (source.unwrap_or(0), values.iter().copied().collect());
            *holder = Holder { id, has_effects: *has_effects, values, ..Holder::default() };
        }
        Fact::Gone => holder.is_gone = true,
        Fact::Change { tag, new: 0, .. } => _ = holder.values.remove(tag),
        Fact::Change { tag, new, .. } => _ = holder.values.insert(*tag, *new),
        Fact::Bases(bases, debts) => (holder.bases, holder.debts) = (bases.clone(), debts.clone()),
        Fact::Effects { clock, applications } => (holder.clock, holder.applications) = (*clock, applications.clone()),
        Fact::Event { .. } => {}
    }
}

fn size(told: &Told) -> usize {
    size_of::<Told>()
        + match &told.fact {
            Fact::Is { name, values, .. } => name.len() + size_of_val(&**values),
            Fact::Event { text, .. } => text.len(),
            Fact::Bases(bases, debts) => size_of_val(&**bases) + size_of_val(&**debts),
            Fact::Effects { applications, .. } => 2 * size_of_val(&**applications),
            Fact::Gone | Fact::Change { .. } => 0,
        }
}

/// A frame's number, its clock and its tags.
#[derive(Clone, Default)]
pub(super) struct Moment {
    pub frame: u64,
    pub clock: u64,
    pub tags: Arc<Tags>,
}

#[derive(Default)]
pub(super) struct Run {
    pub name: String,
    /// `None` for a recording.
    pub heard_at: Option<Instant>,
    pub warning: Option<String>,
    pub commands: Vec<(u32, Command)>,
    pub reader: Reader,
    pub names: Names,
    pub moments: VecDeque<Moment>,
    pub told: VecDeque<Told>,
    pub has_forgotten: bool,
    /// The holders before all that is told, and after.
    before: Holders,
    pub now: Holders,
    bytes: usize,
}

impl Run {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn add(&mut self, frame: Frame) -> Result<(), String> {
        let (number, clock) = (frame.number, frame.clock);
        if self.moments.back().is_some_and(|last| last.frame >= number) {
            return Err("its frames do not ascend".to_owned());
        }
        let mut told = self.reader.read(frame)?;
        // After a gap, the holders that went meanwhile are told by their absence.
        if self.moments.back().is_some_and(|last| last.frame + 1 < number) {
            let present = std::collections::HashSet::<_>::from_iter(told.iter().map(|told| told.holder));
            let missing = self.now.iter().filter(|(number, holder)| !holder.is_gone && !present.contains(number));
            told.extend(missing.map(|(&holder, _)| Told {
                frame: number,
                holder,
                fact: Fact::Gone,
                tags: Arc::default(),
            }));
        }
        for told in told {
            self.names.note(&told);
            follow(&mut self.now, &told);
            self.bytes += size(&told);
            self.told.push_back(told);
        }
        self.moments.push_back(Moment { frame: number, clock, tags: self.reader.tags.clone().unwrap_or_default() });
        self.bytes += size_of::<Moment>();
        while self.bytes > MOST_BYTES && self.moments.len() > 1 {
            self.forget_a_frame();
        }
        Ok(())
    }

    fn forget_a_frame(&mut self) {
        let Some(Moment { frame, .. }) = self.moments.pop_front() else { return };
        (self.has_forgotten, self.bytes) = (true, self.bytes - size_of::<Moment>());
        let count = self.told.partition_point(|told| told.frame <= frame);
        for told in self.told.drain(..count) {
            self.bytes -= size(&told);
            follow(&mut self.before, &told);
            if matches!(told.fact, Fact::Gone) {
                self.before.remove(&told.holder);
                self.now.remove(&told.holder);
                self.names.forget(told.holder);
            }
        }
    }

    /// The frame that is kept at or before this one, or else the first.
    pub fn moment(&self, frame: u64) -> Moment {
        let after = self.moments.partition_point(|moment| moment.frame <= frame);
        self.moments.get(after.saturating_sub(1)).cloned().unwrap_or_default()
    }

    /// All that is told up to the end of a frame.
    pub fn until(&self, frame: u64) -> impl DoubleEndedIterator<Item = &Told> {
        self.told.range(..self.told.partition_point(|told| told.frame <= frame))
    }

    pub fn holders_at(&self, frame: u64) -> Holders {
        let mut holders = self.before.clone();
        self.until(frame).for_each(|told| follow(&mut holders, told));
        holders
    }
}
