//! The methods that change a collection. Each checks all its arguments first.

use super::LuaCollection;
use super::contents::{Contents, Members};
use crate::binding::{Function, functions};
use crate::fault::Outcome;
use crate::param::Param;
use crate::value;
use gptags::{Arithmetic, Tag, TagCollection, TagOperation};
use mlua::{Lua, Value};

type This = LuaCollection;

/// An operand, which cannot be read until the tag and the arithmetic are known.
struct Operand(Value);

impl Param for Operand {
    const TYPE: &'static str = "gptags.Operand";

    fn read(_: &Lua, value: Value) -> Outcome<Self> {
        Ok(Self(value))
    }
}

pub(super) const METHODS: &[Function] = functions! { lua;
    /// Sets a tag's value to 1 or true, also when it was larger. To stack, use `apply` with "Add".
    fn add(this: This, tag: Tag) {
        let one = value::one(tag)?;
        this.edit(lua, |tags| tags.apply_with(tag, Arithmetic::Set, one))?
    }
    /// Sets a tag's value, which must fit its declared type. Its type's 0, false or nil removes the tag.
    fn set(this: This, tag: Tag, value: Value) {
        let value = value::stored(lua, tag, value)?;
        this.edit(lua, |tags| tags.apply_with(tag, Arithmetic::Set, value))?
    }
    /// Does arithmetic on a tag's value. An integer result stops at the ends of its type.
    fn apply(this: This, tag: Tag, arithmetic: Arithmetic, operand: Operand) {
        let operand = value::operand(lua, tag, arithmetic, operand.0)?;
        this.edit(lua, |tags| tags.apply_with(tag, arithmetic, operand))?
    }
    /// Applies an operation, and says whether its conditions held.
    fn run(this: This, operation: TagOperation) -> "boolean" {
        let operation = crate::rules::without_scope(operation)?;
        this.edit(lua, |tags| operation.apply(tags))?
    }
    /// Removes this one tag. Its descendants stay.
    fn remove(this: This, tag: Tag) { this.edit(lua, |tags| tags.remove(tag))? }
    /// Removes a tag and all its descendants.
    fn remove_matching(this: This, family: Tag) { this.edit(lua, |tags| tags.remove_matching(family))? }
    /// Removes exactly the tags of `other`.
    fn remove_all(this: This, other: Members) {
        let other = other.look(TagCollection::clone)?;
        this.edit(lua, |tags| tags.remove_all(&other))?
    }
    /// Removes every tag.
    fn clear(this: This) { this.edit(lua, TagCollection::clear)? }
    /// Applies each entry of `other`.
    fn merge(this: This, other: Contents, arithmetic: Arithmetic) {
        this.edit(lua, |tags| tags.merge(&other.0, arithmetic))?
    }
    /// Takes the contents of `other`, and tells its own subscribers the net change.
    fn assign(this: This, other: Contents) { this.edit(lua, |tags| tags.assign(&other.0))? }
    /// Tells presence subscribers what a change of the registry did to their families.
    fn refresh(this: This) { this.edit(lua, TagCollection::refresh)? }
    /// Moves the values of renamed tags to their new names, and refreshes.
    fn follow_redirects(this: This) { this.edit(lua, TagCollection::follow_redirects)? }

    fn __newindex() { Err::<(), _>("a collection has no fields; to change a tag's value, use `set`")? }
};
