//! A JSON list or object that is written back byte for byte, but for the entries that were changed.

use gptags_format::json::Value;
use gptags_format::name;
use std::collections::{BTreeMap, HashMap, HashSet};

const BREAKS: [char; 2] = ['\r', '\n'];

/// An item of a list, or a member of an object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// The comma and space before it; empty for the usual one.
    gap: String,
    /// The item or the member's key, unescaped.
    pub key: String,
    /// The key as it is written.
    written: String,
    /// The colon with its space; empty for the usual one.
    colon: String,
    /// A member's value as JSON; empty in a list.
    pub value: String,
}

pub(crate) fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Entry {
    pub fn item(key: &str) -> Self {
        Self { key: key.to_owned(), written: json(key), ..Self::default() }
    }

    /// A member whose value is JSON already.
    pub fn raw(key: &str, value: String) -> Self {
        Self { value, ..Self::item(key) }
    }

    pub fn member(key: &str, text: &str) -> Self {
        Self::raw(key, json(text))
    }

    /// The value, if it is a string.
    pub fn text(&self) -> String {
        serde_json::from_str(&self.value).unwrap_or_default()
    }

    /// The same entry without its spacing, for another place. A value of several lines is put on one.
    pub fn plain(self) -> Self {
        let lines = self.value.split(BREAKS).map(|line| line.trim_matches([' ', '\t'])).filter(|line| !line.is_empty());
        Self::raw(&self.key, Vec::from_iter(lines).join(" "))
    }

    /// Changes a value that is an object, or becomes one. With its last member the value is emptied.
    pub fn edit_object(&mut self, change: impl FnOnce(&mut List)) {
        let written = List::parse(&self.value).filter(|_| self.value.starts_with('{'));
        let mut members = written.unwrap_or_else(|| List::new(true, " ", " "));
        change(&mut members);
        self.value = if members.entries.is_empty() { String::new() } else { members.render() };
    }
}

/// The entries between two brackets.
#[derive(Clone, Debug)]
pub(crate) struct List {
    pub entries: Vec<Entry>,
    /// The opening bracket and the space after it.
    open: String,
    /// The space before the closing bracket, and the bracket.
    close: String,
    gap: String,
    colon: String,
}

impl List {
    /// An empty list. `inner` and `outer` are the space after the opening bracket and before the closing one.
    pub fn new(object: bool, inner: &str, outer: &str) -> Self {
        let [open, close] = if object { ['{', '}'] } else { ['[', ']'] };
        let gap = inner
            .rfind(BREAKS)
            .map_or(", ".to_owned(), |at| format!(",{}", &inner[at - usize::from(inner[..=at].ends_with("\r\n"))..]));
        Self {
            entries: Vec::new(),
            open: format!("{open}{inner}"),
            close: format!("{outer}{close}"),
            gap,
            colon: ": ".into(),
        }
    }

    /// Reads a list or an object; `None` if it is empty, and so shows no layout.
    pub fn parse(text: &str) -> Option<Self> {
        let whole = Value::parse(text).ok()?;
        let object = text.starts_with('{');
        let parts: Vec<(Value<'_>, Option<Value<'_>>)> = match object {
            true => whole.members()?.into_iter().map(|(key, value)| (key, Some(value))).collect(),
            false => whole.items()?.into_iter().map(|item| (item, None)).collect(),
        };
        let (first, (key, value)) = (parts.first()?.0.span().start, parts.last()?);
        let mut list = Self::new(object, &text[1..first], &text[value.unwrap_or(*key).span().end..text.len() - 1]);
        let mut at = first;
        for (key, value) in parts {
            list.entries.push(Entry {
                gap: text[at..key.span().start].to_owned(),
                key: key.as_string().unwrap_or_default(),
                written: key.raw().to_owned(),
                colon: value.map_or("", |value| &text[key.span().end..value.span().start]).to_owned(),
                value: value.map_or("", Value::raw).to_owned(),
            });
            at = value.unwrap_or(key).span().end;
        }
        if let Some(second) = list.entries.get(1).filter(|_| !list.open.contains(BREAKS)) {
            list.gap = second.gap.clone();
        }
        list.colon = list.entries[0].colon.clone();
        Some(list)
    }

    /// The indentation of the entries, if they start on a line of their own.
    pub fn indent(&self) -> Option<&str> {
        self.open.rsplit_once(BREAKS).map(|(_, indent)| indent)
    }

    pub fn render(&self) -> String {
        if self.entries.is_empty() {
            return [&self.open[..1], &self.close[self.close.len() - 1..]].concat();
        }
        let mut out = self.open.clone();
        for (index, entry) in self.entries.iter().enumerate() {
            if index > 0 {
                out += if entry.gap.is_empty() { &self.gap } else { &entry.gap };
            }
            out += &entry.written;
            if !entry.value.is_empty() {
                out += if entry.colon.is_empty() { &self.colon } else { &entry.colon };
                out += &entry.value;
            }
        }
        out + &self.close
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.key == key)
    }

    fn is_sorted(&self) -> bool {
        self.entries.is_sorted_by(|a, b| a.key <= b.key)
    }

    /// Adds entries. A sorted list stays sorted; in any other, each goes after the last of its nearest relatives.
    pub fn insert(&mut self, entries: impl IntoIterator<Item = Entry>) {
        let mut entries: Vec<Entry> = entries.into_iter().collect();
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        if self.is_sorted() {
            self.entries.extend(entries);
            return self.entries.sort_by(|a, b| a.key.cmp(&b.key));
        }
        let mut last_in_family = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            last_in_family.extend(name::lineage(&entry.key).map(|family| (family, index)));
        }
        let after = |entry: &Entry| name::lineage(&entry.key).find_map(|family| last_in_family.get(family).copied());
        let places: Vec<usize> = entries.iter().map(|entry| after(entry).unwrap_or(usize::MAX)).collect();
        let mut all: Vec<_> = self.entries.drain(..).enumerate().chain(places.into_iter().zip(entries)).collect();
        all.sort_by_key(|(place, _)| *place);
        self.entries.extend(all.into_iter().map(|(_, entry)| entry));
    }

    /// Adds entries whose keys may be there already. Then `join` is given the entry that stays and the one that goes.
    pub fn merge(&mut self, entries: impl IntoIterator<Item = Entry>, join: impl Fn(&mut Entry, &Entry)) {
        let places: HashMap<String, usize> =
            self.entries.iter().enumerate().map(|(index, entry)| (entry.key.clone(), index)).collect();
        let mut added = BTreeMap::<String, Entry>::new();
        for entry in entries {
            match places.get(&entry.key).map(|&index| &mut self.entries[index]).or(added.get_mut(&entry.key)) {
                Some(stays) => join(stays, &entry),
                None => drop(added.insert(entry.key.clone(), entry)),
            }
        }
        self.insert(added.into_values());
    }

    /// Adds entries, each in place of all that have its key.
    pub fn replace(&mut self, entries: impl IntoIterator<Item = Entry>) {
        let entries = Vec::from_iter(entries);
        let (keys, mut seen) = (HashSet::<&str>::from_iter(entries.iter().map(|entry| &*entry.key)), HashSet::new());
        self.entries.retain(|entry| keys.get(&*entry.key).is_none_or(|key| seen.insert(*key)));
        self.merge(entries, |stays, new| {
            // The same text may be written with other escapes, which then stay.
            if !new.value.starts_with('"') || stays.text() != new.text() || stays.text().is_empty() {
                stays.value.clone_from(&new.value);
            }
        });
    }

    /// Gives a key one value, or with `None` removes it.
    pub fn set(&mut self, key: &str, text: Option<&str>) {
        self.set_all(&[(key, text)].into());
    }

    /// As [`set`](Self::set), for each of some keys.
    pub fn set_all(&mut self, texts: &BTreeMap<&str, Option<&str>>) {
        self.entries.retain(|entry| texts.get(&*entry.key) != Some(&None));
        self.replace(texts.iter().filter_map(|(key, text)| Some(Entry::member(key, (*text)?))));
    }

    /// Removes and returns the entries whose key is wanted.
    pub fn take(&mut self, mut wanted: impl FnMut(&str) -> bool) -> Vec<Entry> {
        let (mut taken, mut gap) = (Vec::new(), String::new());
        for mut entry in std::mem::take(&mut self.entries) {
            // A blank line before a group stays when the group's first entry goes.
            if gap.matches('\n').count() > entry.gap.matches('\n').count().max(1) {
                entry.gap = std::mem::take(&mut gap);
            }
            if wanted(&entry.key) {
                gap = entry.gap.clone();
                taken.push(entry.plain());
            } else {
                gap.clear();
                self.entries.push(entry);
            }
        }
        taken
    }

    /// Renames the keys of a family where they stand, but keeps a sorted list sorted. Where a new key is there already,
    /// `join` is given the entry that stays and the one that goes.
    pub fn rename(&mut self, old: &str, new: &str, join: impl Fn(&mut Entry, &Entry)) {
        let sorted = self.is_sorted();
        let staying =
            |(_, entry): &(usize, &Entry)| name::is_within(&entry.key, new) && !name::is_within(&entry.key, old);
        let taken: HashMap<String, usize> =
            self.entries.iter().enumerate().filter(staying).map(|(index, entry)| (entry.key.clone(), index)).collect();
        for index in 0..self.entries.len() {
            let Some(renamed) = name::renamed(&self.entries[index].key, old, new) else { continue };
            if let Some(&other) = taken.get(&renamed) {
                let gone = std::mem::take(&mut self.entries[index]);
                join(&mut self.entries[other], &gone);
            } else {
                (self.entries[index].written, self.entries[index].key) = (json(&renamed), renamed);
            }
        }
        self.entries.retain(|entry| !entry.written.is_empty());
        if sorted {
            self.entries.sort_by(|a, b| a.key.cmp(&b.key));
        }
    }
}
