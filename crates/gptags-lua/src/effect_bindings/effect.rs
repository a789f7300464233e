//! The definition of an effect in Lua.

use crate::binding::{Class, functions};
use crate::fault::{Fault, Outcome};
use crate::integer::Number;
use crate::param::{Fields, Param, list, userdata};
use crate::tag::{LuaTag, tag_list};
use gptags::{Tag, TagOperation};
use gptags_effects::{Effect, EffectBuilder, Stacking};
use mlua::{FromLua, Lua, Table, UserData, UserDataRegistry, Value};

/// An [`Effect`] as an argument or a result of a Lua function. From Lua it also takes a table of its fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LuaEffect(pub Effect);

impl UserData for LuaEffect {
    fn register(registry: &mut UserDataRegistry<Self>) {
        CLASS.bind_methods(registry);
    }
}

impl FromLua for LuaEffect {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Effect::read(lua, value).map(Self).map_err(|fault| fault.raise(lua))
    }
}

pub(crate) const FIELDS: &[(&str, &str)] = &[
    ("tag", Tag::TYPE),
    ("grants", "gptags.TagLike[]?"),
    ("modifiers", "gptags.OperationLike[]?"),
    ("seconds", "number?"),
    ("period", "number?"),
    ("on_start", "gptags.ActionLike?"),
    ("each_period", "gptags.ActionLike?"),
    ("on_end", "gptags.ActionLike?"),
    ("blocked_by", "gptags.QueryLike?"),
    ("active_while", "gptags.QueryLike?"),
    ("stacking", "gptags.Stacking?"),
];

pub(crate) const STACKING_FIELDS: &[(&str, &str)] =
    &[("limit", "integer?"), ("per_source", "boolean?"), ("refresh", "boolean?")];

impl Param for Effect {
    const TYPE: &'static str = "gptags.Effect|gptags.EffectFields";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        match value {
            Value::Table(table) => from_fields(lua, &table),
            other => {
                let wanted = "an effect or a table of its fields";
                Ok(userdata::<LuaEffect>(&other).ok_or_else(|| Fault::expected(wanted, &other))?.0)
            }
        }
    }
}

struct List<T>(Vec<T>);

impl<T: Param> Param for List<T> {
    const TYPE: &'static str = "table";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        list(&value, "items", |item| T::read(lua, item)).map(Self)
    }
}

impl Param for Stacking {
    const TYPE: &'static str = "gptags.Stacking";

    fn read(lua: &Lua, value: Value) -> Outcome<Self> {
        let table = value.as_table().ok_or_else(|| Fault::expected("a table such as { limit = 3 }", &value))?;
        let fields = Fields::new(lua, table, STACKING_FIELDS)?;
        let mut stacking = Self::default();
        if let Some(limit) = fields.optional::<u64>("limit")? {
            stacking.limit = limit.try_into().unwrap_or(u32::MAX);
        }
        stacking.per_source = fields.optional("per_source")?.unwrap_or_default();
        stacking.refresh = fields.optional("refresh")?.unwrap_or_default();
        Ok(stacking)
    }
}

fn from_fields(lua: &Lua, table: &Table) -> Outcome<Effect> {
    let fields = Fields::new(lua, table, FIELDS)?;
    let seconds = |name| fields.optional(name).map(|seconds| seconds.map_or(f64::INFINITY, Number::double));
    let builder = Effect::builder(fields.required("tag")?)
        .seconds(seconds("seconds")?)
        .period(seconds("period")?)
        .on_start(fields.optional("on_start")?.unwrap_or_default())
        .each_period(fields.optional("each_period")?.unwrap_or_default())
        .on_end(fields.optional("on_end")?.unwrap_or_default())
        .blocked_by(fields.optional("blocked_by")?.unwrap_or_default())
        .active_while(fields.optional("active_while")?.unwrap_or_default())
        .stacking(fields.optional("stacking")?.unwrap_or_default());
    let grants = fields.optional::<List<Tag>>("grants")?.into_iter().flat_map(|list| list.0);
    let modifiers = fields.optional::<List<TagOperation>>("modifiers")?.into_iter().flat_map(|list| list.0);
    let builder = modifiers.fold(grants.fold(builder, EffectBuilder::grant), EffectBuilder::modifier);
    builder.build().map_err(|error| error.to_string().into())
}

pub(crate) static CLASS: Class = Class {
    name: "gptags.Effect",
    doc: "What an effect does: the tags that it grants, its modifiers, its times and its actions.",
    groups: &[functions! { lua;
        /// The tag that names it.
        fn tag(this: Effect) -> "gptags.Tag" { LuaTag(this.tag()) }
        /// The tags that it grants.
        fn grants(this: Effect) -> "gptags.Tag[]" { tag_list(lua, this.grants().iter().copied())? }
        /// How many seconds it lasts, or nil if that is until it is revoked.
        fn duration(this: Effect) -> "number?" { this.duration().map(|time| time.as_secs_f64()) }
        /// The seconds of its period, if it has one.
        fn period(this: Effect) -> "number?" { this.period().map(|time| time.as_secs_f64()) }
        fn __tostring(this: Effect) { this.tag().to_string() }
        fn __eq(left: Value, right: Value) { userdata::<LuaEffect>(&left) == userdata(&right) }
    }],
};
