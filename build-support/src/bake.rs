//! Turns a sound project into the bytes that [`gptags_format::tables`] describes.

use crate::load::Loaded;
use crate::perfect_hash::{self, FREE, STRANGER};
use gptags_format::document::Document;
use gptags_format::tables::{self, NO_PARENT, RECORD, SLOT, Source, Span, Tables};
use gptags_format::vocabulary::Vocabulary;
use std::ops::Range;

/// The owned twin of [`Source`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct BakedSource {
    pub path: String,
    pub listed: Range<usize>,
    pub typed: Range<usize>,
    pub redirects: String,
}

/// The owned twin of [`Tables`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Baked {
    pub pilots: Vec<u8>,
    pub slots: Vec<u8>,
    pub records: Vec<u8>,
    pub names: String,
    pub old_ids: Vec<u8>,
    pub members: Vec<u8>,
    pub sources: Vec<BakedSource>,
}

impl Baked {
    /// Bakes a project that has no faults.
    pub fn new(loaded: &Loaded) -> Self {
        let vocabulary = &loaded.merged.vocabulary;
        let mut baked = Self::default();
        baked.add_lookup(vocabulary);
        baked.add_records(vocabulary);
        for old in &loaded.merged.old_names {
            baked.old_ids.extend_from_slice(&old.id.to_le_bytes());
            baked.old_ids.extend_from_slice(&(old.target as u32).to_le_bytes());
        }
        let mut documents: Vec<&Document> = loaded.documents.iter().filter(|document| document.registered).collect();
        documents.sort_by_key(|document| document.path());
        documents.into_iter().for_each(|document| baked.add_source(vocabulary, document));
        baked
    }

    /// The tables as a program would hold them. It leaks them, so it is for tests and benchmarks.
    pub fn leak(self) -> Tables {
        let sources = self.sources.into_iter().map(|BakedSource { path, listed, typed, redirects }| Source {
            path: path.leak(),
            listed,
            typed,
            redirects: redirects.leak(),
        });
        Tables {
            pilots: self.pilots.leak(),
            slots: self.slots.leak(),
            records: self.records.leak(),
            names: self.names.leak(),
            old_ids: self.old_ids.leak(),
            members: self.members.leak(),
            sources: Vec::from_iter(sources).leak(),
        }
    }

    fn add_lookup(&mut self, vocabulary: &Vocabulary) {
        let ids: Vec<u64> = vocabulary.tags.iter().map(|tag| tag.id).collect();
        let mut codes = vec![0; ids.len()];
        for (name, &ty) in &vocabulary.types {
            if let Some(index) = vocabulary.find(name) {
                codes[index] = ty as u32;
            }
        }
        let hash = perfect_hash::find(&ids);
        let shift = tables::shift(ids.len());
        hash.pilots.iter().for_each(|pilot| self.pilots.extend_from_slice(&pilot.to_le_bytes()));
        self.slots = vec![0; hash.slots.len() * SLOT];
        // The id 0 marks the free slots, and leads only to the first.
        self.slots[..8].copy_from_slice(&STRANGER.to_le_bytes());
        for (at, &index) in hash.slots.iter().enumerate() {
            if index != FREE {
                let tag = &vocabulary.tags[index as usize];
                let len = ((tag.end as u32 - index) << shift) - codes[index as usize];
                let [first, second] = Span { start: index << shift, len }.bounds();
                let slot = tag.id as u128 | (first as u128) << 64 | (second as u128) << 96;
                self.slots[at * SLOT..(at + 1) * SLOT].copy_from_slice(&slot.to_le_bytes());
            }
        }
    }

    fn add_records(&mut self, vocabulary: &Vocabulary) {
        self.records.reserve(vocabulary.tags.len() * RECORD);
        for (index, tag) in vocabulary.tags.iter().enumerate() {
            // Only leaves are stored: a parent's name is the start of the next leaf's.
            let (name, start) = (vocabulary.name(index), self.names.len());
            if tag.end == index + 1 {
                self.names.push_str(name);
            }
            let parent = tag.parent.map_or(NO_PARENT, |parent| parent as u32);
            let words =
                parent as u128 | (start as u128) << 32 | ((start + name.len()) as u128) << 64 | (tag.end as u128) << 96;
            self.records.extend_from_slice(&tag.id.to_le_bytes());
            self.records.extend_from_slice(&words.to_le_bytes());
        }
    }

    fn add_source(&mut self, vocabulary: &Vocabulary, document: &Document) {
        let listed = self.add_members(vocabulary, document.tags.iter().map(|tag| tag.value.as_str()).collect());
        let typed = self.add_members(vocabulary, document.types.iter().map(|(tag, _)| tag.value.as_str()).collect());
        let mut redirects: Vec<String> =
            document.redirects.iter().map(|(old, new)| format!("{} {}", old.value, new.value)).collect();
        redirects.sort_unstable();
        redirects.dedup();
        self.sources.push(BakedSource {
            path: document.path().to_owned(),
            listed,
            typed,
            redirects: redirects.join(" "),
        });
    }

    fn add_members(&mut self, vocabulary: &Vocabulary, mut names: Vec<&str>) -> Range<usize> {
        names.sort_unstable();
        names.dedup();
        let start = self.members.len() / 4;
        let mut next = 0;
        for name in names {
            // A file mostly lists neighbours, so look just ahead before searching.
            let mut ahead = next..vocabulary.tags.len().min(next + 4);
            if let Some(index) = ahead.find(|&index| vocabulary.name(index) == name).or_else(|| vocabulary.find(name)) {
                self.members.extend_from_slice(&(index as u32).to_le_bytes());
                next = index + 1;
            }
        }
        start..self.members.len() / 4
    }
}
