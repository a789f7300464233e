//! The dull registry.

use crate::{is_within, lineage};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub tags: BTreeSet<String>,
    pub types: BTreeMap<String, &'static str>,
    pub redirects: BTreeMap<String, String>,
}

impl Source {
    pub fn text(&self) -> String {
        let Self { tags, types, redirects } = self;
        format!(
            r#"{{"registered": true, "tags": {:?}, "types": {types:?}, "redirects": {redirects:?}}}"#,
            Vec::from_iter(tags)
        )
    }
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    sources: BTreeMap<String, Source>,
    permanent: BTreeSet<String>,
    registered: BTreeSet<String>,
    masked: BTreeSet<String>,
    baked_files: BTreeSet<String>,
    baked_tags: BTreeSet<String>,
}

impl Model {
    pub fn baked(files: &BTreeMap<String, Option<Source>>) -> Self {
        let model = Self::default().update(files).unwrap();
        Self { baked_files: files.keys().cloned().collect(), baked_tags: model.live(), ..model }
    }

    fn defaults(&self) -> impl Iterator<Item = &String> {
        self.sources.values().flat_map(|source| &source.tags).chain(&self.permanent)
    }

    pub fn live(&self) -> BTreeSet<String> {
        self.defaults().filter(|tag| !self.masked.contains(*tag)).chain(&self.registered).cloned().collect()
    }

    pub fn value_type(&self, name: &str) -> &'static str {
        self.sources.values().find_map(|source| source.types.get(name)).copied().unwrap_or("u64")
    }

    pub fn redirects(&self) -> impl Iterator<Item = (&String, &String)> {
        self.sources.values().flat_map(|source| &source.redirects)
    }

    /// A name, and each that redirects lead it to.
    fn steps(&self, name: &str) -> impl Iterator<Item = String> {
        let step = |name: &String| {
            let (old, new) = lineage(name).find_map(|prefix| self.redirects().find(|(old, _)| *old == prefix))?;
            Some(format!("{new}{}", &name[old.len()..]))
        };
        std::iter::successors(Some(name.to_owned()), step).take(40)
    }

    /// `None` for a loop.
    pub fn follow(&self, name: &str) -> Option<String> {
        self.steps(name).enumerate().last().filter(|&(nth, _)| nth < 39).map(|(_, name)| name)
    }

    /// Whether some name could pass one redirect twice, as after merges that lead back to where they came from. Old
    /// names then multiply, perhaps past a limit that this model lacks.
    pub fn has_circuit(&self) -> bool {
        let mut left = Vec::from_iter(self.redirects());
        for _ in 0..left.len() {
            let olds = Vec::from_iter(left.iter().map(|(old, _)| *old));
            left.retain(|(_, new)| olds.iter().any(|old| is_within(old, new) || is_within(new, old)));
        }
        !left.is_empty()
    }

    fn with_parents<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Option<BTreeSet<String>> {
        let followed: Vec<String> = names.into_iter().map(|name| self.follow(name)).collect::<Option<_>>()?;
        Some(followed.iter().flat_map(|name| lineage(name)).map(str::to_owned).collect())
    }

    /// Each change gives the next state, or `None` if it must be refused.
    pub fn register(&self, names: &[String], permanent: bool) -> Option<Self> {
        let (mut next, tags) = (self.clone(), self.with_parents(names)?);
        if permanent {
            next.masked.retain(|tag| !tags.contains(tag));
        }
        if permanent { &mut next.permanent } else { &mut next.registered }.extend(tags);
        Some(next)
    }

    pub fn unregister(&self, name: &str) -> Self {
        let (mut next, top) = (self.clone(), self.follow(name).unwrap_or_default());
        next.masked.extend(self.live().into_iter().filter(|tag| is_within(tag, &top)));
        next.registered.retain(|tag| !is_within(tag, &top));
        next
    }

    pub fn reset(&self) -> Self {
        Self { registered: BTreeSet::new(), masked: BTreeSet::new(), ..self.clone() }
    }

    /// Whether the game's code reads a tag as a `u64`.
    fn is_fixed(&self, tag: &String) -> bool {
        let is_present = self.defaults().chain(&self.registered).any(|other| other == tag);
        self.baked_tags.contains(tag) && is_present && self.value_type(tag) == "u64"
    }

    /// Renames all that the redirects cover, but in the game's files and in the sources that are changing.
    fn move_redirected(&mut self, before: &Self, changes: &BTreeMap<String, Option<Source>>) -> Option<()> {
        let mut after = self.clone();
        let is_covered = |tag: &String| self.redirects().any(|(old, _)| is_within(tag, old));
        let staying = self.sources.iter().filter(|(name, _)| !changes.contains_key(*name));
        let declared = staying.clone().flat_map(|(_, it)| &it.tags).chain(&self.permanent).chain(&self.registered);
        let moving = BTreeSet::from_iter(declared.filter(|tag| is_covered(tag)).cloned());
        let moved = |tags: &BTreeSet<String>| {
            let new = self.with_parents(tags.intersection(&moving))?;
            Some((&(tags - &moving) | &new, new))
        };
        for (name, source) in staying.filter(|(name, _)| !self.baked_files.contains(*name)) {
            let ((tags, new), mut types) = (moved(&source.tags)?, BTreeMap::new());
            for (tag, &ty) in &source.types {
                let now = if moving.contains(tag) { self.follow(tag)? } else { tag.clone() };
                let is_retyped = now != *tag && ty != "u64" && before.is_fixed(&now);
                if is_retyped || types.insert(now, ty).is_some_and(|other| other != ty) {
                    return None;
                }
            }
            after.masked.retain(|tag| !new.contains(tag));
            after.sources.insert(name.clone(), Source { tags, types, ..source.clone() });
        }
        let (permanent, new) = moved(&self.permanent)?;
        after.masked.retain(|tag| !new.contains(tag));
        (after.permanent, after.registered) = (permanent, moved(&self.registered)?.0);
        *self = after;
        Some(())
    }

    pub fn update(&self, changes: &BTreeMap<String, Option<Source>>) -> Option<Self> {
        let mut next = self.clone();
        next.sources.retain(|name, _| !changes.contains_key(name));
        let arriving = || changes.iter().filter_map(|(name, source)| Some((name, source.as_ref()?)));
        next.sources.extend(arriving().map(|(name, source)| (name.clone(), source.clone())));
        if arriving().next().is_some() {
            next.move_redirected(self, changes)?;
        }
        let mut types = Vec::from_iter(
            next.sources.iter().filter(|(name, _)| !changes.contains_key(*name)).flat_map(|(_, it)| it.types.clone()),
        );
        for (name, source) in arriving() {
            let listed = Vec::from_iter(source.tags.iter().flat_map(|tag| lineage(tag)).map(str::to_owned));
            let tags = next.with_parents(&listed)?;
            let typed =
                source.types.iter().map(|(tag, ty)| Some((next.follow(tag)?, *ty))).collect::<Option<Vec<_>>>()?;
            next.masked.retain(|tag| !tags.contains(tag));
            if !self.baked_files.contains(name) && typed.iter().any(|(tag, ty)| *ty != "u64" && self.is_fixed(tag)) {
                return None;
            }
            types.extend(typed.clone());
            next.sources.insert(name.clone(), Source { tags, types: typed.into_iter().collect(), ..source.clone() });
        }
        let present: BTreeSet<&String> = next.defaults().chain(&next.registered).collect();
        let is_sound = |source: &Source| {
            source.types.keys().all(|tag| present.contains(tag))
                && source.redirects.keys().all(|old| next.follow(old).is_some_and(|new| present.contains(&new)))
        };
        let sound = arriving().all(|(name, _)| is_sound(&next.sources[name]))
            && next.redirects().all(|(old, _)| !present.contains(old))
            && types.iter().all(|(tag, ty)| next.value_type(tag) == *ty);
        sound.then_some(next)
    }
}
