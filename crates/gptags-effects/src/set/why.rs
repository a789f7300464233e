//! Explains a current value.

use super::EffectSet;
use super::values::Values;
use crate::application::Entry;
use crate::effect::{Modifier, Skipped};
use gptags::{Operand, Tag, TagCollection, TagValue, ValueType};
use std::fmt;

impl EffectSet {
    /// Shows a designer the base value of a tag, and each effect, source and remaining time behind the current one.
    ///
    /// ```text
    /// Stat.Power = 6.0
    ///   base: 10.0
    ///   Spell.Rage from source 1, until revoked: Stat.Power += Stat.Level  (amount: 2)
    ///   Spell.Venom from source 7, 3.5 s left: Stat.Power *= 0.5
    /// ```
    ///
    /// For a family it shows each member that the base or an effect has.
    pub fn why(&self, tag: Tag) -> impl fmt::Display + use<> {
        let targets = self.state.entries.iter().flat_map(|entry| &entry.effect.0.targets).copied();
        let mut members: Vec<Tag> = self.base().tags().chain(targets).filter(|member| member.matches(tag)).collect();
        members.sort_unstable_by_key(|member| (member.name(), *member));
        members.dedup();
        if members.is_empty() {
            members.push(tag);
        }
        Vec::from_iter(members.into_iter().flat_map(|member| self.lines(member))).join("\n")
    }

    fn lines(&self, tag: Tag) -> Vec<String> {
        let mut seen = TagCollection::new();
        Values { base: self.base(), entries: &self.state.entries }.work_out(&mut seen, Some(tag));
        let mut lines = vec![
            format!("{tag} = {}", show(tag, self.tags().value(tag))),
            format!("  base: {}", show(tag, self.base().value(tag))),
        ];
        for entry in &self.state.entries {
            let (effect, source) = (&entry.effect, entry.source);
            let time = match entry.after(self.elapsed()).remaining {
                Some(left) => format!("{} s left", left.as_nanos() as f64 / 1e9),
                None => "until revoked".to_owned(),
            };
            let mut line = |what: &dyn fmt::Display, note: Option<String>| {
                let note =
                    suspension(entry, self.tags()).or(note).map(|note| format!("  ({note})")).unwrap_or_default();
                lines.push(format!("  {} from source {source}, {time}: {what}{note}", effect.tag()));
            };
            effect.grants().iter().filter(|granted| **granted == tag).for_each(|_| line(&"grants it", None));
            for (operation, modifier) in effect.modifiers().iter().zip(&effect.0.modifiers) {
                if modifier.tag == tag {
                    line(operation, note(modifier, entry, &seen));
                }
            }
        }
        lines
    }
}

fn suspension(entry: &Entry, current: &TagCollection) -> Option<String> {
    let query = entry.effect.active_while().filter(|_| entry.is_suspended)?;
    Some(match query.matches_in(&entry.scopes(current)) {
        false => format!("suspended: `{query}` is false"),
        true => format!("suspended: the answer to `{query}` does not settle"),
    })
}

fn note(modifier: &Modifier, entry: &Entry, seen: &TagCollection) -> Option<String> {
    let amount = match modifier.amount(entry, seen) {
        Err(Skipped::Condition) => return Some("skipped: its condition is false".to_owned()),
        Err(Skipped::Unregistered(tag)) => return Some(format!("skipped: the tag {tag} is not registered")),
        Ok(Operand::Decimal(nan)) if nan.is_nan() => return Some("skipped: it is not a number".to_owned()),
        Ok(_) if modifier.reads.is_empty() => return None,
        Ok(Operand::Unsigned(id)) if modifier.tag.value_type() == ValueType::Tag => show(modifier.tag, id),
        Ok(Operand::Unsigned(whole)) => whole.to_string(),
        Ok(Operand::Signed(whole)) => whole.to_string(),
        Ok(Operand::Decimal(decimal)) if modifier.tag.value_type() == ValueType::F32 => format!("{:?}", decimal as f32),
        Ok(Operand::Decimal(decimal)) => format!("{decimal:?}"),
        Ok(_) => return None,
    };
    Some(format!("amount: {amount}"))
}

fn show(tag: Tag, raw: u64) -> String {
    match tag.value_type() {
        ValueType::I32 => i32::from_raw(raw).to_string(),
        ValueType::I64 => i64::from_raw(raw).to_string(),
        ValueType::F32 => format!("{:?}", f32::from_raw(raw)),
        ValueType::F64 => format!("{:?}", f64::from_raw(raw)),
        ValueType::Bool => bool::from_raw(raw).to_string(),
        ValueType::Tag => Tag::from_raw(raw).to_string(),
        _ => raw.to_string(),
    }
}
