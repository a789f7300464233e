//! The methods of a set of effects. Each checks all its arguments first.

use super::records::{application_table, id_number};
use super::set::{LuaEffectSet, View};
use crate::binding::{Class, functions};
use crate::collection::{Contents, News, Subscription, lend_mut};
use crate::fault::{Fault, Outcome};
use crate::holders::{Holder, Others};
use crate::integer::Number;
use crate::param::Param;
use gptags::{Tag, TagAction};
use gptags_effects::{self as effects, Effect, EffectId, EffectSet};
use mlua::{Lua, Table, Value};
use std::time::Duration;

type This = LuaEffectSet;

impl Param for u64 {
    const TYPE: &'static str = "integer|gptags.Integer";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        let whole =
            if let Number::Whole(whole) = Number::read(lua, value.clone())? { whole.try_into().ok() } else { None };
        whole.ok_or_else(|| Fault::expected("a whole number from 0 up", &value))
    }
}

/// The id of a source, which is 0 if it is left out.
struct Source(u64);

impl Param for Source {
    const TYPE: &'static str = "integer|gptags.Integer?";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        if value.is_nil() { Ok(Self(0)) } else { u64::read(lua, value).map(Self) }
    }
}

impl Param for Duration {
    const TYPE: &'static str = "number";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        let seconds = Number::read(lua, value.clone())?.double();
        Self::try_from_secs_f64(seconds).map_err(|_| Fault::expected("a finite number of seconds from 0 up", &value))
    }
}

/// A function that takes the base, an event or an entry of the log.
struct Callback<const KIND: usize>(mlua::Function);

impl<const KIND: usize> Param for Callback<KIND> {
    const TYPE: &'static str =
        ["fun(base: gptags.Collection)", "fun(event: gptags.EffectEvent)", "fun(entry: gptags.LogEntry)"][KIND];

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        value.as_function().cloned().map(Self).ok_or_else(|| Fault::expected("a function", &value))
    }
}

/// The script edits a copy, since it may use the set meanwhile. Only what it changed is then put into the base.
fn edit_base(lua: &Lua, this: &This, edit: &mlua::Function) -> Outcome<()> {
    let before = this.look(|set| set.base().clone())?;
    let mut edited = before.clone();
    lend_mut(lua, &mut edited, |base| edit.call::<()>(base))?;
    let changes = edited.changes_since(&before).map(|change| (change.tag, change.new));
    this.edit(lua, |set| set.edit_base(|base| base.extend(changes)))
}

fn applications(lua: &Lua, this: &This) -> Outcome<Table> {
    let (set, list) = (this.look(EffectSet::clone)?, lua.create_table()?);
    set.applications().try_for_each(|application| list.raw_push(application_table(lua, application)?))?;
    Ok(list)
}

fn equal(left: Value, right: Value) -> Outcome<bool> {
    match [left, right].map(|value| This::read_from(&value)) {
        [Ok(left), Ok(right)] => left.look(|left| right.look(|right| left == right))?,
        _ => Ok(false),
    }
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.EffectSet",
    doc: "The base tags of one thing, the effects on it, and the current tags that follow from both.",
    groups: &[functions! { lua;
        /// The current tags. They stay up to date, and can be read and subscribed to.
        fn tags(this: This) -> "gptags.Collection" { this.view(View::Current)? }
        /// The tags as they would be without effects. They stay up to date, and can be read and subscribed to.
        fn base(this: This) -> "gptags.Collection" { this.view(View::Base)? }
        /// Lends the base to a function for any change. If the function fails, nothing is changed.
        fn edit_base(this: This, edit: Callback<0>) { edit_base(lua, &this, &edit.0)? }
        /// Runs an action on it, as the action's `apply` does. Gives true, or false and the reason.
        fn run(this: This, action: TagAction, scopes: Others) -> "boolean; string?" {
            scopes.run(lua, &action, Holder::Set(this))?
        }
        /// Puts an effect on, and gives the id of the application, or nil and the reason why it is refused.
        fn apply(this: This, effect: Effect, source_id: Source, source_tags: Option<Contents>) -> "integer?; string?" {
            let source_tags = source_tags.map(|tags| tags.0).unwrap_or_default();
            match this.edit(lua, |set| set.apply(&effect, source_id.0, &source_tags))? {
                Ok(id) => (Some(id_number(id)), None),
                Err(refused) => (None, Some(refused.to_string())),
            }
        }
        /// Takes one application off. It is false if that has ended already.
        fn revoke(this: This, id: u64) -> "boolean" { this.edit(lua, |set| set.revoke(EffectId::from_raw(id)))? }
        /// Takes off every application from one source, and says how many there were.
        fn revoke_source(this: This, source_id: u64) -> "integer" { this.edit(lua, |set| set.revoke_source(source_id))? }
        /// Takes off every effect whose own tag, or a tag that it grants, is in a family, and says how many there were.
        fn dispel(this: This, family: Tag) -> "integer" { this.edit(lua, |set| set.dispel(family))? }
        /// Lets some seconds pass, to the nearest nanosecond. A step that holds too many periods is an error.
        fn advance(this: This, seconds: Duration) {
            this.edit(lua, |set| set.advance(seconds))?.map_err(|refusal| refusal.to_string())?
        }
        /// The seconds until the next period or expiry, if there will be one.
        fn until_due(this: This) -> "number?" { this.look(EffectSet::until_due)?.map(|time| time.as_secs_f64()) }
        /// The most seconds that an effect of a family has left: math.huge if one has no end, and nil if none is on.
        fn remaining(this: This, family: Tag) -> "number?" {
            this.look(|set| set.remaining(family))?.map(|it| if it == Duration::MAX { f64::INFINITY } else { it.as_secs_f64() })
        }
        /// How many applications of an effect are on.
        fn stacks(this: This, effect: Tag) -> "integer" { this.look(|set| set.stacks(effect))? }
        /// Gives it the id that the effects and the changes which its actions cause have as their source.
        fn set_id(this: This, id: u64) { this.edit(lua, |set| set.set_id(id))? }
        /// Seeds `random()`.
        fn seed(this: This, seed: u64) { this.edit(lua, |set| set.seed(seed))? }
        /// The effects that are on it, oldest first.
        fn applications(this: This) -> "gptags.Application[]" { applications(lua, &this)? }
        /// The base value of a tag, and each effect, source and remaining time behind the current one.
        fn why(this: This, tag: Tag) -> "string" { this.look(|set| set.why(tag).to_string())? }
        /// Calls `callback` for each thing that happens to an effect.
        fn subscribe_effects(this: This, callback: Callback<1>) -> "gptags.Subscription" {
            this.subscribe(lua, callback.0, |set, sender| {
                set.subscribe_effects(move |it| sender.send(News::Set(Box::new(effects::News::Effect(it.clone())))))
            })?
        }
        /// Calls `callback` for each single change of a current value, with its cause.
        fn subscribe_log(this: This, callback: Callback<2>) -> "gptags.Subscription" {
            this.subscribe(lua, callback.0, |set, sender| {
                set.subscribe_log(move |it| sender.send(News::Set(Box::new(effects::News::Log(it.clone())))))
            })?
        }
        /// Ends a subscription to its effects, its log or its current tags. It is false if that had ended, or is another's.
        fn unsubscribe(this: This, subscription: Subscription) -> "boolean" { this.unsubscribe(lua, subscription)? }
        /// A copy with the same effects and timers, and no subscribers.
        fn clone(this: This) -> "gptags.EffectSet" { LuaEffectSet::new(lua, this.look(EffectSet::clone)?)? }
        /// Takes the base, effects and timers of `other`, and tells its own subscribers the net change: a rollback.
        fn assign(this: This, other: This) {
            let other = other.look(EffectSet::clone)?;
            this.edit(lua, |set| set.assign(&other))?
        }
        /// Follows a change of the registry or the library now, and not with its next change.
        fn refresh(this: This) { this.edit(lua, EffectSet::refresh)? }
        /// The same as `refresh`.
        fn follow_redirects(this: This) { this.edit(lua, EffectSet::refresh)? }
        fn __tostring(this: This) { this.look(|set| format!("{set:?}"))? }
        fn __eq(left: Value, right: Value) { equal(left, right)? }
    }],
};
