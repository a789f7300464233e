//! What the registry would hold without one of its sources.

use super::Registry;
use super::id_map::{IdMap, IdSet};
use super::writer::{self, Members};
use gptags_format::name;
use gptags_format::value::ValueType;

impl Registry {
    /// The tags that would stay live if a source were removed, each with the type that it would then have.
    pub fn tags_without(&self, source: &str) -> Vec<(u64, ValueType)> {
        self.with_writer(|view, writer| {
            let tables = view.tables();
            let others = writer.sources.iter().filter(|(name, _)| *name != source).map(|(_, other)| &other.facts);
            let types = others.chain([&writer.permanent]).flat_map(|facts| &facts.types);
            let types: IdMap<ValueType> = types.map(|(tag, ty)| (name::id(tag), *ty)).collect();

            let none = IdSet::default();
            let (baked, added): (IdSet, _) = match writer.sources.get(source).map(|source| &source.members) {
                Some(Members::Baked(file)) => {
                    (writer::baked_members(tables, file).into_iter().map(|index| tables.id(index)).collect(), &none)
                }
                Some(Members::Added(ids)) => (IdSet::default(), ids),
                None => (IdSet::default(), &none),
            };
            let stays = |&id: &u64| {
                let mut reasons = writer.reasons(id);
                reasons.removed_files += u32::from(baked.contains(&id));
                reasons.sources -= u32::from(added.contains(&id));
                writer.is_live(tables, id, reasons)
            };
            view.all().filter(stays).map(|id| (id, types.get(&id).copied().unwrap_or_default())).collect()
        })
    }
}
