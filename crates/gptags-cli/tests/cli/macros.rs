//! Rust that is written by macros, and gptags' macros beyond `tag!`.

use crate::sandbox::Sandbox;
use insta::assert_snapshot;

const ELEMENTS: &str = r#"{"registered": true, "tags": ["Element.Fire", "Element.Ice", "Class.Mage", "Player.Job"],
"scopes": ["target"], "types": {"Player.Job": "tag:Class"}}"#;

#[test]
fn a_constant_that_is_looked_up_elsewhere_is_listed() {
    let user = "use gptags::tags::hex::*;\nfn f() { kind!(CURSE); }\n";
    let cases = [
        ("macro_rules! kind { ($t:expr) => { match $t { SLEEP => 1, _ => 2 } } }", user),
        ("macro_rules! kind ( () => { sleep::DEEP } );", user),
        ("match t { SLEEP => 1, _ => 2 }", "use gptags::tags::hex::*;\nfn f() { include!(\"a.rs\") }"),
        ("macro_rules! kind { () => { hex::SLEEP } }", "use gptags::tags::hex;"),
        ("macro_rules! kind { ($n:ident) => { gptags::tags::hex::$n } }", "const A: Tag = kind!(SLEEP);"),
        ("macro_rules! kind { ($n:ident) => { use gptags::tags::hex::$n; } }", ""),
        ("macro_rules! kind { ($m:ident) => { gptags::tags::$m::SLEEP } }", ""),
        ("use gptags::tags::hex::SLEEP;\nmacro_rules! kind { () => { SLEEP } }", user),
    ];
    for (hidden, user) in cases {
        let mut game = Sandbox::game();
        game.write("src/a.rs", hidden).write("src/main.rs", user);
        let stderr = game.looks("mv Hex.Sleep Hex.Slumber -n").stderr;
        assert!(stderr.contains("this may mean `Hex.Sleep") && stderr.contains("--> src/a.rs:"), "{hidden}\n{stderr}");
        assert!(
            !game.looks("mv Hex.Curse Hex.Jinx -n").stderr.contains("warning") || hidden.contains("::$"),
            "{hidden}"
        );
    }
}

#[test]
fn an_import_that_a_macro_may_need_goes_on_binding_its_names() {
    let mut game = Sandbox::game();
    game.write("src/kind.rs", "macro_rules! kind { ($t:expr) => { match $t { CURSE | SLEEP => 1, _ => 2 } } }");
    game.write("src/a.rs", "use gptags::tags::hex::*;\nfn f() { kind!(SLEEP); }\n");
    game.write("src/b.rs", "use gptags::tags::hex::SLEEP;\nfn f() { kind!(SLEEP); }\n");
    game.ok("mv Hex.Sleep Charm.Slumber");
    assert_eq!(game.read("src/a.rs"), "use gptags::tags::hex::*;\nfn f() { kind!(gptags::tags::charm::SLUMBER); }\n");
    assert_eq!(game.read("src/b.rs"), "use gptags::tags::charm::SLUMBER as SLEEP;\nfn f() { kind!(SLEEP); }\n");
}

#[test]
fn a_path_that_a_macro_completes_moves_with_its_family() {
    let mut game = Sandbox::game();
    game.write("src/main.rs", "macro_rules! m { ($n:ident) => { gptags::tags::hex::$n } }");
    assert!(!game.ok("mv Hex Charm").stderr.contains("warning"));
    assert_eq!(game.read("src/main.rs"), "macro_rules! m { ($n:ident) => { gptags::tags::charm::$n } }");
}

#[test]
fn an_example_in_a_comment_inside_a_use_item_is_renamed() {
    let mut game = Sandbox::game();
    let source = "use gptags::tags::hex::{\n    CURSE, // not tag!(\"Hex.Sleep\")\n    SLEEP, /* key!(\"Hex.Sleep.Deep\") */\n};\n\
                  const A: [Tag; 3] = [CURSE, SLEEP, gptags::tags::hex::/* tag!(\"Hex.Sleep\") */SLEEP];\n";
    game.write("src/main.rs", source);
    game.ok("mv Hex.Sleep Charm.Slumber");
    let expected = "// not tag!(\"Charm.Slumber\")\n/* key!(\"Charm.Slumber.Deep\") */\n\
                    use gptags::tags::{hex::CURSE, charm::SLUMBER};\n\
                    const A: [Tag; 3] = [CURSE, SLUMBER, gptags::tags::charm::SLUMBER];\n";
    assert_eq!(game.read("src/main.rs"), expected);
}

#[test]
fn every_macro_is_rewritten() {
    let source = r#"use gptags::{action, collection as held, formula, scope, tag_enum};
        tag_enum! { #[doc = "Jobs"] pub(crate) enum Job = "@" }
        const A: Tag = gptags::tags::BOSS;
        fn f() {
            formula!("count(target:@) * 2"); scope!("target");
            action!("require Player.Job is @; Player.Job = @.Mage if not source:@");
            held! { "Stat.Health": f::<A, B>(1, "x"), "Player.Job": "@.Mage", "@.Mage", "@": 2 };
        }"#;
    let mut game = Sandbox::game();
    game.write("tags/more.gptags", ELEMENTS).write("src/main.rs", source.replace('@', "Class"));
    game.looks("check -D");
    assert_eq!(game.looks("usages Class -r").stdout.lines().count(), 8);
    game.ok("mv Class Role");
    assert_eq!(game.read("src/main.rs"), source.replace('@', "Role"));
    assert_eq!(game.json("tags/more.gptags")["types"]["Player.Job"], "tag:Role");
    game.looks("check -D");
}

#[test]
fn every_macro_is_checked() {
    let lines = [
        "use gptags::prelude::*;",
        r#"gptags::formula!("Stat.Helth * 2");"#,
        r#"gptags::formula!("cuont(Hex)");"#,
        r#"gptags::action!("taregt:Stat.Health -= 1");"#,
        r#"gptags::action!("Player.Job = Element.Fire");"#,
        r#"gptags::scope!("taregt");"#,
        r#"gptags::tag_enum! { enum A = "Boss" }"#,
        r#"gptags::tag_enum! { enum B = "Elemnt" }"#,
        r#"gptags::collection! { "Player.Job": "Element.Fire", "Stat.Health": "Boss", "Bos", "Player.Class" };"#,
        r#"gptags::collection! { "Boss", "Boss": 2 };"#,
        r#"TagAction::parse("Stat.Health -= 1; remove");"#,
        r#""Stat.Health > 1".parse::<TagFormula>();"#,
    ];
    let mut game = Sandbox::game();
    game.write("tags/more.gptags", ELEMENTS).write("src/main.rs", lines.join("\n"));
    game.write(
        "src/others.rs",
        r#"use input::*; fn f() { action!("jump high"); scope!("frame"); collection!["a b"]; }"#,
    );
    assert_snapshot!(game.fails("check --github").stdout);
}

#[test]
fn the_variants_of_an_enum_follow_their_tags() {
    let mut game = Sandbox::game();
    game.write("tags/more.gptags", ELEMENTS);
    let own = "mod user;\ngptags::tag_enum! { pub enum Element = \"Element\" }\nenum Spell { Fire }\n\
               impl Element { fn f(self) { matches!(self, Self::@); } }\nimpl Spell { fn f() { Self::Fire; Spell::Fire; } }\n";
    let user = "use crate::Element as E;\nfn f() { E::@; crate::Element::@; E::Ice; E::ALL; }\n";
    game.write("src/main.rs", own.replace('@', "Fire")).write("src/user.rs", user.replace('@', "Fire"));
    assert_eq!(game.looks("usages Element.Fire").stdout.lines().count(), 3);
    assert_eq!(game.looks("unused Element").stdout, "");
    assert!(!game.ok("mv Element.Fire Element.type").stderr.contains("warning"));
    assert_eq!([game.read("src/main.rs"), game.read("src/user.rs")], [own, user].map(|it| it.replace('@', "r#type")));

    game.transcript.clear();
    let imports =
        "mod a { use crate::Element::Ice; fn f() { Ice; } }\nmod b { use crate::Element::*; fn f() { Ice; } }\n";
    game.write("src/user.rs", imports);
    game.looks("mv Element.Ice Cold.Ice -n");
    game.ok("mv Element.Ice Element.Frost");
    game.show("src/user.rs");
    assert_snapshot!(game.transcript);
}
