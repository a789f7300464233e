//! Reading a script's arguments, with none of Lua's conversions between strings, numbers and booleans.

use crate::fault::{Fault, Outcome, describe};
use gptags::{Arithmetic, Comparison, Logic};
use mlua::{Lua, Table, Value};

pub(crate) trait Param: Sized {
    /// Its LuaLS type, which ends in `?` if the argument can be left out.
    const TYPE: &'static str;

    fn read(lua: &Lua, value: Value) -> Outcome<Self>;
}

/// A tag's value, which cannot be read until the tag is known.
impl Param for Value {
    const TYPE: &'static str = "gptags.Value";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        Ok(value)
    }
}

impl Param for bool {
    const TYPE: &'static str = "boolean";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        value.as_boolean().ok_or_else(|| Fault::expected("true or false", &value))
    }
}

impl Param for String {
    const TYPE: &'static str = "string";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        value.as_string().map(|text| text.to_string_lossy()).ok_or_else(|| Fault::expected("a string", &value))
    }
}

/// The content of `value`, if that is userdata of type `T`.
pub(crate) fn userdata<T: Clone + 'static>(value: &Value) -> Option<T> {
    value.as_userdata()?.borrow_scoped(T::clone).ok()
}

/// An enum, which scripts spell as data files do.
pub(crate) trait Word: Copy + 'static {
    const WORDS: &'static [&'static str];
}

macro_rules! words {
    ($($type:ident, $kind:literal: $($variant:ident)*;)*) => {$(
        impl Word for $type {
            const WORDS: &'static [&'static str] = &[$(stringify!($variant)),*];
        }

        impl Param for $type {
            const TYPE: &'static str = concat!("gptags.", stringify!($type));

            fn read(lua: &Lua, value: Value) -> Outcome<Self> {
                if !value.is_string() {
                    return Err(Fault::expected(&format!("one of the strings {}", Self::WORDS.join(", ")), &value));
                }
                match String::read(lua, value)?.as_str() {
                    $(stringify!($variant) => Ok(Self::$variant),)*
                    other => Err(Fault::unknown($kind, other, Self::WORDS)),
                }
            }
        }
    )*};
}

words! {
    Arithmetic, "arithmetic": Set Add Sub Mul Div Min Max;
    Comparison, "comparison": Exists NotExists Equal NotEqual Less LessEqual Greater GreaterEqual Is IsNot;
    Logic, "logic": And Or Xor;
}

/// Reads each item of a table that has the keys 1 to n and no others.
pub(crate) fn list<T>(value: &Value, of: &str, mut read: impl FnMut(Value) -> Outcome<T>) -> Outcome<Vec<T>> {
    let table = value.as_table().ok_or_else(|| Fault::expected(&format!("a list of {of}"), value))?;
    let mut count = 0;
    for pair in table.pairs::<Value, Value>() {
        match pair?.0 {
            Value::Integer(1..) => count += 1,
            key => return Err(format!("expected a list of {of}, but the table has {} as a key", describe(&key)).into()),
        }
    }
    (1..=count).map(|nth| read(item(table, nth)?).map_err(|fault| fault.within(format_args!("item {nth}")))).collect()
}

/// An item of a list that has at least `nth`.
pub(crate) fn item(table: &Table, nth: usize) -> Outcome<Value> {
    match table.raw_get(nth)? {
        Value::Nil => Err(format!("item {nth} is nil; look for a misspelt variable, or close the gap").into()),
        item => Ok(item),
    }
}

/// A table whose keys are all known.
pub(crate) struct Fields<'a>(&'a Lua, &'a Table);

impl<'a> Fields<'a> {
    /// `known` are names and LuaLS types.
    pub(crate) fn new(lua: &'a Lua, table: &'a Table, known: &[(&str, &str)]) -> Outcome<Self> {
        let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
        for pair in table.pairs::<Value, Value>() {
            let key = pair?.0;
            let name = key.as_string().map(|name| name.to_string_lossy());
            match name {
                Some(name) if names.contains(&name.as_str()) => {}
                Some(name) => return Err(Fault::unknown("field", &name, &names)),
                None => return Err(Fault::expected(&format!("only the keys {}", names.join(", ")), &key)),
            }
        }
        Ok(Self(lua, table))
    }

    pub(crate) fn optional<T: Param>(&self, name: &str) -> Outcome<Option<T>> {
        match self.1.raw_get(name)? {
            Value::Nil => Ok(None),
            value => T::read(self.0, value).map(Some).map_err(|fault| fault.within(format_args!("field `{name}`"))),
        }
    }

    pub(crate) fn required<T: Param>(&self, name: &str) -> Outcome<T> {
        self.optional(name)?.ok_or_else(|| format!("the field `{name}` is missing; give it a value").into())
    }
}
