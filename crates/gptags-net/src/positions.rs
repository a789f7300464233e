//! The position of each tag of a vocabulary, which is its rank by id.
//!
//! A collection gives its changes by ascending id. They are therefore in order of position too, and can be written as
//! gaps without being sorted.

use crate::NetError;
use crate::bits::{BitReader, BitWriter};
use gptags::{Tag, ValueType, Vocabulary};

pub(crate) const PAST_THE_TABLE: &str = "a position is past the end of the table";

/// What the table knows of one tag.
pub(crate) struct Row {
    pub(crate) tag: Tag,
    pub(crate) parent: Option<Tag>,
    pub(crate) value_type: ValueType,
}

impl Row {
    /// The tag that this program knows it as, which differs if it has been renamed here but not on the server.
    pub(crate) fn local_tag(&self) -> Tag {
        if self.tag.is_registered() { self.tag } else { self.tag.follow_redirects() }
    }
}

pub(crate) struct Positions {
    rows: Vec<Row>,
    /// For each value of an id's top bits, the first position whose id has at least those; then the number of rows.
    /// Ids are hashes, so few share their top bits.
    starts: Vec<u32>,
    /// How many bits of an id lie below those top bits.
    shift: u32,
    /// How many bits a position takes when it is written by itself.
    width: u32,
}

impl Positions {
    pub(crate) fn new(vocabulary: &Vocabulary) -> Self {
        // A tag without a name has only the parent that the registry knows.
        let row = |tag: Tag| Row { tag, parent: tag.parent(), value_type: ValueType::default() };
        let mut rows: Vec<Row> = vocabulary.tags().map(row).collect();
        rows.sort_unstable_by_key(|row| row.tag);

        let width = rows.len().next_power_of_two().ilog2();
        let shift = 63 - width;
        let start = |top_bits: u64| rows.partition_point(|row| row.tag.id() >> shift < top_bits) as u32;
        let starts = (0..=2 << width).map(start).collect();
        let mut positions = Self { rows, starts, shift, width };

        for name in vocabulary.names() {
            if let Some(position) = positions.find(Tag::from_name(name)) {
                positions.rows[position].parent = name.rsplit_once('.').map(|(parent, _)| Tag::from_name(parent));
            }
        }
        for (name, value_type) in vocabulary.types() {
            if let Some(position) = positions.find(Tag::from_name(name)) {
                positions.rows[position].value_type = value_type;
            }
        }
        positions
    }

    #[inline]
    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    #[inline]
    pub(crate) fn find(&self, tag: Tag) -> Option<usize> {
        let top_bits = (tag.id() >> self.shift) as usize;
        let (start, end) = (self.starts[top_bits] as usize, self.starts[top_bits + 1] as usize);
        self.rows[start..end].binary_search_by_key(&tag, |row| row.tag).ok().map(|offset| start + offset)
    }

    /// Whether the table has a tag under a family, whatever the registry says now.
    pub(crate) fn is_under(&self, tag: Tag, family: Tag) -> bool {
        let parent = |tag: &Tag| self.rows[self.find(*tag)?].parent;
        std::iter::successors(parent(&tag), parent).any(|ancestor| ancestor == family)
    }

    /// Writes one position by itself.
    #[inline]
    pub(crate) fn write(&self, writer: &mut BitWriter<'_>, position: usize) {
        writer.bits(position as u64, self.width);
    }

    pub(crate) fn read(&self, reader: &mut BitReader<'_>) -> Result<&Row, NetError> {
        let position = reader.bits(self.width)?;
        self.rows.get(position as usize).ok_or_else(|| reader.error(PAST_THE_TABLE))
    }

    /// The low bits of the gaps between `count` positions, from the size of the average gap.
    pub(crate) fn gap_bits(&self, count: u64) -> u32 {
        (self.rows.len() as u64 / (count + 1)).max(1).ilog2()
    }
}
