//! The public API of `gptags-bevy`. The tests share the registry, so they run one at a time.

mod assets;
mod entities;
mod functions;
mod scenes;

fn app() -> bevy_app::App {
    let mut app = bevy_app::App::new();
    app.add_plugins(gptags_bevy::TagsPlugin);
    app
}
