//! A whole set, for the client that predicts it.
//!
//! ```text
//! next-id: count  seed: 0 | 1 64 bits  applications: count  (id: count  tag  source  3 times  state)...  base: state  debts: state
//! state:  length: count  the bytes of `encode_state`
//! ```

use super::codes::{read_source, read_tag, read_time, write_source, write_tag, write_time};
use crate::bits::{BitReader, BitWriter};
use crate::{NetError, NetTable};
use gptags::TagCollection;
use gptags_effects::{Cause, EffectId, EffectSet, Part, Parts, library};

impl NetTable {
    /// All of a set that a client needs to run it: the base, the timers, what effects read of their sources, and the seed.
    ///
    /// Effects travel by their tags. One that is hidden, depends on a hidden tag, or is not the library's, is left out, and what it does to visible
    /// values now goes into their bases. A table that hides anything numbers the applications afresh.
    pub fn encode_set(&self, set: &EffectSet) -> Vec<u8> {
        let parts = self.visible_parts(set);
        let mut bytes = Vec::new();
        let mut writer = BitWriter::new(&mut bytes);
        let write_state = |writer: &mut BitWriter<'_>, tags: &TagCollection| {
            let state = self.encode_state(&self.visible(tags));
            writer.count(state.len() as u64);
            state.into_iter().for_each(|byte| writer.bits(byte.into(), 8));
        };
        writer.count(parts.next_id);
        writer.flag(parts.seed != 0);
        writer.bits(parts.seed, if parts.seed == 0 { 0 } else { 64 });
        writer.count(parts.applications.len() as u64);
        for part in &parts.applications {
            writer.count(part.id.to_raw());
            write_tag(&mut writer, self.positions(), part.effect.tag());
            write_source(&mut writer, part.source);
            for time in [part.nanos_remaining, part.nanos_in_all, part.nanos_until_period] {
                write_time(&mut writer, time);
            }
            write_state(&mut writer, &part.source_tags);
        }
        write_state(&mut writer, &parts.base);
        write_state(&mut writer, &parts.debts);
        writer.finish();
        bytes
    }

    fn visible_parts(&self, set: &EffectSet) -> Parts {
        let mut parts = set.to_parts();
        let is_the_librarys = |part: &Part| library::get(part.effect.tag()).is_some_and(|it| it == part.effect);
        let is_shown =
            |part: &Part| part.effect.deciding_tags().chain([part.effect.tag()]).all(|tag| self.shows_name(tag));
        parts.applications.retain(|part| is_shown(part) && is_the_librarys(part));
        if self.visibility.shows_everything() && parts.applications.len() == set.applications().len() {
            return parts;
        }
        let sources = parts.applications.iter_mut().map(|part| &mut part.source_tags);
        sources.chain([&mut parts.base, &mut parts.debts]).for_each(|tags| *tags = self.visible(tags));
        parts.renumber();
        if let Ok(mut rest) = EffectSet::from_parts(&parts, Cause::Network) {
            rest.make_up_for(|shown| self.assign(&self.visible(set.tags()), shown));
            parts = rest.to_parts();
        }
        parts
    }

    /// Reads the bytes of [`encode_set`](Self::encode_set), with the definitions of this program's library.
    pub fn decode_set(&self, bytes: &[u8]) -> Result<EffectSet, NetError> {
        let (mut reader, mut parts) = (BitReader::new(bytes), Parts::default());
        let read_state = |reader: &mut BitReader<'_>| {
            let state = (0..reader.count()?).map(|_| Ok(reader.bits(8)? as u8)).collect::<Result<Vec<_>, _>>()?;
            let mut tags = TagCollection::new();
            self.apply_state(&state, &mut tags).map(|()| tags)
        };
        parts.next_id = reader.count()?;
        parts.seed = if reader.flag()? { reader.bits(64)? } else { 0 };
        for _ in 0..reader.count()? {
            let (id, tag) = (EffectId::from_raw(reader.count()?), read_tag(&mut reader, self.positions())?);
            let unknown = || NetError::Set { problem: format!("this program's library has no effect {tag}") };
            parts.applications.push(Part {
                id,
                effect: library::get(tag).ok_or_else(unknown)?,
                source: read_source(&mut reader)?,
                nanos_remaining: read_time(&mut reader)?,
                nanos_in_all: read_time(&mut reader)?,
                nanos_until_period: read_time(&mut reader)?,
                source_tags: read_state(&mut reader)?,
                follows_library: true,
            });
        }
        (parts.base, parts.debts) = (read_state(&mut reader)?, read_state(&mut reader)?);
        reader.finish()?;
        EffectSet::from_parts(&parts, Cause::Network).map_err(|problem| NetError::Set { problem })
    }
}
