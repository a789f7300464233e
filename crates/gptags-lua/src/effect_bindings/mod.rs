//! Effects in Lua.

mod effect;
mod methods;
mod records;
mod set;

pub use effect::LuaEffect;
pub(crate) use effect::{CLASS as EFFECT, FIELDS, STACKING_FIELDS};
pub(crate) use methods::CLASS as SET;
pub(crate) use records::{APPLICATION_FIELDS, EVENT_FIELDS, event_table};
pub use set::{LuaEffectSet, lend_effects};

use crate::binding::{Function, functions};
use crate::collection::Contents;
use gptags_effects::{Effect, EffectSet};

/// More functions of the `gptags` table.
pub(crate) const FUNCTIONS: &[Function] = functions! { lua;
    /// Checks the fields of an effect once, for use many times.
    fn effect(fields: Effect) -> "gptags.Effect" { LuaEffect(fields) }
    /// A new set with these base tags, and no effects.
    fn effect_set(base: Option<Contents>) -> "gptags.EffectSet" {
        LuaEffectSet::new(lua, EffectSet::new(base.map(|base| base.0).unwrap_or_default()))?
    }
};
