//! Which tags a table lets through.

use crate::positions::Positions;
use gptags::{Tag, TagChange};

#[derive(Clone, Debug, Default)]
pub(crate) struct Visibility {
    /// A tag must be in some family of each of these lists.
    pub(crate) only: Vec<Vec<Tag>>,
    /// A tag must be in none of these families.
    pub(crate) hidden: Vec<Tag>,
}

impl Visibility {
    #[inline]
    pub(crate) fn shows_everything(&self) -> bool {
        self.only.is_empty() && self.hidden.is_empty()
    }

    pub(crate) fn shows(&self, positions: &Positions, tag: Tag) -> bool {
        self.only.iter().all(|families| is_in_any(positions, tag, families)) && !is_in_any(positions, tag, &self.hidden)
    }

    /// A value as the other side may see it. One that names a hidden tag would give that away, so it reads as absent.
    ///
    /// The type is not asked, since the source that declared it may be gone. A number does not equal an id by chance.
    pub(crate) fn shown_value(&self, positions: &Positions, raw: u64) -> u64 {
        if is_in_any(positions, Tag::from_id(raw), &self.hidden) { 0 } else { raw }
    }

    /// The new value that the other side gets, if the change makes a difference to it.
    pub(crate) fn shown_change(&self, positions: &Positions, change: TagChange) -> Option<u64> {
        let [old, new] = [change.old, change.new].map(|raw| self.shown_value(positions, raw));
        (old != new && self.shows(positions, change.tag)).then_some(new)
    }
}

/// A hidden tag must stay hidden when a hot reload renames its family, and when its mod is unloaded.
fn is_in_any(positions: &Positions, tag: Tag, families: &[Tag]) -> bool {
    if tag.is_registered() {
        let today = |family: Tag| if family.is_registered() { family } else { family.follow_redirects() };
        families.iter().any(|&family| tag.matches(today(family)))
    } else {
        families.iter().any(|&family| tag == family || positions.is_under(tag, family))
    }
}
