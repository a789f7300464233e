//! What the page shows of one frame of a run.

use super::recording::Fact;
use super::replay::{collection, with_tags};
use super::run::{Holder, Holders, Moment, Run};
use crate::trial;
use gptags::{Scope, Tag, TagQuery};
use gptags_format::name;
use gptags_project::Workspace;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MOST_HOLDERS: usize = 200;
const MOST_EFFECTS: usize = 100;
const MOST_HAPPENINGS: usize = 100;
const MOST_POINTS: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Question {
    pub(super) run: Option<String>,
    /// `None` for the latest.
    frame: Option<u64>,
    /// A part of a name, or a query.
    search: String,
    holder: Option<u32>,
    tag: Option<String>,
    only_refusals: bool,
    rule: String,
    /// The holder of each of the rule's scopes.
    scopes: BTreeMap<String, u32>,
}

impl Run {
    pub(super) fn view(&self, question: &Question, workspace: &Workspace) -> Result<Value, String> {
        let frames = [0, u64::MAX].map(|frame| self.moment(frame).frame);
        let moment = self.moment(question.frame.unwrap_or(u64::MAX));
        let earlier = (moment.frame < frames[1]).then(|| self.holders_at(moment.frame));
        let all = earlier.as_ref().unwrap_or(&self.now);
        let selected = question.holder.and_then(|number| all.get_key_value(&number));
        let ((found, search_fault), holder) = with_tags(&moment.tags, || {
            let shown = |(&number, holder)| self.show(number, holder, all, &moment, question, workspace);
            (self.search(all, question.search.trim()), selected.map(shown))
        })?;

        let tag = question.tag.as_deref().filter(|_| selected.is_some()).map(name::id);
        let is_wanted = |fact: &Fact| match fact {
            Fact::Change { tag: changed, .. } => !question.only_refusals && tag.is_none_or(|tag| tag == *changed),
            Fact::Event { is_refusal, .. } if question.only_refusals => *is_refusal,
            Fact::Event { .. } => tag.is_none(),
            _ => false,
        };
        let told = self.until(moment.frame).rev().filter(|told| question.holder.is_none_or(|it| it == told.holder));
        let timeline = told.filter(|told| is_wanted(&told.fact)).filter_map(|told| self.names.words(told));
        let holders = found.iter().take(MOST_HOLDERS).map(|&number| (number, self.names.holder(number)));
        Ok(json!({
            "frame": moment.frame,
            "frames": frames,
            "notes": self.notes(frames[0]),
            "holders": Vec::from_iter(holders),
            "found": found.len(),
            "searchFault": search_fault,
            "holder": holder,
            "timeline": Vec::from_iter(timeline.take(MOST_HAPPENINGS)),
        }))
    }

    fn notes(&self, first: u64) -> Vec<String> {
        let [changes, frames] = self.reader.dropped;
        let notes = [
            self.warning.clone(),
            self.has_forgotten.then(|| {
                format!("frames before {first} have been forgotten; `cargo gptags log` prints all of a recording")
            }),
            (changes > 0).then(|| format!("the game could not keep {changes} changes")),
            (frames > 0 && self.heard_at.is_some())
                .then(|| format!("{frames} frames were dropped while the editor was slow")),
        ];
        notes.into_iter().flatten().collect()
    }

    /// The holders whose names have the text, or whose tags match it. If there is none, also why it is no query.
    fn search(&self, all: &Holders, text: &str) -> (Vec<u32>, Option<String>) {
        let (query, lowered) = (text.parse::<TagQuery>(), text.to_lowercase());
        let is_found = |&(&number, holder): &(&u32, &Holder)| {
            text.is_empty()
                || self.names.holder(number).to_lowercase().contains(&lowered)
                || query.as_ref().is_ok_and(|query| query.matches(&collection(&holder.values)))
        };
        let mut found =
            Vec::from_iter(all.iter().filter(|it| !it.1.is_gone).filter(is_found).map(|(&number, _)| number));
        found.sort_by_cached_key(|&number| self.names.holder(number));
        let fault = query.err().filter(|_| found.is_empty()).map(|error| error.message());
        (found, fault)
    }

    fn show(
        &self,
        number: u32,
        holder: &Holder,
        all: &Holders,
        moment: &Moment,
        question: &Question,
        workspace: &Workspace,
    ) -> Value {
        let Moment { tags, clock, .. } = moment;
        let [bases, debts] = [&holder.bases, &holder.debts].map(|pairs| BTreeMap::from_iter(pairs.iter().copied()));
        let ids = BTreeSet::from_iter(holder.values.keys().chain(bases.keys()).chain(debts.keys()).copied());
        let mut values = Vec::from_iter(ids.into_iter().map(|id| {
            let current = holder.values.get(&id).copied().unwrap_or(0);
            let base = debts.get(&id).map(|&debt| format!("-{}", tags.show(id, debt)));
            let base = base.unwrap_or_else(|| tags.show(id, bases.get(&id).copied().unwrap_or(current)));
            [tags.name(id), tags.show(id, current), base]
        }));
        values.sort();

        let effects = holder.applications.iter().take(MOST_EFFECTS).map(|applied| {
            let nanos = holder.left(applied.remaining, *clock).zip(applied.duration);
            json!({
                // As text, since a page would round it.
                "id": applied.id.to_string(),
                "name": tags.name(applied.effect),
                "stacks": holder.applications.iter().filter(|other| other.effect == applied.effect).count(),
                "source": self.names.source(applied.source),
                "times": nanos.map(|(left, whole)| [left, whole].map(|it| it as f64 / 1e9)),
                "isSuspended": applied.is_suspended,
            })
        });
        let tag = question.tag.as_deref().map(Tag::from_name);
        let why = tag.map(|tag| {
            holder
                .to_set(*clock)
                .map_or_else(|| UNREADABLE.to_owned(), |set| self.with_names(holder, set.why(tag).to_string()))
        });
        let holder_of = |scope: Scope| {
            let other = scope.name().and_then(|name| all.get(question.scopes.get(name)?));
            if scope == Scope::OWN { Some(holder) } else { other }?.to_set(*clock)
        };
        let is_rule = !question.rule.trim().is_empty();
        json!({
            "name": self.names.holder(number),
            "isGone": holder.is_gone,
            "hasEffects": holder.has_effects,
            "values": values,
            "effects": Vec::from_iter(effects),
            "effectCount": holder.applications.len(),
            "why": why,
            "plot": tag.map_or_else(Vec::new, |tag| self.plot(number, holder, tag.id(), moment)),
            "trial": is_rule.then(|| workspace.with_libraries(|| trial::run_on(&question.rule, holder_of))),
        })
    }

    /// `why` knows sources only by their numbers.
    fn with_names(&self, holder: &Holder, why: String) -> String {
        let sources = BTreeSet::from_iter(holder.applications.iter().take(MOST_EFFECTS).map(|applied| applied.source));
        sources.into_iter().fold(why, |why, source| {
            let name = self.names.source(source).map(|name| format!(" from {name}")).unwrap_or_default();
            why.replace(&format!(" from source {source},"), &format!("{name},"))
        })
    }

    /// Frames, and the values from then on. Where there are too many to draw, each stretch keeps its lowest and highest.
    fn plot(&self, number: u32, holder: &Holder, id: u64, moment: &Moment) -> Vec<(u64, f64)> {
        let mut points = Vec::new();
        for told in self.until(moment.frame).filter(|told| told.holder == number) {
            if let Fact::Change { tag, old, new, .. } = told.fact
                && tag == id
            {
                let first = points.is_empty().then(|| (self.moment(0).frame, old));
                let both = first.into_iter().chain([(told.frame, new)]);
                points.extend(both.filter_map(|(frame, raw)| Some((frame, told.tags.number(id, raw)?))));
            }
        }
        let ends = |stretch: &[(u64, f64)]| {
            let by_value = || stretch.iter().copied().enumerate();
            let mut ends =
                [by_value().min_by(|a, b| a.1.1.total_cmp(&b.1.1)), by_value().max_by(|a, b| a.1.1.total_cmp(&b.1.1))];
            ends.sort_by_key(|end| end.map(|(at, _)| at));
            ends.into_iter().flatten().map(|(_, point)| point)
        };
        if points.len() > 2 * MOST_POINTS {
            points = points.chunks(points.len().div_ceil(MOST_POINTS)).flat_map(ends).collect();
        }
        let now = moment.tags.number(id, holder.values.get(&id).copied().unwrap_or(0));
        let frames = points.is_empty().then(|| self.moment(0).frame).into_iter().chain([moment.frame]);
        points.extend(frames.filter_map(|frame| Some((frame, now?))));
        points
    }
}

const UNREADABLE: &str = "One of its effects names a tag that the game does not have, so this cannot be explained.";
