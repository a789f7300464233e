//! Turns a tag into a parent, and sends its saved values to one of its children.

use super::history::check_drop;
use super::list::Entry;
use super::open_file::{TAGS, TYPES};
use super::retype::loss_of_values;
use super::{Edit, check_valid};
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use gptags_format::name;
use gptags_scan::Form;
use std::collections::BTreeSet;

impl Workspace {
    /// Makes saves that hold `tag` load as `child`, which is given by its full name. Each new child gets the tag's type.
    /// No source or data is rewritten, since a question about the family stays right: the plan lists the uses
    /// [to review](Plan::to_review).
    ///
    /// `siblings` are more children to add. `may_drop` allows a child whose type cannot hold the saved values.
    pub fn split(&self, tag: &str, child: &str, siblings: &[String], may_drop: bool) -> Result<Plan, Error> {
        let parent = self.tag(tag)?;
        let children = BTreeSet::from_iter(siblings.iter().map(String::as_str).chain([child]));
        children.iter().try_for_each(|child| self.check_child(tag, child))?;
        self.files_naming(tag).try_for_each(check_valid)?;
        self.check_saves_are_clear()?;
        let mut edit = Edit::new(self);
        let units = self.units_with(tag);
        for unit in &units {
            let (before, entry) = (unit.vocabulary, super::meanings::split(unit.vocabulary, tag, child));
            check_drop(tag, &entry, before.value_type(child), may_drop)?;
            edit.extend_histories(unit, vec![(tag.to_owned(), entry)])?;
        }
        let mut homes = Vec::new();
        for unit in &units {
            homes.push((self.home_in(unit, tag)?, unit.vocabulary));
        }
        if units.is_empty() {
            homes.push((self.home_of(tag)?, self.tags().tree()));
        }
        for (home, before) in homes {
            let new = Vec::from_iter(children.iter().copied().filter(|child| before.find(child).is_none()));
            let file = edit.file(home)?;
            file.edit(TAGS, |list| list.merge(new.iter().copied().map(Entry::item), |_, _| {}));
            if let Some(ty) = parent.declared().map(|ty| ty.to_string()) {
                file.edit(TYPES, |list| list.replace(new.iter().map(|child| Entry::member(child, &ty))));
            }
        }
        let built = self.vocabulary();
        if built.find(child).is_some() {
            edit.notes.extend(loss_of_values(tag, built.value_type(tag), built.value_type(child)));
        }
        edit.notes.extend(children.iter().filter_map(|child| self.case_clash(child)));
        edit.notes.extend(self.to_review(|found| {
            let help =
                format!("a question about the family is still right; to add, set or read the tag, write `{child}`");
            (found.form != Form::Mention && self.meaning(found) == tag)
                .then(|| (format!("`{tag}` becomes a parent, and saves load it as `{child}`"), help))
        }));
        edit.finish(Effect::KeepsTags)
    }

    fn check_child(&self, tag: &str, child: &str) -> Result<(), Error> {
        name::check(child)?;
        if !name::is_under(child, tag) {
            let help = format!(
                "write the child's full name, such as `{tag}.{}`; to give the tag another name, use `cargo gptags mv`",
                if child == tag { "Weak" } else { name::leaf(child) }
            );
            return Err(Error::new(ErrorKind::Invalid, format!("`{child}` is not under `{tag}`"), help));
        }
        if self.tags().get(child).is_some_and(|child| !child.facts.registered) && self.tag(tag)?.facts.registered {
            let message = format!("`{child}` is only in a draft, so saves could not load as it");
            return Err(Error::new(
                ErrorKind::Invalid,
                message,
                format!("list it with `cargo gptags add {child}` first"),
            ));
        }
        self.check_name(child)
    }
}
