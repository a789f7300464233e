//! The scripts' side of this crate, described to the Lua language server.

use crate::binding::{Class, Function};
#[cfg(feature = "effects")]
use crate::effect_bindings as effects;
use crate::param::Word;
use crate::{action, collection, condition, formula, integer, module, operation, query, registry, tag, value};
use gptags::{Arithmetic, Comparison, Logic, ValueType};
use std::fmt::{self, Write};

/// The text of a definition file for the Lua language server (LuaLS), with the tags that are registered now.
///
/// Save it as a `.lua` file anywhere in the scripts' workspace. The same tags always give the same text.
///
/// ```
/// assert!(gptags_lua::definitions().contains(r#"---| "Effects.Debuff.Poison""#));
/// ```
pub fn definitions() -> String {
    let named = gptags::registry::all().filter_map(|tag| Some((tag.name()?, tag.value_type())));
    Definitions { tags: named.collect() }.to_string()
}

const OBJECTS: &[&Class] = &[
    &tag::CLASS,
    &collection::CLASS,
    &collection::SUBSCRIPTION,
    &condition::CLASS,
    &query::CLASS,
    &formula::CLASS,
    &action::CLASS,
    &operation::CLASS,
    &integer::CLASS,
    #[cfg(feature = "effects")]
    &effects::EFFECT,
    #[cfg(feature = "effects")]
    &effects::SET,
];

const ALIASES: &[(&str, &str)] = &[
    ("TagLike", "gptags.Tag|gptags.TagName"),
    ("Value", "number|boolean|gptags.Integer|gptags.TagLike|nil"),
    ("Operand", "gptags.Value|gptags.ValueOf"),
    ("CollectionLike", "gptags.Collection|gptags.TagLike[]|table<gptags.TagLike|integer, gptags.Value>"),
    ("ConditionLike", "gptags.Condition|gptags.ConditionFields"),
    ("QueryLike", "gptags.Query|string|gptags.ConditionLike[]"),
    ("FormulaLike", "gptags.Formula|string|number"),
    ("ActionLike", "gptags.Action|string|string[]"),
    ("Scopes", "table<string, gptags.Collection>"),
    ("OperationLike", "gptags.Operation|string|gptags.OperationFields"),
];

const RECORDS: &[(&str, &[(&str, &str)])] = &[
    ("ConditionFields", condition::FIELDS),
    ("OperationFields", operation::FIELDS),
    ("ValueOf", value::VALUE_OF_FIELDS),
    ("Change", &[("tag", "gptags.Tag"), ("old", "any"), ("new", "any"), ("scope", "string?")]),
    #[cfg(feature = "effects")]
    ("EffectFields", effects::FIELDS),
    #[cfg(feature = "effects")]
    ("Stacking", effects::STACKING_FIELDS),
    #[cfg(feature = "effects")]
    ("Application", effects::APPLICATION_FIELDS),
    #[cfg(feature = "effects")]
    ("EffectEvent", effects::EVENT_FIELDS),
];

/// The tags' names by what `get` gives for them: the alias, that LuaLS type, and the declared types.
const KINDS: [(&str, &str, &[ValueType]); 4] = [
    ("IntegerTagName", "integer", &[ValueType::U64, ValueType::I32, ValueType::I64]),
    ("FloatTagName", "number", &[ValueType::F32, ValueType::F64]),
    ("BooleanTagName", "boolean", &[ValueType::Bool]),
    ("TagValuedTagName", "gptags.Tag?", &[ValueType::Tag]),
];

struct Definitions {
    tags: Vec<(&'static str, ValueType)>,
}

impl Definitions {
    fn names(&self, types: &[ValueType]) -> impl Iterator<Item = &'static str> {
        self.tags.iter().filter(|(_, ty)| types.contains(ty)).map(|(name, _)| *name)
    }

    /// The kinds that have tags, since an alias cannot be empty.
    fn kinds(&self) -> impl Iterator<Item = (&'static str, &'static str, &'static [ValueType])> {
        KINDS.into_iter().filter(|(_, _, types)| self.names(types).next().is_some())
    }

    fn tag_names(&self, out: &mut impl Write) -> fmt::Result {
        let kinds: Vec<String> = self.kinds().map(|(alias, ..)| format!("gptags.{alias}")).collect();
        let all = if kinds.is_empty() { "string".to_owned() } else { kinds.join("|") };
        writeln!(out, "\n---@alias gptags.TagName {all}")?;
        self.kinds().try_for_each(|(alias, _, types)| choices(out, alias, self.names(types)))
    }

    fn object(&self, out: &mut impl Write, class: &Class) -> fmt::Result {
        writeln!(out, "\n---{}\n---@class {}", class.doc, class.name)?;
        for function in class.functions() {
            match function.name {
                "__len" => writeln!(out, "---@operator len: integer")?,
                "__concat" => writeln!(out, "---@operator concat(any): string")?,
                _ => {}
            }
        }
        let local = class.name.trim_start_matches("gptags.");
        let mut methods = class.functions().filter(|function| !function.is_meta()).peekable();
        if methods.peek().is_some() {
            writeln!(out, "local {local} = {{}}")?;
        }
        for method in methods {
            annotations(out, method, 1)?;
            for (alias, returns, _) in self.kinds().filter(|_| method.name == "get") {
                writeln!(out, "---@overload fun(self: {}, tag: gptags.{alias}): {returns}", class.name)?;
            }
            writeln!(out, "function {local}:{} end", method.usage(1))?;
        }
        Ok(())
    }
}

impl fmt::Display for Definitions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "---@meta gptags\n-- Generated by gptags_lua::definitions. Do not edit it, and do not run it.")?;
        table(out, &module::CLASS)?;
        table(out, &registry::CLASS)?;
        OBJECTS.iter().try_for_each(|class| self.object(out, class))?;
        for (name, fields) in RECORDS {
            writeln!(out, "\n---@class gptags.{name}")?;
            fields.iter().try_for_each(|(field, ty)| writeln!(out, "---@field {}", declaration(field, ty)))?;
        }
        ALIASES.iter().try_for_each(|(name, ty)| writeln!(out, "\n---@alias gptags.{name} {ty}"))?;
        choices(out, "Arithmetic", Arithmetic::WORDS.iter().copied())?;
        choices(out, "Comparison", Comparison::WORDS.iter().copied())?;
        choices(out, "Logic", Logic::WORDS.iter().copied())?;
        choices(out, "ValueType", ValueType::ALL.iter().map(|ty| ty.name()))?;
        self.tag_names(out)?;
        writeln!(out, "\nreturn gptags")
    }
}

fn table(out: &mut impl Write, class: &Class) -> fmt::Result {
    writeln!(out, "\n---{}\n---@class {1}\n{1} = {{}}", class.doc, class.name)?;
    class.functions().try_for_each(|function| {
        annotations(out, function, 0)?;
        writeln!(out, "function {}.{} end", class.name, function.usage(0))
    })
}

fn annotations(out: &mut impl Write, function: &Function, skip: usize) -> fmt::Result {
    writeln!(out)?;
    function.doc.lines().try_for_each(|line| writeln!(out, "---{}", line.trim_start()))?;
    function.params[skip..].iter().try_for_each(|(name, ty)| writeln!(out, "---@param {}", declaration(name, ty)))?;
    function.returns.split_terminator("; ").try_for_each(|ty| writeln!(out, "---@return {ty}"))
}

fn declaration(name: &str, ty: &str) -> String {
    ty.strip_suffix('?').map_or_else(|| format!("{name} {ty}"), |ty| format!("{name}? {ty}"))
}

// Names have only letters, digits, `_` and `.`, so none needs escaping.
fn choices<'a>(out: &mut impl Write, alias: &str, mut words: impl Iterator<Item = &'a str>) -> fmt::Result {
    writeln!(out, "\n---@alias gptags.{alias}")?;
    words.try_for_each(|word| writeln!(out, "---| \"{word}\""))
}
