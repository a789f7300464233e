//! Merges a tag file: first the renames of both branches, then each entry by itself.

use super::entries::{Entries, Json, Key, LISTS, family};
use super::renames::Renames;
use super::{Outcome, conflict, three_way};
use crate::Loss;
use crate::edit::facts::join_comments;
use crate::edit::list::json;
use crate::edit::open_file::{COMMENTS, HISTORY, OpenFile, REDIRECTS, TAGS, TYPES, has_usual_shape};
use crate::shipped::losses_of_merge;
use gptags_format::diagnostic::Diagnostic;
use gptags_format::file::TagFile;
use gptags_format::history::Meaning;
use gptags_format::name;
use gptags_format::redirects::Redirects;
use gptags_format::text::Text;
use std::collections::BTreeSet;

pub(super) fn merge(base_file: Option<&TagFile>, ours: &TagFile, theirs: &TagFile, joins_comments: bool) -> Outcome {
    let base = base_file.map(|base| OpenFile::open(&base.text));
    let [our_file, their_file] = [ours, theirs].map(|file| OpenFile::open(&file.text));
    let fields = || [&our_file, &their_file].into_iter().chain(&base).flat_map(OpenFile::fields);
    let is_usual = |list: &&str| fields().filter(|field| field.key == *list).all(has_usual_shape);
    let lists = Vec::from_iter(LISTS.into_iter().filter(is_usual));
    let [our_entries, their_entries] = [&our_file, &their_file].map(|file| Entries::read(file, &lists));
    let base_entries = base.as_ref().map(|file| Entries::read(file, &lists)).unwrap_or_else(|| {
        let mut shared = our_entries.clone();
        shared.0.retain(|key, value| their_entries.0.get(key) == Some(value));
        shared
    });

    let merger = Merger::run(&base_entries, &our_entries, &their_entries, joins_comments);
    let [ours_decided, theirs_decided] =
        [&merger.ours, &merger.theirs].map(|side| merger.decided_for(side).write(our_file.clone(), &our_entries));
    let mut outcome = Outcome { ours: ours_decided, theirs: theirs_decided, conflicts: merger.conflicts };
    if outcome.conflicts.is_empty() && errors(ours.text.clone()).is_empty() && errors(theirs.text.clone()).is_empty() {
        let merged = Text::new(ours.path(), outcome.ours.clone());
        let mut found = errors(merged.clone());
        if let Some(base) = base_file.filter(|_| found.is_empty()) {
            found = misreadings(base, [ours, theirs], &TagFile::from_text(merged));
        }
        outcome.conflicts.extend(found.iter().map(|error| {
            Diagnostic {
                tag: error.tag.clone(),
                ..conflict(format!("with the changes of both sides, {}", error.message)).help(
                    "every difference is marked, so join the two sides by hand; taking one drops all of the other",
                )
            }
        }));
        if !found.is_empty() {
            outcome.ours = our_entries.write(our_file.clone(), &our_entries);
            outcome.theirs = their_entries.write(our_file, &our_entries);
        }
    }
    outcome
}

/// What saves of either branch would get wrong. A tag that leaves this file may have gone to another.
fn misreadings(base: &TagFile, sides: [&TagFile; 2], merged: &TagFile) -> Vec<Diagnostic> {
    let tags = |file: &TagFile| gptags_format::merge::part([&TagFile { registered: true, ..file.clone() }]).0;
    let ([ours, theirs], base) = (sides.map(tags), tags(base));
    let losses = if merged.registered { losses_of_merge(&base, [&ours, &theirs], &tags(merged)) } else { Vec::new() };
    let has_history = |name: &str| name.contains('#') || merged.history.iter().any(|(key, _)| key.value == name);
    let is_wrong = |loss: &&Loss| !matches!(loss, Loss::Gone(saved) if !has_history(saved));
    let error = |loss: &Loss| {
        let name = loss.saved().split('#').next().unwrap_or_default();
        conflict(format!("saves of one side would load wrong: {loss}; make one of the changes after the merge"))
            .about(name)
    };
    losses.iter().filter(is_wrong).map(error).collect()
}

/// What is wrong with a file whatever the project's other files say.
fn errors(text: Text) -> Vec<Diagnostic> {
    let (_, mut found) = gptags_format::merge::part([&TagFile { registered: true, ..TagFile::from_text(text) }]);
    found.retain(Diagnostic::is_error);
    found
}

/// The tags that an entry needs, perhaps by old names.
fn needed_tags(key: &Key, value: &Json) -> Vec<String> {
    match key {
        Key::Entry(TAGS, _) => Vec::new(),
        Key::Entry(HISTORY, _)
            if value.items().last().is_some_and(|last| *last == serde_json::json!({ "drop": true })) =>
        {
            Vec::new()
        }
        Key::Entry(HISTORY, name) => {
            let successor = |entry: &serde_json::Value| Some(Meaning::parse(entry["became"].as_str()?)?.name);
            let entries = value.items();
            let goes_on = entries.last().is_some_and(|last| successor(last).is_none());
            entries.iter().filter_map(successor).chain(goes_on.then(|| name.clone())).collect()
        }
        _ => key.name().map(str::to_owned).into_iter().chain(family(key, value)).collect(),
    }
}

struct Merger {
    /// The two sides, with the renames of both.
    ours: Entries,
    theirs: Entries,
    merged: Entries,
    /// The keys for which a person must choose a side.
    undecided: BTreeSet<Key>,
    conflicts: Vec<Diagnostic>,
}

impl Merger {
    fn run(base: &Entries, ours: &Entries, theirs: &Entries, joins_comments: bool) -> Self {
        let renames = Renames::new(base, ours, theirs);
        let trees = [ours, theirs].map(|side| side.tree().names().map(|tag| renames.new_name(tag)).collect());
        let [base, ours, theirs] = [base, ours, theirs].map(|side| side.renamed(|tag| renames.new_name(tag)));
        let keys = BTreeSet::from_iter(ours.0.keys().chain(theirs.0.keys()).cloned());
        let mut merger =
            Self { ours, theirs, merged: Entries::default(), undecided: BTreeSet::new(), conflicts: Vec::new() };
        for (why, families) in &renames.conflicts {
            merger.report(why.clone(), &families[0]);
        }
        for key in keys {
            if key.name().is_some_and(|name| renames.is_contested(name)) {
                merger.undecided.insert(key);
            } else {
                merger.merge_entry(key, &base, joins_comments);
            }
        }
        let added = renames.added.iter().map(|(old, new)| (Key::Entry(REDIRECTS, old.clone()), Json(json(new))));
        merger.merged.0.extend(added);
        merger.find_orphans(&trees);
        merger
    }

    fn report(&mut self, message: String, tag: &str) {
        if !self.conflicts.iter().any(|known| known.message == message) {
            self.conflicts.push(conflict(message).about(tag));
        }
    }

    fn merge_entry(&mut self, key: Key, base: &Entries, joins_comments: bool) {
        let (ours, theirs) = (self.ours.0.get(&key), self.theirs.0.get(&key));
        let merged = match &key {
            // A tag that both sides add has the type u64 on a side that declares none.
            Key::Entry(TYPES, tag)
                if self.is_added_twice(tag, base) && self.ours.value_type(tag) != self.theirs.value_type(tag) =>
            {
                None
            }
            _ => three_way(base.0.get(&key), ours, theirs).map(Option::<&Json>::cloned),
        };
        let merged = merged.or_else(|| match (&key, ours?, theirs?) {
            (Key::Entry(COMMENTS, _), ours, theirs) if joins_comments => {
                Some(Some(Json(json(&join_comments(&ours.text(), &theirs.text())))))
            }
            // A history only grows, so one that goes on from the other has both sides' changes.
            (Key::Entry(HISTORY, _), ours, theirs) => {
                let (first, second) = (ours.items(), theirs.items());
                let longer =
                    if first.starts_with(&second) { Some(ours) } else { second.starts_with(&first).then_some(theirs) };
                longer.map(|longer| Some(longer.clone()))
            }
            _ => None,
        });
        if let Some(value) = merged {
            self.merged.0.extend(value.map(|value| (key, value)));
            return;
        }
        let what = match &key {
            Key::Field(field) => format!("the field {}", name::quoted(field)),
            Key::Entry(COMMENTS, tag) => format!("the comment of `{tag}`"),
            Key::Entry(TYPES, tag) => format!("the type of `{tag}`"),
            Key::Entry(REDIRECTS, old) => format!("the redirect of `{old}`"),
            Key::Entry(field, tag) => format!("the {field} of `{tag}`"),
            Key::Meta(tag, member) => format!("the metadata {} of `{tag}`", name::quoted(member)),
        };
        let [ours, theirs] = [ours, theirs].map(|value| value.map_or("none", |value| &value.0));
        let message = format!("{what} is {ours} on our side and {theirs} on theirs");
        self.conflicts.push(Diagnostic { tag: key.name().map(str::to_owned), ..conflict(message) });
        self.undecided.insert(key);
    }

    fn is_added_twice(&self, tag: &str, base: &Entries) -> bool {
        [base, &self.ours, &self.theirs].map(|side| side.get(TAGS, tag).is_some()) == [false, true, true]
    }

    /// Finds the facts whose tag the merge has taken out of the file. `trees` are the new names of each side's tags.
    fn find_orphans(&mut self, trees: &[BTreeSet<String>; 2]) {
        let mut merged = self.decided_for(&self.theirs);
        merged.0.extend(self.decided_for(&self.ours).0);
        let (tree, redirects) = (merged.tree(), Redirects::new(merged.redirects()));
        for (key, value) in &merged.0 {
            for name in needed_tags(key, value) {
                let Some(tag) = redirects.follow(&name).filter(|tag| tree.find(tag).is_none()) else { continue };
                let has = trees.each_ref().map(|tree| tree.contains(&tag));
                // A side that says this without having the tag has it in another file.
                let is_elsewhere = [&self.ours, &self.theirs]
                    .into_iter()
                    .zip(has)
                    .any(|(side, has)| !has && side.0.get(key) == Some(value));
                if has == [true; 2] {
                    // Each side removed or moved some of its children.
                    self.merged.0.insert(Key::Entry(TAGS, tag), Json(String::new()));
                } else if has.contains(&true) && !is_elsewhere {
                    self.report(
                        format!("one side removes `{tag}` from this file, and the other says more about it"),
                        &tag,
                    );
                    let keys = self.ours.0.keys().chain(self.theirs.0.keys());
                    let about_it = keys.filter(|key| key.name().is_some_and(|name| name::is_within(name, &tag)));
                    self.undecided.extend(about_it.chain([key]).cloned());
                }
            }
        }
    }

    /// The merged entries, with every conflict decided for one side.
    fn decided_for(&self, side: &Entries) -> Entries {
        let mut entries = self.merged.clone();
        entries.0.retain(|key, _| !self.undecided.contains(key));
        entries.0.extend(self.undecided.iter().filter_map(|key| Some((key.clone(), side.0.get(key)?.clone()))));
        entries
    }
}
