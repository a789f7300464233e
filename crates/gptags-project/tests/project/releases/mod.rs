//! A game and a mod ship a random run of releases, and every save must load right in every later one.
//!
//! What is right comes from a model that applies each change to plain names and numbers.

mod project;

use crate::properties::config;
use gptags::{Tag, TagCollection, TagQuery, ValueType, Vocabulary, registry};
use project::{Change, Choice, Project};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Stands for any tag that has been retired.
const RETIRED: &str = "Retired";

fn t(name: &str) -> Tag {
    Tag::from_name(name)
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Number(f64),
    Tag(String),
    Dropped,
}

impl Value {
    fn converted(&self, to: ValueType) -> Self {
        match (self, to) {
            (Self::Tag(_), ValueType::Tag) => self.clone(),
            (&Self::Number(number), ValueType::U64) => Self::Number(number as u64 as f64),
            (&Self::Number(number), ValueType::I32) => Self::Number((number as i32).into()),
            (&Self::Number(number), ValueType::I64) => Self::Number(number as i64 as f64),
            (&Self::Number(number), ValueType::F32) => Self::Number((number as f32).into()),
            (&Self::Number(number), ValueType::F64) => Self::Number(number),
            (&Self::Number(number), ValueType::Bool) => Self::Number(f64::from(u8::from(number >= 1.0))),
            _ => Self::Dropped,
        }
    }

    fn bits(&self, ty: ValueType) -> u64 {
        match (self, ty) {
            (Self::Dropped, _) => 0,
            (Self::Tag(name), _) => t(name).id(),
            (&Self::Number(number), ValueType::I32) => (number as i32 as u32).into(),
            (&Self::Number(number), ValueType::I64) => number as i64 as u64,
            (&Self::Number(number), ValueType::F32) => (number as f32).to_bits().into(),
            (&Self::Number(number), ValueType::F64) => number.to_bits(),
            (&Self::Number(number), _) => number as u64,
        }
    }
}

/// What a save means, in today's names.
#[derive(Clone, Debug, Default)]
struct Model {
    /// After a merge of two tags that are both held, the value of either is right.
    held: BTreeMap<String, Vec<Value>>,
    tags: Vec<String>,
    families: Vec<String>,
}

impl Model {
    /// A save that has every tag.
    fn of_all(projects: &[Project]) -> Self {
        let tags = Vec::from_iter(projects.iter().flat_map(Project::tags));
        let value = |nth: usize, ty| match ty {
            ValueType::Tag => Value::Tag(tags[nth * 7 % tags.len()].0.clone()),
            _ => Value::Number([5.0, 2.5, -3.75, 0.1, 5e9, 16_777_217.0, 1.0][nth % 7]).converted(ty),
        };
        let held = tags.iter().enumerate().map(|(nth, (name, ty))| (name.clone(), vec![value(nth, *ty)]));
        let names = Vec::from_iter(tags.iter().map(|(name, _)| name.clone()));
        Self { held: held.collect(), tags: names.clone(), families: names }
    }

    fn move_tags(&mut self, moved: impl Fn(&str) -> String) {
        for (name, values) in std::mem::take(&mut self.held) {
            let value = |value| if let Value::Tag(name) = value { Value::Tag(moved(&name)) } else { value };
            self.held.entry(moved(&name)).or_default().extend(values.into_iter().map(value));
        }
        self.tags.iter_mut().for_each(|name| *name = moved(name));
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::Moved { old, new } => {
                let moved = |name: &str| project::moved(name, old, new);
                self.move_tags(moved);
                self.families.iter_mut().for_each(|name| *name = moved(name));
            }
            Change::Split { tag, child } => self.move_tags(|name| if name == tag { child } else { name }.to_owned()),
            Change::Retyped { tag, to } => {
                self.held.get_mut(tag).into_iter().flatten().for_each(|value| *value = value.converted(*to));
            }
            Change::Retired { tag } => {
                self.move_tags(|name| if name == tag { RETIRED } else { name }.to_owned());
                self.held.remove(RETIRED);
            }
            Change::Added => {}
        }
    }

    fn save(&self) -> Save {
        let terms = self.families.iter().zip(&self.tags).map(|(family, tag)| format!("{family} or exact({tag})"));
        Save {
            held: self.held.iter().map(|(name, values)| (t(name), values[0].bits(t(name).value_type()))).collect(),
            tags: self.tags.iter().map(|name| t(name)).collect(),
            rule: Vec::from_iter(terms).join(" or ").parse().unwrap(),
        }
    }

    fn check(&self, bytes: &[u8], form: Form) {
        let loaded = form.read(bytes);
        let is_whole = !self.tags.iter().any(|name| name == RETIRED);
        let or_retired = |tag: Tag| if tag.is_registered() { tag } else { t(RETIRED) };
        let tags = Vec::from_iter(loaded.tags.iter().copied().map(or_retired));
        assert_eq!(tags, Vec::from_iter(self.tags.iter().map(|name| t(name))), "{form:?}");
        if is_whole && form != Form::Json {
            assert_eq!(loaded.rule, self.save().rule, "{form:?}");
        }
        for (tag, _) in loaded.held.iter().filter(|(tag, _)| is_whole || tag.is_registered()) {
            assert!(tag.name().is_some_and(|name| self.held.contains_key(name)), "{form:?}: {tag} is held");
        }
        for (name, values) in &self.held {
            let (ty, bits) = (t(name).value_type(), loaded.held.value(t(name)));
            let bits = if ty == ValueType::Tag && bits != 0 { or_retired(Tag::from_id(bits)).id() } else { bits };
            let is_right = values.iter().any(|value| value.bits(ty) == bits);
            assert!(is_right, "{form:?}: {name} is not one of {values:?} in {:?}", loaded.held);
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Save {
    held: TagCollection,
    tags: Vec<Tag>,
    rule: TagQuery,
}

#[derive(Serialize, Deserialize)]
struct ByName(#[serde(with = "gptags::by_name")] Save);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Postcard,
    /// It has no rule, since the names in one would be taken as a person's.
    Json,
    JsonByName,
}

impl Form {
    fn write(self, save: Save) -> Vec<u8> {
        match self {
            Self::Postcard => postcard::to_allocvec(&save).unwrap(),
            Self::Json => serde_json::to_vec(&Save { rule: TagQuery::default(), ..save }).unwrap(),
            Self::JsonByName => serde_json::to_vec(&ByName(save)).unwrap(),
        }
    }

    fn read(self, bytes: &[u8]) -> Save {
        match self {
            Self::Postcard => postcard::from_bytes(bytes).unwrap(),
            Self::Json => serde_json::from_slice(bytes).unwrap(),
            Self::JsonByName => serde_json::from_slice::<ByName>(bytes).unwrap().0,
        }
    }
}

/// Where the mod is while saves are loaded and saved again.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mod {
    Present,
    Absent,
    RemovedAfterLoading,
}

/// One save: as its release wrote it, and as each later one has saved it again.
struct Shipped {
    model: Model,
    form: Form,
    original: Vec<u8>,
    resaved: Vec<u8>,
}

/// Starts a program with the game's vocabulary, and perhaps the mod's.
fn start(vocabularies: &[Vocabulary]) -> registry::Isolated {
    let isolated = registry::isolated();
    registry::update_sources(["game", "mod"].into_iter().zip(vocabularies.iter().map(Some))).unwrap();
    isolated
}

fn ship(releases: &[(Vec<(bool, Choice)>, Mod)]) {
    let mut projects = [Project::new("G"), Project::new("M")];
    let (mut saves, mut earlier) = (Vec::<Shipped>::new(), Vec::new());
    for (choices, presence) in releases {
        for (is_mod, choice) in choices {
            if let Some(change) = projects[usize::from(*is_mod)].change(choice) {
                saves.iter_mut().for_each(|save| save.model.apply(&change));
            }
        }
        let vocabularies = projects.each_mut().map(Project::release);

        let program = start(&vocabularies[..if *presence == Mod::Absent { 1 } else { 2 }]);
        let loaded = Vec::from_iter(saves.iter().map(|save| save.form.read(&save.resaved)));
        if *presence == Mod::RemovedAfterLoading {
            registry::remove_source("mod");
        }
        saves.iter_mut().zip(loaded).for_each(|(save, loaded)| save.resaved = save.form.write(loaded));
        drop(program);

        let _program = start(&vocabularies);
        for save in &saves {
            save.model.check(&save.original, save.form);
            save.model.check(&save.resaved, save.form);
        }
        for form in [Form::Postcard, Form::Json, Form::JsonByName] {
            let model = Model::of_all(&projects);
            let original = form.write(model.save());
            // The player goes back to an earlier release, saves there, and returns.
            if let Some(older) = earlier.get(earlier.len() / 2).map(|older: &[Vocabulary; 2]| start(older)) {
                let resaved = form.write(form.read(&original));
                drop(older);
                model.check(&resaved, form);
            }
            saves.push(Shipped { model, form, resaved: original.clone(), original });
        }
        earlier.push(vocabularies);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_save_of_every_release_loads_right_in_every_later_one(
        releases in prop::collection::vec(
            (
                prop::collection::vec((prop::bool::weighted(0.3), project::choice()), 1..6),
                prop::sample::select(&[Mod::Present, Mod::Absent, Mod::RemovedAfterLoading][..]),
            ),
            2..7,
        ),
    ) {
        ship(&releases);
    }
}
