//! A collection that shows tags which a set of effects keeps. Scripts can read it and subscribe to it.

use super::{LuaCollection, Place, Subscription, callbacks};
use crate::fault::Outcome;
use gptags::TagCollection;
use gptags_effects::EffectEvent;
use mlua::Lua;

impl LuaCollection {
    pub(crate) fn view(lua: &Lua, tags: &TagCollection) -> mlua::Result<Self> {
        Self::at(lua, Place::View(Box::new(tags.clone())))
    }

    /// Takes new contents. The callbacks wait for [`run_callbacks`](Self::run_callbacks).
    pub(crate) fn show(&self, tags: &TagCollection) -> Outcome<()> {
        self.object_mut(|object| object.place.listen(|view| view.assign(tags)))?
    }

    pub(crate) fn run_callbacks(&self, lua: &Lua) -> Outcome<()> {
        callbacks::run(lua, self)
    }

    /// Adds a callback to its queue, and gives the Rust subscriber that feeds it.
    pub(crate) fn subscribe_to_effects(
        &self,
        lua: &Lua,
        callback: mlua::Function,
    ) -> Outcome<(Subscription, impl FnMut(&EffectEvent) + Send + Sync + use<>)> {
        let mut sender = None;
        let subscription = callbacks::subscribe(lua, self, callback, |_, given| {
            sender = Some(given);
            callbacks::of_changes(gptags::SubscriptionId::unique())
        })?;
        let news = |event: &EffectEvent| callbacks::News::Effect(Box::new(event.clone()));
        Ok((subscription, move |event: &EffectEvent| sender.iter().for_each(|sender| sender.send(news(event)))))
    }

    pub(crate) fn unsubscribe(&self, lua: &Lua, subscription: Subscription) -> Outcome<bool> {
        callbacks::unsubscribe(lua, self, subscription)
    }
}
