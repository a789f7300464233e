//! A script's tables, on their way to the readers of data files.
//!
//! They go through JSON's data model, since mlua's own deserializer takes any table for a list and drops its other keys.

use crate::fault::{Fault, Outcome};
use crate::integer::Number;
use crate::param::{Param, list};
use crate::rules;
use gptags::{Tag, ValueType};
use mlua::{Lua, Table, Value};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

/// How many values one argument may have, and how deep they may lie. A table can hold itself, or another many times.
const MOST_VALUES: usize = 1_000_000;
const MOST_LEVELS: usize = 16;

/// Reads a value as a data file with the same content would be read.
pub(crate) fn read<T: DeserializeOwned>(lua: &Lua, value: &Value) -> Outcome<T> {
    let json = Reader { lua, values: 0 }.value(value, 0)?;
    serde_path_to_error::deserialize(json).map_err(|error| {
        use serde_path_to_error::Segment;
        error.path().iter().rev().fold(Fault::from(error.inner().to_string()), |fault, step| match step {
            Segment::Seq { index } => fault.within(format_args!("item {}", index + 1)),
            field => fault.within(format_args!("field `{field}`")),
        })
    })
}

struct Reader<'a> {
    lua: &'a Lua,
    values: usize,
}

impl Reader<'_> {
    fn value(&mut self, value: &Value, level: usize) -> Outcome<Json> {
        self.values += 1;
        if self.values > MOST_VALUES || level > MOST_LEVELS {
            return Err("the table is too large or too deep; see whether it holds itself".into());
        }
        match value {
            Value::Boolean(truth) => Ok((*truth).into()),
            Value::String(text) => Ok(text.to_string_lossy().into()),
            Value::Table(table) if table.raw_len() == 0 && !table.is_empty() => self.fields(table, level),
            Value::Table(_) => Ok(list(value, "items", |item| self.value(&item, level + 1))?.into()),
            Value::Integer(_) | Value::Number(_) => number(Number::read(self.lua, value.clone())?),
            other => match (Tag::read(self.lua, other.clone()), Number::read(self.lua, other.clone())) {
                (Ok(tag), _) => Ok(tag.name().map_or_else(|| tag.saved_id().into(), Json::from)),
                (_, Ok(large)) => number(large),
                _ => rules::to_json(other).ok_or_else(|| Fault::expected("a table, a text or a number", other)),
            },
        }
    }

    fn fields(&mut self, table: &Table, level: usize) -> Outcome<Json> {
        let mut fields = Map::new();
        for pair in table.pairs::<Value, Value>() {
            let (key, value) = pair?;
            let name = key.as_string().map(|name| name.to_string_lossy());
            let name = name.or_else(|| Some(Tag::read(self.lua, key.clone()).ok()?.name()?.to_owned()));
            let name = name.ok_or_else(|| Fault::expected("the name of a field", &key))?;
            // An empty table is a list and a map alike, and means what leaving the field out does.
            if !value.as_table().is_some_and(Table::is_empty) {
                let read =
                    if name == "value" { self.operand(table, &value, level) } else { self.value(&value, level + 1) };
                let read = read.map_err(|fault| fault.within(format_args!("field `{name}`")))?;
                fields.insert(name, read);
            }
        }
        Ok(fields.into())
    }

    /// The `value` of a condition or an operation, which is judged by the type of its `tag`.
    fn operand(&mut self, table: &Table, value: &Value, level: usize) -> Outcome<Json> {
        let ty = Tag::read(self.lua, table.raw_get("tag")?).map(Tag::value_type).unwrap_or_default();
        let nameless =
            Tag::read(self.lua, value.clone()).ok().filter(|tag| value.is_userdata() && tag.name().is_none());
        match (ty, nameless, Number::read(self.lua, value.clone())) {
            (ValueType::Tag | ValueType::U64, Some(tag), _) => Ok(serde_json::json!({ "tag": tag.saved_id() })),
            (_, Some(_), _) => Err(Fault::expected("a number", value)),
            (ValueType::F32 | ValueType::F64, _, Ok(Number::Decimal(large))) if large.is_finite() => Ok(large.into()),
            _ => self.value(value, level + 1),
        }
    }
}

fn number(number: Number) -> Outcome<Json> {
    Ok(match number.unrounded()? {
        Number::Whole(whole) => u64::try_from(whole).map_or_else(|_| Json::from(whole as i64), Json::from),
        // JSON has no infinity, so files write it as text.
        Number::Decimal(endless) if endless.is_infinite() => format!("{endless:+}").into(),
        Number::Decimal(decimal) => decimal.into(),
    })
}
