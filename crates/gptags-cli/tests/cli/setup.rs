//! `init`, and which folder is the root.

use crate::sandbox::Sandbox;
use insta::assert_snapshot;

#[test]
fn init() {
    let mut game = Sandbox::package();
    game.fails("check");
    game.looks("init --dry-run");
    game.ok("init");
    game.looks("init");
    game.looks("check");
    assert_snapshot!(game.transcript);
}

#[test]
fn init_keeps_what_is_there() {
    const SETTING: &str = r#"GPTAGS_ROOT = { value = ".", relative = true }"#;
    for (name, before, after) in [
        ("config.toml", "# Mine\r\n[build]\r\njobs = 2", "# Mine\r\n[build]\r\njobs = 2\r\n\r\n[env]\r\n@\r\n"),
        (
            "config",
            "\u{feff}[env]\r\nA = 'b' # why\r\n\r\n[net]\r\n",
            "\u{feff}[env]\r\nA = 'b' # why\r\n@\r\n\r\n[net]\r\n",
        ),
        (
            "config.toml",
            "[env.GPTAGS_ROOT]\nvalue = 'data'\nrelative = true\n",
            "[env.GPTAGS_ROOT]\nvalue = 'data'\nrelative = true\n",
        ),
    ] {
        let (mut game, config) = (Sandbox::package(), format!(".cargo/{name}"));
        game.write(&config, before).tags("data/own.gptags", &["Own"]);
        game.ok("init");
        assert_eq!(game.read(&config), after.replace('@', SETTING));
        assert!(!game.path("tags").exists());
        assert_eq!(game.looks("list --names").stdout, "Own\n");
    }
}

#[test]
fn the_root_is_the_builds() {
    let game = Sandbox::bare();
    game.write("Cargo.toml", "[workspace]\nmembers = [\"client\"]\nresolver = \"3\"\n");
    game.write("client/Cargo.toml", "[package]\nname = \"client\"\nedition = \"2024\"\n")
        .write("client/src/lib.rs", "");
    game.tags("a/a.gptags", &["A"])
        .tags("b/b.gptags", &["B"])
        .tags("target/c.gptags", &["C"])
        .write("target/CACHEDIR.TAG", "");
    let list = |variable: Option<&str>| {
        let mut command = game.command("list --names");
        game.output(
            command.current_dir(game.path("client/src")).envs(variable.map(|root| ("GPTAGS_ROOT", game.path(root)))),
        )
    };
    assert_eq!(list(None).stdout, "A\nB\n");
    game.write(".cargo/config.toml", "[env]\nGPTAGS_ROOT = { value = \"a\", relative = true }\n");
    assert_eq!(list(None).stdout, "A\n");
    assert_eq!(list(Some("b")).stdout, "B\n");
    game.write("client/.cargo/config.toml", "env.GPTAGS_ROOT = { value = \"../a\", relative = true, force = true }\n");
    assert_eq!(list(Some("b")).stdout, "A\n");
    game.write("client/.cargo/config.toml", "[env]\nGPTAGS_ROOT = \".\"\n");
    assert!(list(None).stderr.contains("not an absolute path"));
}

#[test]
fn a_root_that_is_set_in_an_included_file() {
    let mut game = Sandbox::package();
    let setting = |folder| format!("[env]\nGPTAGS_ROOT = {{ value = \"{folder}\", relative = true }}\n");
    let include = r#"include = ["first.toml", { path = "last.toml" }, { path = "none.toml", optional = true }]"#;
    game.tags("a/a.gptags", &["A"]).tags("b/b.gptags", &["B"]).tags("c/c.gptags", &["C"]);
    game.write(".cargo/first.toml", setting("a")).write(".cargo/last.toml", setting("b"));
    game.write(".cargo/config.toml", include);
    assert_eq!(game.looks("list --names").stdout, "B\n");
    game.write(".cargo/config.toml", format!("{include}\n{}", setting("c")));
    assert_eq!(game.looks("list --names").stdout, "C\n");
}

#[test]
#[cfg_attr(wine, ignore = "runs cargo")]
fn a_root_that_the_build_will_not_find() {
    let mut game = Sandbox::package();
    let elsewhere = game.path("").parent().unwrap().join("shared-target");
    game.tags("a.gptags", &["A"]).write(".cargo/config.toml", format!("[build]\ntarget-dir = {elsewhere:?}\n"));
    game.fails("check");
    game.ok("init");
    game.looks("check");
    let mut folder = Sandbox::bare();
    folder.tags("mod/a.gptags", &["A"]);
    folder.fails("list");
    folder.looks("list --root mod");
    folder.fails("list --root none");
    assert_snapshot!(game.transcript + &folder.transcript);
}
