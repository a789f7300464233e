//! What has changed in the tags since the last commit.

use crate::{Error, ErrorKind, Workspace, git};
use gptags_format::file::TagFile;
use gptags_format::merge;
use gptags_format::vocabulary::Vocabulary;
use std::collections::{BTreeMap, BTreeSet};

/// The result of [`Workspace::uncommitted`].
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    /// Each change in words, with today's name of the tag that it is about.
    pub changes: Vec<(String, Option<String>)>,
    /// Every tag that has changed, also one that was only renamed with its parent.
    pub tags: BTreeSet<String>,
}

impl Workspace {
    /// Compares the tags with those of git's last commit, with drafts and comments. A file that git does not follow,
    /// because it is ignored, linked or in a submodule, counts as unchanged.
    pub fn uncommitted(&self) -> Result<Uncommitted, Error> {
        let followed = git::followed_tag_files(self.root())?;
        let is_followed = |path: &str| followed.contains(path) && !self.root().join(path).is_symlink();
        let unfollowed = self.files().iter().filter(|file| !is_followed(file.path()));
        let head = git::commit(self.root(), "HEAD");
        let mut committed = head.map_or(Ok(Vec::new()), |head| git::tag_files_at(self.root(), &head))?;
        committed.retain(|(path, _)| is_followed(path) || self.file(path).is_err());
        let committed = Vec::from_iter(committed.iter().map(|(path, bytes)| TagFile::parse(path, bytes)));
        let then = with_drafts(committed.iter().chain(unfollowed), "in the last commit")?;
        let now = with_drafts(self.files().iter(), "now")?;

        let mut found = Uncommitted::default();
        let today = |name: &str| now.resolve(name).map(|index| now.name(index).to_owned());
        for difference in &gptags_diff::between(&then, &now) {
            let tag = difference.tag().and_then(today);
            found.tags.extend(tag.clone());
            if !difference.is_with_parent() {
                found.changes.push((difference.to_string(), tag));
            }
        }
        for (old, tag) in then.names().filter_map(|old| Some((old, today(old)?))) {
            if then.comments.get(old) != now.comments.get(&tag) {
                found.tags.insert(tag.clone());
                found.changes.push((format!("changed the comment of `{tag}`"), Some(tag)));
            }
        }
        let mut homes = BTreeMap::<String, BTreeSet<&str>>::new();
        for file in &committed {
            let tags = file.tags.iter().filter_map(|tag| today(&tag.value));
            tags.for_each(|tag| _ = homes.entry(tag).or_default().insert(file.path()));
        }
        for (tag, was_in) in homes {
            let listings = self.tags().get(&tag).into_iter().flat_map(|tag| &tag.facts.listings);
            let paths = listings.map(|listing| self.files()[listing.file].path()).filter(|path| is_followed(path));
            let is_in = BTreeSet::from_iter(paths);
            if !is_in.is_empty() && is_in != was_in {
                let [was_in, is_in] = [was_in, is_in].map(|paths| Vec::from_iter(paths).join(" and "));
                found.changes.push((format!("moved `{tag}` from {was_in} to {is_in}"), Some(tag.clone())));
                found.tags.insert(tag);
            }
        }
        for old in &committed {
            let Some(file) = self.file(old.path()).ok().filter(|file| file.registered != old.registered) else {
                continue;
            };
            let path = file.path();
            let text = if file.registered { format!("registered {path}") } else { format!("made {path} a draft") };
            found.changes.push((text, None));
            found.tags.extend(file.tags.iter().map(|tag| tag.value.clone()));
        }
        Ok(found)
    }
}

/// The vocabulary that the files would make if all were registered. `when` says which version of them this is.
fn with_drafts<'a>(files: impl Iterator<Item = &'a TagFile>, when: &str) -> Result<Vocabulary, Error> {
    let files = Vec::from_iter(files.map(|file| TagFile { registered: true, ..file.clone() }));
    // The tags of a file that cannot be read would all seem to have come or gone.
    if let Some(file) = files.iter().find(|file| file.tags.is_empty() && crate::has_errors(&file.diagnostics)) {
        let message = format!("{} cannot be read {when}, so the tags cannot be compared", file.path());
        return Err(Error::new(ErrorKind::Broken, message, "").with(file.diagnostics.clone()));
    }
    Ok(merge::project(&files, None).0)
}
