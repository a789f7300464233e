//! Sets a tag's comment and type.

use super::Edit;
use super::open_file::{COMMENTS, TYPES};
use crate::validate::Effect;
use crate::{Error, Plan, Workspace};
use gptags_format::file::TagFile;
use gptags_format::value::ValueType;

impl Workspace {
    /// Gives a tag one comment in place of all that it has. A blank one removes them.
    pub fn set_comment(&self, tag: &str, comment: &str) -> Result<Plan, Error> {
        self.tag(tag)?;
        let mut edit = Edit::new(self);
        edit.set_comment(tag, comment, self.home_file(tag).map_or("", TagFile::path))?;
        edit.finish(Effect::KeepsTags)
    }

    /// Declares a tag's type, or with `None` removes the declaration. A shipped tag's type cannot change.
    pub fn set_type(&self, tag: &str, value_type: Option<ValueType>) -> Result<Plan, Error> {
        self.tag(tag)?;
        let mut edit = Edit::new(self);
        edit.set_type(tag, value_type, self.home_file(tag).map_or("", TagFile::path))?;
        edit.finish(Effect::KeepsTags)
    }
}

impl Edit<'_> {
    pub(super) fn set_comment(&mut self, tag: &str, comment: &str, home: &str) -> Result<(), Error> {
        let holds = |file: &TagFile| file.comments.iter().any(|(key, _)| key.value == tag);
        self.describe(COMMENTS, tag, Some(comment).filter(|comment| !comment.trim().is_empty()), home, holds)
    }

    pub(super) fn set_type(&mut self, tag: &str, ty: Option<ValueType>, home: &str) -> Result<(), Error> {
        let holds = |file: &TagFile| file.types.iter().any(|(key, _)| key.value == tag);
        self.describe(TYPES, tag, ty.map(ValueType::name), home, holds)
    }

    /// Changes a value wherever it is declared, and declares it in `home` if the build would not see it otherwise.
    fn describe(
        &mut self,
        field: &str,
        tag: &str,
        value: Option<&str>,
        home: &str,
        holds: impl Fn(&TagFile) -> bool,
    ) -> Result<(), Error> {
        let holders: Vec<&TagFile> = self.workspace.files().iter().filter(|file| holds(file)).collect();
        let home = (value.is_some() && !holders.iter().any(|file| file.registered)).then_some(home);
        for path in holders.iter().map(|file| file.path()).chain(home) {
            self.file(path)?.edit(field, |list| list.set(tag, value));
        }
        Ok(())
    }
}
