//! Joins `.gptags` files into one vocabulary, and finds the faults that show only then.

use crate::document::{Document, Spanned};
use crate::fault::{self, Fault, Kind, Place};
use crate::name::{self, quoted};
use crate::redirects::{DeadEnd, Redirects};
use crate::vocabulary::Vocabulary;
use crate::{limits, suggest};
use std::collections::{BTreeMap, BTreeSet};

/// Whether the files are all there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// They are: whatever they name must be among them.
    Whole,
    /// They join a registry later, and may name its tags.
    Part,
}

/// An id that a redirect keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OldName {
    /// The id of the old name.
    pub id: u64,
    /// The old name.
    pub name: String,
    /// The index of the tag that it leads to.
    pub target: usize,
}

/// The registered files of a project as one. With faults, it holds all that was sound.
#[derive(Clone, Debug, Default)]
pub struct Merged {
    /// The tags, types and redirects.
    pub vocabulary: Vocabulary,
    /// Each tag's comment. Differing comments from several files are joined, in byte order.
    pub comments: BTreeMap<String, String>,
    /// Every name that redirects lead to a tag, by ascending id.
    pub old_names: Vec<OldName>,
    /// Every fault, those of the single files included, in reading order.
    pub faults: Vec<Fault>,
}

impl Merged {
    /// The index of the tag that a name means today: itself, or where redirects lead.
    pub fn resolve(&self, name: &str) -> Option<usize> {
        self.vocabulary.find(name).or_else(|| {
            let id = name::id(name);
            let old = &self.old_names[self.old_names.binary_search_by_key(&id, |old| old.id).ok()?];
            Some(old.target)
        })
    }
}

/// Suggestions scan every name, so only this many faults of a run get them.
const SUGGESTIONS: usize = 20;

/// Merges the registered files among `documents`. Drafts and their faults are left out.
pub fn merge<'a>(documents: impl IntoIterator<Item = &'a Document>, scope: Scope) -> Merged {
    let mut documents: Vec<&Document> = documents.into_iter().filter(|document| document.registered).collect();
    documents.sort_by_key(|document| document.path());
    let faults = documents.iter().flat_map(|document| &document.faults).cloned().collect::<Vec<_>>();
    // The tags of a file that could not be read may be just the ones that others name: say nothing of those.
    let unread = |document: &&Document| document.tags.is_empty() && !document.faults.is_empty();
    let complete = scope == Scope::Whole && !documents.iter().any(unread);
    let mut merger = Merger { documents, complete, merged: Merged { faults, ..Merged::default() } };
    if merger.tags() {
        merger.types();
        merger.comments();
        merger.redirects();
    }
    fault::sort(&mut merger.merged.faults);
    merger.merged
}

struct Merger<'a> {
    documents: Vec<&'a Document>,
    complete: bool,
    merged: Merged,
}

impl<'a> Merger<'a> {
    fn fault(&mut self, place: Place, kind: Kind, message: String, help: impl Into<String>) {
        self.merged.faults.push(place.fault(kind, message, help));
    }

    /// The items of one field of every file.
    fn all<T>(&self, field: fn(&Document) -> &Vec<T>) -> Vec<(&'a Document, &'a T)> {
        self.documents.iter().flat_map(|&document| field(document).iter().map(move |item| (document, item))).collect()
    }

    fn advice(&self, wanted: &str, otherwise: &str) -> String {
        if self.merged.faults.len() < SUGGESTIONS {
            suggest::advice(wanted, self.merged.vocabulary.names(), otherwise)
        } else {
            otherwise.to_owned()
        }
    }

    /// Where each of `names` is listed or first implied.
    fn listings(&self, names: BTreeSet<&str>) -> BTreeMap<&'a str, Place> {
        let mut places = BTreeMap::new();
        if !names.is_empty() {
            for (document, tag) in self.all(|document| &document.tags) {
                for listed in name::lineage(&tag.value).filter(|listed| names.contains(listed)) {
                    places.entry(listed).or_insert_with(|| document.place(tag));
                }
            }
        }
        places
    }

    fn tags(&mut self) -> bool {
        let names = self.documents.iter().flat_map(|document| &document.tags).map(|tag| tag.value.as_str()).collect();
        let Some(vocabulary) = Vocabulary::from_names(names, limits::TAGS) else {
            let largest = self.documents.iter().max_by_key(|document| document.tags.len());
            let place = Place::start_of(largest.map_or("", |document| document.path()));
            let message = format!("the vocabulary has more than the limit of {} tags, parents included", limits::TAGS);
            self.fault(place, Kind::Limit, message, "remove some; this file lists the most");
            return false;
        };
        let collisions = vocabulary.collisions();
        let places = self.listings(collisions.iter().flat_map(|&(a, b)| [a, b]).map(|i| vocabulary.name(i)).collect());
        for (first, second) in collisions {
            let (id, first, second) = (vocabulary.tags[first].id, vocabulary.name(first), vocabulary.name(second));
            let message = match id {
                0 => format!("`{first}` has the id 0, which stands for no tag"),
                _ => format!("`{second}` and `{first}` ({}) have the same id, {id}", places[first]),
            };
            self.fault(places[second].clone(), Kind::Collision, message, "rename it");
        }
        self.merged.vocabulary = vocabulary;
        true
    }

    /// Reports a type or comment that is given to no tag.
    fn check_exists(&mut self, document: &Document, tag: &Spanned, kind: Kind, what: &str) {
        if self.complete && self.merged.vocabulary.find(&tag.value).is_none() {
            let help = self.advice(&tag.value, &format!("add it to \"tags\", or remove the {what}"));
            self.fault(document.place(tag), kind, format!("`{}` has a {what} but is not a tag", tag.value), help);
        }
    }

    fn types(&mut self) {
        let mut firsts = BTreeMap::new();
        for (document, (tag, ty)) in self.all(|document| &document.types) {
            self.check_exists(document, tag, Kind::Type, "type");
            let &mut (first_document, first) = firsts.entry(&tag.value).or_insert((document, ty));
            if first.value != ty.value {
                let other = first_document.place(first);
                let message =
                    format!("`{}` has two types: {} here and {} at {other}", tag.value, ty.value, first.value);
                self.fault(document.place(ty), Kind::Type, message, "keep one");
            }
        }
        self.merged.vocabulary.types = firsts.into_iter().map(|(tag, (_, ty))| (tag.clone(), ty.value)).collect();
    }

    fn comments(&mut self) {
        let mut comments = BTreeMap::<&String, BTreeSet<&str>>::new();
        for (document, (tag, comment)) in self.all(|document| &document.comments) {
            self.check_exists(document, tag, Kind::Comment, "comment");
            if !comment.value.trim().is_empty() {
                comments.entry(&tag.value).or_default().insert(&comment.value);
            }
        }
        let joined = comments.into_iter().map(|(tag, texts)| (tag.clone(), Vec::from_iter(texts).join("\n")));
        self.merged.comments = joined.collect();
    }

    fn redirects(&mut self) {
        let written = self.all(|document| &document.redirects);
        let olds = written.iter().map(|(_, (old, _))| old.value.as_str());
        let live = self.listings(olds.filter(|old| self.merged.vocabulary.find(old).is_some()).collect());
        let mut firsts = BTreeMap::new();
        for (document, (old, new)) in written {
            if let Some(listing) = live.get(old.value.as_str()) {
                let message = format!(
                    "`{}` is redirected but is also a tag ({listing}), so an old save could mean either",
                    old.value
                );
                self.fault(document.place(old), Kind::Redirect, message, "rename that tag, or remove the redirect");
                continue;
            }
            let &mut (first_document, _, first) = firsts.entry(old.value.as_str()).or_insert((document, old, new));
            if first.value != new.value {
                let message = format!(
                    "`{}` is redirected twice: to `{}` here and to `{}` at {}",
                    old.value,
                    new.value,
                    first.value,
                    first_document.place(first)
                );
                self.fault(document.place(new), Kind::Redirect, message, "keep one");
            }
        }
        let redirects =
            Redirects::new(firsts.iter().map(|(&old, (_, _, new))| (old.into(), new.value.clone())).collect());
        self.merged.vocabulary.redirects = redirects.as_map().clone();
        let place_of = |old: &str| {
            let (document, old, _) = firsts[redirects.covering(old).map_or(old, |(old, _)| old)];
            document.place(old)
        };
        if !firsts.is_empty() && self.old_names(&redirects, place_of) {
            let mut ends = BTreeMap::new();
            for (old, (document, _, new)) in &firsts {
                if self.merged.resolve(old).is_none() {
                    self.dead_end(old, redirects.dead_end_among(old, &mut ends), document.place(new));
                }
            }
        }
    }

    /// Fills in the old names; false if they pass the limit.
    fn old_names(&mut self, redirects: &Redirects, place_of: impl Fn(&str) -> Place) -> bool {
        let vocabulary = &self.merged.vocabulary;
        let mut olds = Vec::new();
        let mut budget = limits::OLD_IDS;
        for target in 0..vocabulary.tags.len() {
            let found = |old: &str| olds.push(OldName { id: 0, name: old.to_owned(), target });
            if redirects.old_names(vocabulary.name(target), &mut budget, found).is_err() {
                let message = format!("the redirects keep more than the limit of {} old ids", limits::OLD_IDS);
                let help = "each one covers a whole subtree, so they multiply; remove those that no save needs";
                self.fault(place_of(olds.last().map_or("", |old| &old.name)), Kind::Limit, message, help);
                return false;
            }
        }
        olds.iter_mut().for_each(|old| old.id = name::id(&old.name));
        olds.sort_unstable_by(|a, b| (a.id, &a.name).cmp(&(b.id, &b.name)));
        let twins =
            olds.windows(2).filter(|pair| pair[0].id == pair[1].id).map(|pair| (&pair[0], pair[1].name.as_str()));
        let taken = vocabulary.tags.iter().filter_map(|tag| {
            Some((&olds[olds.binary_search_by_key(&tag.id, |old| old.id).ok()?], tag.name.as_deref()?))
        });
        for (old, other) in twins.chain(taken) {
            let message = format!("the old name `{}` and `{other}` have the same id, {}", old.name, old.id);
            self.merged.faults.push(place_of(&old.name).fault(Kind::Collision, message, "rename or remove one"));
        }
        self.merged.old_names = olds;
        true
    }

    fn dead_end(&mut self, old: &str, end: DeadEnd, place: Place) {
        match end {
            DeadEnd::Loop => {
                let message = format!("the redirect of `{old}` leads into a loop");
                self.fault(place, Kind::Redirect, message, "make one of its steps end at a tag");
            }
            DeadEnd::At(end) if self.complete => {
                let help = self.advice(&end, "point it at a tag, or remove it");
                let message = format!("the redirect of `{old}` leads nowhere: {} is not a tag", quoted(&end));
                self.fault(place, Kind::Redirect, message, help);
            }
            DeadEnd::At(_) => {}
        }
    }
}
