//! `import` of whole projects, its repairs and updates, and what Unreal makes of an export.

use crate::sandbox::Sandbox;
use insta::assert_snapshot;
use serde_json::{Value, json};

fn list(tags: &[&str], redirects: &[(&str, &str)]) -> String {
    let tags = tags.iter().map(|tag| format!("+GameplayTagList=(Tag=\"{tag}\")\n"));
    let redirects = redirects.iter();
    let redirects =
        redirects.map(|(old, new)| format!("+GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n"));
    tags.chain(redirects).collect()
}

fn printed(folder: &mut Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&folder.looks(&format!("import {arguments} --out -")).stdout).unwrap()
}

const SETTINGS: &str = "[/Script/GameplayTags.GameplayTagsSettings]\nImportTagsFromConfig=True\n";

#[test]
fn a_whole_project() {
    let mut game = Sandbox::game();
    let settings = SETTINGS.to_owned() + "+GameplayTagTableList=/Game/DT_Loot.DT_Loot\n";
    let section = "[/Script/GameplayTags.GameplayTagsList]\n";
    game.write("../Boat/Boat.uproject", "{}")
        .write(
            "../Boat/Config/DefaultGameplayTags.ini",
            settings + &list(&["Sea.Calm"], &[("Oar", "Row"), ("Foe", "boss")]),
        )
        .write("../Boat/Config/DefaultEngine.ini", b"[Core.Log]\n; caf\xe9\n")
        .write(
            "../Boat/Config/Tags/Deep/Fish.ini",
            section.to_owned() + "-GameplayTagList=(Tag=\"Sea.Calm\")\nGameplayTagList=(Tag=\"Fish\")",
        )
        .write("../Boat/Plugins/Nets/Config/Tags/Nets.ini", list(&["Net"], &[]))
        .write("../Boat/Content/DT_Loot.csv", "---,Tag,DevComment\n1,Loot,\n")
        .write("../Boat/Content/Prices.csv", "Name,Tag,Price\n1,Price,3\n")
        .write("../Boat/Saved/Config/Old.ini", list(&["Stale"], &[]))
        .write("../Boat/Plugins/Nets/Intermediate/A.cpp", "UE_DEFINE_GAMEPLAY_TAG(A, \"Stale\");")
        .write("../Boat/Source/Saved/Row.cpp", b"// caf\xe9\nUE_DEFINE_GAMEPLAY_TAG_COMMENT(Row, \"Row\", \"Pull.\");");
    game.ok("import ../Boat");
    game.show("tags/unreal.gptags");
    assert_snapshot!(game.transcript);
    assert_eq!(printed(&mut game, "../Boat/Boat.uproject")["tags"], game.json("tags/unreal.gptags")["tags"]);
}

#[test]
fn patterns_and_files_without_tags() {
    let mut folder = Sandbox::bare();
    folder.write("[old]/Tags/a.ini", list(&["A"], &[])).write("[old]/Tags/B.INI", list(&["B"], &[]));
    folder.write("settings.ini", SETTINGS).write("empty.csv", "Name,Tag\n").write("empty.cpp", "int main() {}");
    for arguments in ["[old]/Tags/*.ini", "*/Tags", "settings.ini empty.csv empty.cpp [old] [old]/Tags/a.ini"] {
        assert_eq!(printed(&mut folder, arguments)["tags"], json!(["A", "B"]), "{arguments}");
    }
    assert!(folder.fails("import Tags/*.ini").stderr.contains("no file matches"));
    assert!(folder.fails("import settings.ini empty.cpp").stderr.contains("there are no tags to import"));
}

#[test]
#[cfg(unix)]
fn folders_that_link_to_each_other_are_read_once() {
    let mut folder = Sandbox::bare();
    for from in 0..12 {
        folder.write(&format!("d{from}/a.ini"), list(&[&format!("T{from}")], &[]));
        for to in (0..12).filter(|&to| to != from) {
            std::os::unix::fs::symlink(format!("../d{to}"), folder.path(&format!("d{from}/to{to}"))).unwrap();
        }
    }
    assert_eq!(folder.ok("import . --out -").stderr.matches("Read").count(), 12);
}

#[test]
fn declarations_in_cpp() {
    let mut folder = Sandbox::bare();
    folder.write("Source/A.h", "#define QUEST(Name) SKILL(Name, \"Quest.\" #Name)\n");
    folder.write("Source/B.h", "#define SKILL(Name, ...) \\\r\n  UE_DEFINE_GAMEPLAY_TAG(TAG_##Name, __VA_ARGS__)\n");
    folder.write("Source/Uses.cpp", "QUEST(Fetch) SKILL(Swim, \"Skill.Swim\")");
    let source = r#"
        UE_DECLARE_GAMEPLAY_TAG_EXTERN(Plain);
        UE_DEFINE_GAMEPLAY_TAG(Plain, "Plain"); char quote = '"';
        UE_DEFINE_GAMEPLAY_TAG_STATIC(Own, TEXT("Own"));
        UE_DEFINE_GAMEPLAY_TAG_COMMENT(Long, /* , */
            "Long", "One, \"two\" // " R"x(and (3)\)x");
        // UE_DEFINE_GAMEPLAY_TAG(A, "Comment");
        /* UE_DEFINE_GAMEPLAY_TAG(A, "Block"); */
        auto text = "UE_DEFINE_GAMEPLAY_TAG(A, \"String\")";
        #if 0
        #if EDITOR
        #endif
        UE_DEFINE_GAMEPLAY_TAG(A, "Off");
        #else
        UE_DEFINE_GAMEPLAY_TAG(A, "On");
        #endif
        void FTags::Init() {
            A = UGameplayTagsManager::Get().AddNativeGameplayTag(FName("Call"), FString("Called."));
            AddTag(B, "Helped", "By a helper.");
            Container.AddTag(B);
            auto Add = [&](const TCHAR* Name) { if (Ready) { Manager.AddNativeGameplayTag(Name); } };
            Add(TEXT("Lambda"));
            Manager.AddNativeGameplayTag(*FString::Printf(TEXT("Slot.%d"), 1));
        }
        void FTags::AddTag(FGameplayTag& Out, const ANSICHAR* Name, const ANSICHAR* Comment) {
            Out = Manager.AddNativeGameplayTag(FName(Name), FString(TEXT("(Native) ")) + FString(Comment));
        }"#;
    folder.write("Source/Tags.cpp", source);
    let ran = folder.looks("import Source --out -");
    let expected = json!({
        "registered": true,
        "tags": ["Call", "Helped", "Lambda", "Long", "On", "Own", "Plain", "Quest.Fetch", "Skill.Swim"],
        "comments": {"Call": "Called.", "Helped": "By a helper.", "Long": "One, \"two\" // and (3)\\"},
    });
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap(), expected);
    assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    assert!(ran.stderr.contains(r#"the name `*FString::Printf(TEXT("Slot.%d"),1)` is worked out"#), "{}", ran.stderr);
    assert_eq!(printed(&mut folder, "Source/Tags.cpp")["comments"], expected["comments"]);
}

#[test]
fn names_through_helpers_of_helpers_and_constants() {
    let mut folder = Sandbox::bare();
    let helpers = r#"
        #define ROOT "Game."
        FGameplayTag FTags::AddTag(const ANSICHAR* Name, const ANSICHAR* Comment) const {
            const FName Whole(Name);
            return UGameplayTagsManager::Get().AddNativeGameplayTag(Whole, Comment);
        }
        void FTags::AddPair(FGameplayTag& Out, const FString& Leaf) {
            const FString Name = FString(ROOT) + Leaf;
            Out = AddTag(*Name, "One.");
            AddTag(*(Name + TEXT(".Cooldown")));
        }
        void Uncalled(FName Loose) { Manager.AddNativeGameplayTag(Loose); }"#;
    let uses = r#"
        UE_DEFINE_GAMEPLAY_TAG(Sit, FName{TEXTVIEW("Pose.Sit")})
        static const TCHAR* Lie = TEXT("Pose.Lie");
        UE_DEFINE_GAMEPLAY_TAG(Down, Lie)
        UE_DEFINE_GAMEPLAY_TAG_COMMENT(Odd, Elsewhere::Name, "No.Tag")
        void FTags::Init(FGameplayTagContainer& Held) {
            AddPair(Dash, "Dash");
            Held.AddTag(Dash);
            FString Grown = "Slot";
            Grown += Suffix();
            AddPair(Slot, Grown);
        }"#;
    folder.write("Source/A.cpp", uses).write("Source/B.cpp", helpers);
    let ran = folder.looks("import Source --out -");
    let tags = ["Game.Dash", "Game.Dash.Cooldown", "Pose.Lie", "Pose.Sit"];
    let expected = json!({ "registered": true, "tags": tags, "comments": {"Game.Dash": "One."} });
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap(), expected);
    let places = Vec::from_iter(ran.stderr.lines().filter_map(|line| line.trim().strip_prefix("--> Source/")));
    assert_eq!(places, ["A.cpp:5:9", "A.cpp:11:13", "A.cpp:11:13", "B.cpp:12:46"], "{}", ran.stderr);
    assert!(["`Elsewhere::Name`", "+Grown", "`Loose`"].iter().all(|name| ran.stderr.contains(name)), "{}", ran.stderr);
}

#[test]
fn macros_that_never_end_are_left_out() {
    let mut folder = Sandbox::bare();
    let source =
        "#define A(x) UE_DEFINE_GAMEPLAY_TAG(T, x) A(x x x x) A(x x x x) A(x)\nA(\"B\") AddNativeGameplayTag(\"C\")";
    folder.write("a.cpp", source);
    let ran = folder.looks("import a.cpp --out -");
    assert!(ran.stdout.contains("\"C\"") && ran.stderr.contains("a.cpp:2:1"), "{}", ran.stderr);
}

#[test]
fn a_macro_without_a_name_is_passed_over() {
    let mut folder = Sandbox::bare();
    folder.write("a.cpp", "#define )(\nUE_DEFINE_GAMEPLAY_TAG(A, \"A\")");
    assert_eq!(printed(&mut folder, "a.cpp")["tags"], json!(["A"]));
}

#[test]
fn unitys_settings_become_a_file_and_a_draft() {
    let mut game = Sandbox::game();
    game.write("../a.json", r#"{"RegisteredTags": ["Pet.Owl"], "UnregisteredTags": ["Pet.Bat", "Pet.Owl"]}"#);
    game.ok("import ../a.json --out tags/unity.gptags");
    assert_eq!(game.json("tags/unity.gptags"), json!({"registered": true, "tags": ["Pet.Owl"]}));
    assert_eq!(game.json("tags/unity.draft.gptags"), json!({"registered": false, "tags": ["Pet.Bat"]}));
    game.write("../a.json", r#"{"RegisteredTags": [], "UnregisteredTags": ["Pet.Bat", "Pet.Eel"]}"#);
    game.ok("import ../a.json --update --out tags/unity.gptags");
    assert_eq!(game.json("tags/unity.draft.gptags"), json!({"registered": false, "tags": ["Pet.Bat", "Pet.Eel"]}));
    game.looks("check -D");
    assert!(game.looks("import ../a.json --out -").stderr.contains("unregistered tags are left out"));
}

#[test]
fn lists_of_names_and_other_formats() {
    let mut folder = Sandbox::bare();
    let lists = [
        ("a.txt", "\u{feff}# Mine\r\nA.B\r\n\r\n  Tag  \r\n"),
        ("names", "\"A.B\",\n\"Tag\"\n"),
        ("a.json", "[\"A.B\", \"Tag\"]"),
        ("a.list", "[\n\"A.B\", {\"Tag\": \"Tag\"}]"),
    ];
    for (name, text) in lists {
        folder.write(name, text);
        assert_eq!(printed(&mut folder, name)["tags"], json!(["A.B", "Tag"]), "{name}");
    }
    folder.write("a.csv", "Tags\nA.B\nC\n");
    assert_eq!(printed(&mut folder, "a.csv")["tags"], json!(["A.B", "C"]));
    folder.write("a.tres", "[gd_resource type=\"Resource\"]\n").write("a.xml", "<tags>\n<tag/>\n</tags>\n");
    assert!(folder.fails("import a.tres").stderr.contains("a.tres is a Godot file, which is not supported"));
    assert!(folder.fails("import a.xml").stderr.contains("a.xml is in an unknown format, which is not supported"));
}

#[test]
fn a_dropped_redirect_says_what_its_name_now_means() {
    let mut folder = Sandbox::bare();
    folder.write("a.ini", list(&["New.X"], &[("Old", "New"), ("Old.X", "Native.Y"), ("Old.Z", "Native.Y")]));
    let stderr = folder.looks("import a.ini --out -").stderr;
    assert!(stderr.contains("not a tag; that name now loads as `New.X`, through the redirect of `Old`"), "{stderr}");
    assert_eq!(stderr.matches("now loads as").count(), 1);
}

#[test]
fn a_redirect_may_lead_to_the_projects_tags_and_old_names() {
    let mut game = Sandbox::game();
    game.ok("mv Boss Foe");
    game.write("../a.ini", list(&[], &[("Chief", "Boss"), ("Nap", "hex.sleep")]));
    game.ok("import ../a.ini");
    assert_eq!(game.json("tags/unreal.gptags")["redirects"], json!({"Chief": "Boss", "Nap": "Hex.Sleep"}));
    game.looks("check");
    assert_eq!(printed(&mut game, "../a.ini"), game.json("tags/unreal.gptags"));
}

#[test]
fn an_import_needs_no_formatting() {
    let mut game = Sandbox::game();
    game.ok("fmt");
    game.write("../a.ini", list(&["Gun.Long Bow", "Axe"], &[("Bow", "Gun.Long Bow")]));
    game.ok("import ../a.ini --repair");
    game.looks("fmt --check");
    game.write("../a.ini", list(&["Gun.Long Bow", "Ammo.+P"], &[]));
    game.ok("import ../a.ini --repair --update");
    game.looks("fmt --check");
}

#[test]
fn repairs_never_merge_and_outlast_an_update() {
    let mut game = Sandbox::game();
    let mut tags = vec!["Gun.Long Bow", "Gun.Long Bow.String", "gun.long-bow", "Ammo.+P", "Trace.AI-Moving"];
    tags.extend(["Zone..Cave", "Zone.Cave.Dark", "Café.", "Boss "]);
    game.write("../a.ini", list(&tags, &[("Bow", "Gun.Long Bow")]));
    game.ok("import ../a.ini --repair");
    game.ok("mv Ammo.PlusP Ammo.Hot");
    tags.extend(["Gun.Long_Bow", "Gun.Long Bow.Grip"]);
    game.write("../a.ini", list(&tags, &[]));
    game.ok("import ../a.ini --update");
    let file = game.json("tags/unreal.gptags");
    assert_eq!((file["tags"].as_array().unwrap().len(), &file["tags"][0]), (11, &json!("Ammo.Hot")));
    assert_eq!(file["redirects"]["Bow"], "Gun.Long_Bow");
    assert_eq!(file["meta"]["Gun.Long_Bow"], json!({"unreal_name": "Gun.Long Bow"}));
    game.write("../a.ini", list(&["A", ""], &[]));
    game.fails("import ../a.ini --repair --out -");
    assert_snapshot!(game.transcript);
}

#[test]
fn an_update_keeps_all_and_force_says_what_it_drops() {
    let mut game = Sandbox::game();
    game.write("../a.ini", list(&["Pet.Cat", "Pet.Kat", "Speed", "Wild.Fox"], &[]));
    game.ok("import ../a.ini");
    game.ok("add Speed --type f32 --comment Mine. --unshipped");
    game.ok("mv Wild Beast");
    game.transcript.clear();
    let comment =
        "+GameplayTagList=(Tag=\"Speed\",DevComment=\"Theirs.\")\n+GameplayTagList=(Tag=\"Owl\",DevComment=\"Hoots.\")";
    let tags = ["Boss", "Pet.Cat", "Wild.Fox", "wild.Wolf"];
    game.write("../a.ini", list(&tags, &[("Pet.Kat", "Pet.Cat"), ("Bird", "Owl"), ("Vixen", "Wild.Fox")]) + comment);
    game.fails("import ../a.ini");
    game.ok("import ../a.ini --update");
    game.show("tags/unreal.gptags");
    game.ok("mv Pet.Kat Pet.Cat --merge");
    game.looks("import ../a.ini --update");
    game.looks("check");
    game.ok("import ../a.ini --force --unshipped");
    assert_snapshot!(game.transcript);
}

#[test]
fn respellings_take_one_line_for_each_segment() {
    let mut folder = Sandbox::bare();
    let many: Vec<String> = (0..11).map(|number| format!("WeaponSet.W{number}")).collect();
    let tags: Vec<&str> = ["Bad Name", "Weaponset.A"].into_iter().chain(many.iter().map(String::as_str)).collect();
    folder.write("a.ini", list(&tags, &[]));
    let stderr = folder.looks("import a.ini --skip-invalid --out -").stderr;
    let lines: Vec<&str> = stderr.lines().collect();
    let respelled =
        "`WeaponSet` is imported as `Weaponset`, the spelling that came first, in 11 names, from a.ini:3:23";
    assert_eq!(lines[0], format!("warning: {respelled}"));
    assert!(lines[1].contains("`Bad Name` is not a legal tag name"));
    assert!(lines.last().unwrap().ends_with("and 0 redirects; 1 name rejected; 11 names respelled"));
}

#[test]
fn escapes_in_comments_are_decoded() {
    let mut folder = Sandbox::bare();
    folder.write(
        "a.ini",
        r#"+GameplayTagList=(Tag="A",DevComment="a\tb \u00e9 \ud83d\ude00 \U0001F600 \x41 \101 \\t \q \u")"#,
    );
    assert_eq!(printed(&mut folder, "a.ini")["comments"]["A"], "a\tb é 😀 😀 A A \\t \\q \\u");
}

#[test]
fn an_export_has_the_section_that_unreal_reads_there() {
    let mut game = Sandbox::game();
    game.ok("mv Boss Foe");
    for path in ["../Config/Tags/Game.ini", "../Plugins/A/config/tags/More/Game.ini"] {
        assert!(game.ok(&format!("export --out {path}")).stderr.contains("before version 5.6"));
        let text = game.read(path);
        assert!(
            text.contains("[/Script/GameplayTags.GameplayTagsList]\nGameplayTagRedirects=(") && !text.contains('+')
        );
        assert_eq!(printed(&mut game, path), game.json("tags/game.gptags"));
    }
    game.ok("export --out ../Config/DefaultGameplayTags.ini");
    assert!(game.read("../Config/DefaultGameplayTags.ini").contains(SETTINGS));
}

#[test]
fn an_export_says_that_it_leaves_out_histories() {
    let mut game = Sandbox::game();
    assert!(!game.looks("export --format csv").stderr.contains("histories"));
    game.ok("retype Boss f32");
    assert!(game.looks("export --format csv").stderr.contains("histories"));
}

#[test]
fn an_export_leaves_out_redirects_that_would_loop_in_unreal() {
    let mut game = Sandbox::game();
    let file = json!({
        "registered": true,
        "tags": ["C", "Hex.Sleep", "Kind"],
        "types": {"Kind": "tag:Hex"},
        "redirects": {"A": "X", "HEX": "Hex", "X": "a", "a": "C"},
    });
    game.write("tags/game.gptags", file.to_string());
    let ran = game.looks("export --plain");
    let redirects: Vec<&str> =
        ran.stdout.lines().filter_map(|line| line.strip_prefix("+GameplayTagRedirects=")).collect();
    assert_eq!(redirects, [r#"(OldTagName="X",NewTagName="a")"#, r#"(OldTagName="a",NewTagName="C")"#]);
    assert!(ran.stderr.contains("the redirect of `HEX` to `Hex` is left out"));
    for format in ["ini", "csv", "json"] {
        let mut folder = Sandbox::bare();
        folder.write(&format!("a.{format}"), game.looks(&format!("export --format {format}")).stdout);
        assert_eq!(printed(&mut folder, &format!("a.{format}")), file, "{format}");
    }
}
