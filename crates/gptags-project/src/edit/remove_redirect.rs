//! Deletes a redirect, which frees its old name.

use super::Edit;
use super::open_file::REDIRECTS;
use crate::validate::Effect;
use crate::{Error, ErrorKind, Plan, Workspace};
use gptags_format::history::Loader;
use gptags_format::name;

impl Workspace {
    /// Deletes the redirect of an old name, so that saves which hold it no longer load as the tag. Older names that led
    /// through it keep their meaning.
    ///
    /// Without `force` it is refused if that name, or one under it, has shipped.
    pub fn remove_redirect(&self, old: &str, force: bool) -> Result<Plan, Error> {
        let mut holders: Vec<_> = self
            .files()
            .iter()
            .filter_map(|file| Some((file, &file.redirects.iter().find(|(key, _)| key.value == old)?.1.value)))
            .collect();
        holders.sort_by_key(|(file, _)| !file.registered);
        let Some(&(_, new)) = holders.first() else {
            let cover = name::lineage(old).find(|part| self.vocabulary().redirects.contains_key(*part));
            let help = cover.map_or(String::new(), |cover| format!("the redirect of `{cover}` covers it"));
            return Err(Error::new(ErrorKind::NotFound, format!("no file redirects `{old}`"), help));
        };
        if self.vocabulary().history.keys().any(|name| name::is_within(name, old)) {
            let message = format!("`{old}` has a history, which leads on through this redirect");
            let help = format!("to use the name again, run `cargo gptags add {old} --reuse`");
            return Err(Error::new(ErrorKind::Invalid, message, help));
        }
        let mut edit = Edit::new(self);
        for (file, _) in &holders {
            edit.file(file.path())?.edit(REDIRECTS, |list| list.take(|key| key == old));
        }
        // A name under the old one may have a redirect of its own, which stays.
        let has_own = |name: &str| {
            name::lineage(name).take_while(|part| *part != old).any(|it| self.vocabulary().redirects.contains_key(it))
        };
        let shortcut =
            |name: &str| name::renamed(name, old, new).filter(|_| !has_own(name) && self.tags().get(name).is_none());
        for file in self.files_naming(old) {
            edit.retarget_redirects(file.path(), shortcut)?;
            edit.retarget_families(file.path(), shortcut)?;
        }
        let after = edit.tags_now();
        let (before, after) = (Loader::new(self.vocabulary()), Loader::new(&after.built));
        edit.retire(|saved| before.tag(saved) != after.tag(saved), force)?;
        edit.note_removals()?;
        edit.finish(Effect::KeepsTags)
    }
}
