//! Runs a rule on values that the user sets, with the code that games use.

use gptags::{QueryError, Value, ValueType, holder::TagUse};
use gptags::{Scope, Scopes, Tag, TagAction, TagChange, TagCollection, TagFormula, TagOperation, TagQuery};
use gptags_effects::EffectSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Kind {
    Query,
    Formula,
    Action,
}

enum Rule {
    Query(TagQuery),
    Formula(TagFormula),
    Action(TagAction),
}

impl Rule {
    fn parse(form: Kind, text: &str) -> Result<Self, QueryError> {
        match form {
            Kind::Query => text.parse().map(Self::Query),
            Kind::Formula => text.parse().map(Self::Formula),
            Kind::Action => text.parse().map(Self::Action),
        }
    }

    fn uses(&self) -> Vec<TagUse> {
        match self {
            Self::Query(query) => query.uses().collect(),
            Self::Formula(formula) => formula.uses().collect(),
            Self::Action(action) => action.uses().collect(),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct Request {
    form: Kind,
    text: String,
    values: Vec<Held>,
}

/// A tag's value as it was typed. The scope of the rule's own collection is empty.
#[derive(Deserialize)]
struct Held {
    scope: String,
    name: String,
    value: String,
}

/// The outcome of a text that is no rule. `other_form` is one in which it would be.
fn fault(message: &str, excerpt: &str, other_form: Option<Kind>) -> Json {
    json!({ "kind": "fault", "message": message, "excerpt": excerpt, "otherForm": other_form })
}

/// It must be called within [`Workspace::as_the_game`](gptags_project::Workspace::as_the_game).
pub(crate) fn run(Request { form, text, values }: Request) -> Json {
    let (mut holders, mut faults) = (BTreeMap::from([(Scope::OWN, EffectSet::default())]), Vec::new());
    let mut values = Vec::from_iter(values.into_iter().filter(|held| !held.value.trim().is_empty()));
    // An effect may read the values as it starts.
    values.sort_by_key(|held| effect(&held.name).is_some());
    let mut bases = BTreeMap::<Scope, TagCollection>::new();
    for Held { scope, name, value } in values {
        let id = if scope.is_empty() { Scope::OWN } else { Scope::from_name(&scope) };
        let (base, holder) = (bases.entry(id).or_default(), holders.entry(id).or_default());
        let result = match effect(&name) {
            Some(effect) => put_on(holder, &effect, &value),
            None => set(base, &name, &value).map(|()| holder.assign(&EffectSet::new(base.clone()))),
        };
        faults.extend(result.err().map(|message| json!({ "scope": scope, "name": name, "message": message })));
    }
    let (mentioned, outcome) = match Rule::parse(form, &text) {
        _ if text.trim().is_empty() => (BTreeSet::new(), None),
        Ok(rule) => {
            let mention = |used: &TagUse| Some((used.scope.name().unwrap_or(""), used.tag.name()?));
            // Every scope of the rule is supplied, also one in which no value is set.
            rule.uses().iter().for_each(|used| _ = holders.entry(used.scope).or_default());
            (rule.uses().iter().filter_map(mention).collect(), Some(evaluate(&rule, &holders)))
        }
        Err(error) => {
            let forms = [Kind::Query, Kind::Formula, Kind::Action];
            let other_form = forms.into_iter().find(|&form| Rule::parse(form, &text).is_ok());
            (BTreeSet::new(), Some(fault(&error.message(), error.excerpt(), other_form)))
        }
    };
    let mentioned = mentioned.iter().map(|(scope, name)| json!({ "scope": scope, "name": name }));
    json!({ "mentioned": Vec::from_iter(mentioned), "faults": faults, "outcome": outcome })
}

/// Tries a rule of any kind on holders of a game, and gives the scopes that it names too.
pub(crate) fn run_on(text: &str, holder: impl Fn(Scope) -> Option<EffectSet>) -> (Vec<&'static str>, Json) {
    let [query, formula, action] = [Kind::Query, Kind::Formula, Kind::Action].map(|form| Rule::parse(form, text));
    // The kind that reads furthest is the one that was meant.
    let furthest = |a: QueryError, b: QueryError| if b.span().start > a.span().start { b } else { a };
    let rule = query.or_else(|a| formula.map_err(|b| furthest(a, b))).or_else(|a| action.map_err(|b| furthest(a, b)));
    let rule = match rule {
        Ok(rule) => rule,
        Err(error) => return (Vec::new(), fault(&error.message(), error.excerpt(), None)),
    };
    let scopes = BTreeSet::from_iter(rule.uses().iter().map(|used| used.scope).chain([Scope::OWN]));
    let holders = BTreeMap::from_iter(scopes.iter().filter_map(|&scope| Some((scope, holder(scope)?))));
    if !holders.contains_key(&Scope::OWN) {
        return (Vec::new(), fault("one of its effects names a tag that the game does not have", "", None));
    }
    (scopes.iter().filter(|it| **it != Scope::OWN).filter_map(|it| it.name()).collect(), evaluate(&rule, &holders))
}

fn effect(name: &str) -> Option<gptags_effects::Effect> {
    gptags_effects::library::get(name.parse().ok()?)
}

/// The value of an effect's tag is how often it is applied. The holder is its own source.
fn put_on(holder: &mut EffectSet, effect: &gptags_effects::Effect, stacks: &str) -> Result<(), String> {
    let stacks: u8 = stacks.trim().parse().map_err(|_| "this is an effect; type how often it is applied, up to 255")?;
    (0..stacks).try_for_each(|_| holder.apply(effect, 0, &holder.tags().clone()).map(drop).map_err(|it| it.to_string()))
}

/// Stores a value as the rule `name = value` does, unless its type would make another number of it.
fn set(tags: &mut TagCollection, name: &str, value: &str) -> Result<(), String> {
    let operation: TagOperation =
        format!("\"{name}\" = {value}").parse().map_err(|error: QueryError| error.message())?;
    let (typed, ty) = (operation.value.eval_exact_in(&Scopes::new(tags)), operation.tag.value_type());
    let stored = typed.to_raw(ty).map(|raw| Value::from_raw(ty, raw));
    match (ty, stored) {
        (_, None) => Err("this is no number".to_owned()),
        (ValueType::F32 | ValueType::F64, _) => Ok(()),
        (_, Some(stored)) if stored == typed => Ok(()),
        (_, Some(stored)) => Err(format!("a tag of the type {ty} cannot hold {typed}; the nearest is {stored}")),
    }
    .map(|()| _ = operation.apply(tags))
}

fn evaluate(rule: &Rule, holders: &BTreeMap<Scope, EffectSet>) -> Json {
    let scopes = holders.iter().fold(Scopes::new(&holders[&Scope::OWN]), |scopes, (&scope, it)| scopes.with(scope, it));
    let mut changes = Vec::new();
    let (result, passed, explanation) = match rule {
        Rule::Query(query) => {
            let passed = query.matches_in(&scopes);
            (if passed { "True" } else { "False" }.to_owned(), Some(passed), query.explain_in(&scopes).to_string())
        }
        Rule::Formula(formula) => {
            let number = Some(formula.eval_exact_in(&scopes)).filter(|number| !number.is_nan());
            let shown = number.map_or("no number, as after a division by zero".to_owned(), |it| it.to_string());
            (shown, None, formula.explain_in(&scopes).to_string())
        }
        Rule::Action(action) => {
            let plan = action.plan(&scopes).ok();
            changes.extend(plan.iter().flat_map(|plan| plan.changes()).map(describe));
            changes.sort();
            let result = match &plan {
                None => "Refused",
                Some(_) if changes.is_empty() => "Allowed, and changes no value",
                Some(_) => "Allowed",
            };
            (result.to_owned(), Some(plan.is_some()), action.explain_in(&scopes).to_string())
        }
    };
    json!({ "kind": "ran", "result": result, "passed": passed, "changes": changes, "explanation": explanation })
}

/// A tag, its old value and its new one.
fn describe((scope, TagChange { tag, old, new }): (Scope, TagChange)) -> [String; 3] {
    let value = |raw| match tag.value_type() {
        _ if raw == 0 => "absent".to_owned(),
        ValueType::Bool => "true".to_owned(),
        ValueType::Tag => Tag::from_id(raw).to_string(),
        ty => Value::from_raw(ty, raw).to_string(),
    };
    [scope.name().map_or_else(|| tag.to_string(), |scope| format!("{scope}:{tag}")), value(old), value(new)]
}
