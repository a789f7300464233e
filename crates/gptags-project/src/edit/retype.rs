//! Changes a tag's type, so that saved values are converted as they load.

use super::Edit;
use super::describe::Description;
use super::history::check_drop;
use super::open_file::TYPES;
use crate::validate::Effect;
use crate::{Declared, Error, Plan, Tag, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use gptags_format::history::{self, Destination, Loader, Meaning};
use gptags_format::value::ValueType;
use gptags_scan::Form;
use std::collections::{BTreeMap, BTreeSet};

impl Workspace {
    /// Gives tags another type, and adds the old one to their histories. The plan lists their uses
    /// [to review](Plan::to_review).
    ///
    /// It also repairs a type that was changed by hand, if the old one has shipped. `may_drop` allows a change between
    /// `tag` and a number, which drops the saved values.
    pub fn retype(&self, tags: &[&str], declared: &Declared, may_drop: bool) -> Result<Plan, Error> {
        let (new, family) = (declared.value_type, declared.family.as_deref());
        family.map(|family| self.tag(family)).transpose()?;
        self.check_saves_are_clear()?;
        let mut edit = Edit::new(self);
        let by_hand = self.retyped_by_hand();
        let (mut types, mut changes) = (BTreeMap::new(), BTreeMap::new());
        for &name in BTreeSet::from_iter(tags) {
            let (tag, home) = (self.tag(name)?, self.home_of(name)?);
            let shipped = by_hand.get(name).copied();
            for unit in self.units_with(name) {
                let old = shipped.unwrap_or_else(|| unit.vocabulary.value_type(name));
                if let Some(entry) = super::meanings::retype(old, new) {
                    check_drop(name, &entry, new, may_drop)?;
                    edit.extend_histories(&unit, vec![(name.to_owned(), entry)])?;
                }
            }
            let old = shipped.or(tag.value_type()).unwrap_or_default();
            if old != new || family.is_some() && family != tag.family() {
                changes.insert(name, old);
                edit.notes.extend(loss_of_values(name, old, new).into_iter().chain(return_to_last_type(tag, old, new)));
            }
            if tag.value_type().is_some() || new != ValueType::U64 {
                types.insert(name, Description::value_type(Some(declared), home));
            }
        }
        edit.describe(TYPES, &types)?;
        edit.notes.extend(self.to_review(|found| {
            let (tag, old) = changes.get_key_value(self.meaning(found)).filter(|_| found.form != Form::Mention)?;
            let help = "check that this still does what it should".to_owned();
            Some((format!("`{tag}` changes from {old} to {declared}"), help))
        }));
        edit.finish(Effect::KeepsTags)
    }

    /// The tags whose type was changed by hand after they shipped, each with the type that it shipped with.
    fn retyped_by_hand(&self) -> BTreeMap<&str, ValueType> {
        let (built, loader) = (self.vocabulary(), Loader::new(self.vocabulary()));
        let misread = self.shipped().into_iter().filter_map(|(saved, shipped)| {
            let Destination { tag, saved_type, .. } = loader.load(&Meaning::parse(&saved)?)?;
            let tag = built.name(tag);
            (saved_type != shipped && saved_type == built.value_type(tag)).then_some((tag, shipped))
        });
        misread.collect()
    }
}

/// A note if the new type cannot hold every value of the old one.
pub(super) fn loss_of_values(tag: &str, old: ValueType, new: ValueType) -> Option<Diagnostic> {
    use ValueType::{Bool, F32, F64, I32, I64};
    let what = match (old, new) {
        _ if old == new => return None,
        _ if !history::converts(old, new) => "are dropped".to_owned(),
        (Bool, _) | (I32, I64 | F64) | (F32, F64) => return None,
        (_, Bool) => "load as true from 1 up, and are otherwise dropped".to_owned(),
        (F64, F32) => "are rounded to the nearest f32".to_owned(),
        (_, F32) => "are rounded if they are beyond 16,777,216".to_owned(),
        (_, F64) => "are rounded if they are beyond 2^53".to_owned(),
        (F32 | F64, _) => format!("lose their fractions, and stop at the limits of {new}"),
        _ => format!("stop at the limits of {new}"),
    };
    Some(Diagnostic::note(Kind::SideEffect, format!("saved values of `{tag}` {what}")).about(tag))
}

/// A note if this change takes back the last one, which does not take back what that one rounds or drops.
fn return_to_last_type(tag: Tag<'_>, old: ValueType, new: ValueType) -> Option<Diagnostic> {
    tag.history().last().filter(|last| last.value_type == Some(new) && last.became.is_none() && old != new)?;
    let tag = tag.name;
    let message = format!("`{tag}` was {new} before, and values saved then still pass through {old} as they load");
    let help = format!("if no save holds it as {old}, delete the last two entries of its history");
    Some(Diagnostic::note(Kind::SideEffect, message).help(help).about(tag))
}
