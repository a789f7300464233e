//! Checks a mod as a part of its game.

use crate::effects::IS_NO_EFFECT;
use crate::{Declared, Error, Release, Workspace};
use gptags_format::diagnostic::{Diagnostic, Kind};
use serde_json::{Map, Value, json};

/// The file that stands for the game. It sorts first, so that a repeat is found in the mod's files.
const GAME: &str = "(the game).gptags";

impl Workspace {
    /// As [`check`](Self::check), for a mod's folder whose files may also name the tags and scopes of a game.
    pub fn check_as_mod_of(
        &mut self,
        Release { vocabulary: game, .. }: &Release,
        allowed: &[String],
    ) -> Result<Vec<Diagnostic>, Error> {
        let types = game.types.keys().map(|tag| (tag.clone(), json!(Declared::of(game, tag).map(|it| it.to_string()))));
        let history = game.history.iter().map(|(name, entries)| {
            let entries = entries.iter().filter_map(|entry| serde_json::from_str::<Value>(&entry.to_string()).ok());
            (name.clone(), Value::from_iter(entries))
        });
        let file = json!({
            "registered": true,
            "tags": Vec::from_iter(game.names()),
            "types": Map::from_iter(types),
            "redirects": game.redirects,
            "history": Map::from_iter(history),
            "scopes": game.scopes,
        });
        self.set_buffer(GAME, Some(file.to_string()))?;
        let mut problems = self.check(allowed);
        // A mod may list a tag that the game has too.
        problems.retain(|it| !(it.kind == Kind::Duplicate && it.message.contains(GAME)));
        // Which of the game's tags are effects is not known here.
        let is_games = |it: &Diagnostic| it.tag.as_ref().is_some_and(|tag| game.resolve(tag).is_some());
        problems.retain(|it| !(it.message.ends_with(IS_NO_EFFECT) && is_games(it)));
        problems.retain(|it| it.is_error() || it.path() != Some(GAME));
        self.set_buffer(GAME, None).map(|()| problems)
    }
}
