//! The bytes of a delta: the new value of each tag that changed, where 0 means that it left.
//!
//! ```text
//! no change                    no bytes
//! one tag that the table has   1  position  value
//! anything else                0  listed-count  unlisted-count  all-ones  (gap value)...  (id value)...
//! ```
//!
//! A *listed* tag is one that the table has. Both lists ascend, and with the all-ones flag they have no values. The
//! manual's page on replication has the code of each field.

use crate::bits::{BitReader, BitWriter};
use crate::positions::{PAST_THE_TABLE, Positions};
use crate::{NetError, value};
use gptags::{Tag, TagChange, TagCollection, ValueType};

/// What the start of a delta says of its changes.
#[derive(Clone, Copy, PartialEq)]
struct Header {
    listed: u64,
    unlisted: u64,
    /// Every new value is 1 in its type.
    all_ones: bool,
}

impl Header {
    const EMPTY: Self = Self { listed: 0, unlisted: 0, all_ones: true };

    fn is_single(self) -> bool {
        self.listed == 1 && self.unlisted == 0
    }

    #[inline]
    fn count(&mut self, change: &Change) {
        match change.position {
            Some(_) => self.listed += 1,
            None => self.unlisted += 1,
        }
        self.all_ones &= change.raw == value::one(change.value_type);
    }
}

/// A change with what the table says of its tag.
struct Change {
    tag: Tag,
    raw: u64,
    position: Option<usize>,
    value_type: ValueType,
}

impl Change {
    #[inline]
    fn new(positions: &Positions, tag: Tag, raw: u64) -> Self {
        let position = positions.find(tag);
        let value_type = position.map_or(ValueType::U64, |position| positions.rows()[position].value_type);
        Self { tag, raw, position, value_type }
    }
}

/// Appends the delta from `base` to `now`. `to_send` gives the value to send for a change, or `None` to leave it out.
///
/// The changes are gone through once to count them and again to write them, so that they need not be stored.
pub(crate) fn write(
    positions: &Positions,
    base: &TagCollection,
    now: &TagCollection,
    to_send: impl Fn(TagChange) -> Option<u64>,
    out: &mut Vec<u8>,
) {
    let changes = || now.changes_since(base).filter_map(|it| Some(Change::new(positions, it.tag, to_send(it)?)));
    let start = out.len();
    loop {
        let (mut header, mut last) = (Header::EMPTY, None);
        changes().for_each(|change| header.count(last.insert(change)));
        let Some(last) = last else { return };
        let mut writer = BitWriter::new(out);
        writer.flag(header.is_single());
        if let (true, Some(position)) = (header.is_single(), last.position) {
            positions.write(&mut writer, position);
            value::write(&mut writer, positions, last.value_type, last.raw);
            return writer.finish();
        }
        if write_lists(&mut writer, positions, header, changes) == header {
            return writer.finish();
        }
        // Another thread changed the registry after the counting, and with it which tags are hidden.
        out.truncate(start);
    }
}

/// Writes the header and both lists from changes by ascending id, and returns the header that describes what it wrote.
#[inline(never)]
fn write_lists<I: Iterator<Item = Change>>(
    writer: &mut BitWriter<'_>,
    positions: &Positions,
    header: Header,
    changes: impl Fn() -> I,
) -> Header {
    writer.count(header.listed);
    writer.count(header.unlisted);
    writer.flag(header.all_ones);

    let mut written = Header::EMPTY;
    let mut write_value = |writer: &mut BitWriter<'_>, change: &Change| {
        written.count(change);
        if !header.all_ones {
            value::write(writer, positions, change.value_type, change.raw);
        }
    };
    let gap_bits = positions.gap_bits(header.listed);
    let mut next_position = 0;
    for change in changes() {
        let Some(position) = change.position else { continue };
        writer.gap((position - next_position) as u64, gap_bits);
        next_position = position + 1;
        write_value(writer, &change);
    }
    if header.unlisted > 0 {
        for change in changes().filter(|change| change.position.is_none()) {
            writer.bits(change.tag.id(), 64);
            write_value(writer, &change);
        }
    }
    written
}

/// The changes of a delta, once all of it has been found sound. It allocates nothing.
pub(crate) fn read<'a>(
    positions: &'a Positions,
    bytes: &'a [u8],
) -> Result<impl Iterator<Item = (Tag, u64)> + Clone + 'a, NetError> {
    let mut decoder = Decoder::new(positions, bytes)?;
    let mut trial = decoder.clone();
    while trial.next_change()?.is_some() {}
    trial.reader.finish()?;
    Ok(std::iter::from_fn(move || decoder.next_change().ok().flatten()))
}

#[derive(Clone)]
struct Decoder<'a> {
    positions: &'a Positions,
    reader: BitReader<'a>,
    /// The changes that are still to be read.
    left: Header,
    /// `None` in the short form for one tag.
    gap_bits: Option<u32>,
    next_position: usize,
    last_unlisted: Tag,
}

impl<'a> Decoder<'a> {
    fn new(positions: &'a Positions, bytes: &'a [u8]) -> Result<Self, NetError> {
        let mut reader = BitReader::new(bytes);
        let (left, gap_bits) = if bytes.is_empty() {
            (Header::EMPTY, None)
        } else if reader.flag()? {
            (Header { listed: 1, unlisted: 0, all_ones: false }, None)
        } else {
            let header = Header { listed: reader.count()?, unlisted: reader.count()?, all_ones: reader.flag()? };
            if header.listed <= 1 && header.unlisted == 0 {
                return Err(reader.error("a list of changes is too short to be one"));
            }
            (header, Some(positions.gap_bits(header.listed)))
        };
        Ok(Self { positions, reader, left, gap_bits, next_position: 0, last_unlisted: Tag::NONE })
    }

    fn next_change(&mut self) -> Result<Option<(Tag, u64)>, NetError> {
        let (tag, value_type) = if self.left.listed > 0 {
            self.left.listed -= 1;
            self.listed_tag()?
        } else if self.left.unlisted > 0 {
            self.left.unlisted -= 1;
            (self.unlisted_tag()?, ValueType::U64)
        } else {
            return Ok(None);
        };
        let raw = if self.left.all_ones {
            value::one(value_type)
        } else {
            value::read(&mut self.reader, self.positions, value_type)?
        };
        Ok(Some((tag, raw)))
    }

    fn listed_tag(&mut self) -> Result<(Tag, ValueType), NetError> {
        let row = match self.gap_bits {
            None => self.positions.read(&mut self.reader)?,
            Some(gap_bits) => {
                let rest = &self.positions.rows()[self.next_position..];
                let gap = self.reader.gap(gap_bits, rest.len() as u64)? as usize;
                self.next_position += gap + 1;
                rest.get(gap).ok_or_else(|| self.reader.error(PAST_THE_TABLE))?
            }
        };
        Ok((row.local_tag(), row.value_type))
    }

    fn unlisted_tag(&mut self) -> Result<Tag, NetError> {
        let tag = Tag::from_id(self.reader.bits(64)?);
        if tag <= self.last_unlisted {
            return Err(self.reader.error("the ids are not in ascending order"));
        }
        if self.positions.find(tag).is_some() {
            return Err(self.reader.error("a tag that the table has is given by its id"));
        }
        self.last_unlisted = tag;
        Ok(tag)
    }
}
