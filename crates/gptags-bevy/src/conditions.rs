//! Run conditions.

use crate::{TagIndex, Tags};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use gptags::{Tag, TagQuery};

/// Runs while the [`TagIndex`] has an entity with this tag or a descendant of it.
pub fn any_with_tag(family: Tag) -> impl FnMut(Res<TagIndex>) -> bool + Clone {
    move |index| index.count(family) > 0
}

/// Runs while the [`TagIndex`] has an entity with this tag itself.
pub fn any_with_exact_tag(tag: Tag) -> impl FnMut(Res<TagIndex>) -> bool + Clone {
    move |index| index.with_exact(tag).len() > 0
}

/// Runs while the [`TagIndex`] has an entity that matches.
pub fn any_matching(query: TagQuery) -> impl FnMut(Res<TagIndex>) -> bool + Clone {
    move |index| index.matching(&query).next().is_some()
}

/// Runs while an entity that passes a filter matches: `any_matching_among::<With<Player>>(query!("Effects.Buff"))`.
///
/// It reads the components of those entities, not the index, so it never lags and suits a filter that few pass.
pub fn any_matching_among<F: QueryFilter + 'static>(query: TagQuery) -> impl FnMut(Query<&Tags, F>) -> bool + Clone {
    move |entities| entities.iter().any(|tags| query.matches(tags))
}
