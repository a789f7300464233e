//! The macros of rules and `parse` accept the same texts, and give the same answers.

use fastrand::Rng;
use gptags_tests::Game;

const VOCABULARY: &str = r#"{
  "registered": true,
  "scopes": ["it"],
  "tags": ["A.B.C", "A.D", "E.F", "and", "12", "min", "N.U", "N.I", "N.L", "N.F", "N.D", "Flag", "Class", "Rival"],
  "types": {"N.I": "i32", "N.L": "i64", "N.F": "f32", "N.D": "f64", "Flag": "bool", "Class": "tag", "Rival": "tag"},
  "redirects": {"Old": "A", "Was": "N.F"}
}"#;
const TAGS: &str = r#"A A.B A.B.C A.D E E.F "and" "12" min N Flag Old.B "A.D" id(7) it:A source:E"#;
const FAMILIES: &str = r#"A A.B A.B.C E "and" Old.B id(7)"#;
const NUMERIC: &str = "N.U N.I N.L N.F N.D Was A.D min it:N.I it:N.F source:N.L";
const NUMBERS: &str = "0 1 2 -3 2.5 -0.0 1e3 1e999 -1e-3 18446744073709551615 -9223372036854775808 N.I N.D Was";

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(Vec::from_iter(words.split(' '))).unwrap()
}

fn formula(rng: &mut Rng, depth: u32) -> String {
    match rng.u8(if depth == 0 { 0..4 } else { 3..11 }) {
        0 => pick(rng, NUMBERS).to_owned(),
        1 => format!("{}({})", pick(rng, "count sum highest"), pick(rng, TAGS)),
        2..4 => pick(rng, NUMERIC).to_owned(),
        4 => format!("{}({})", pick(rng, "- abs floor ceil round"), formula(rng, depth - 1)),
        5 => format!("{}({}, {})", pick(rng, "min max"), formula(rng, depth - 1), formula(rng, depth - 1)),
        6 => format!("clamp({}, {}, 2.5)", formula(rng, depth - 1), formula(rng, 0)),
        _ => format!("{} {} {}", formula(rng, depth - 1), pick(rng, "+ - * /"), formula(rng, depth - 1)),
    }
}

fn action(rng: &mut Rng) -> String {
    let statement = |_| match rng.u8(..6) {
        0 => format!("require {}", query(rng, 1)),
        1 => format!("{} {} if {}", pick(rng, "add remove"), pick(rng, TAGS), query(rng, 0)),
        2 => format!("Class = {}", pick(rng, "A.B it:Rival tag(E) 0")),
        _ => format!("{} {} {}", pick(rng, NUMERIC), pick(rng, "= += -= *= /= min= max="), formula(rng, 2)),
    };
    Vec::from_iter((0..3).map(statement)).join("; ")
}

fn query(rng: &mut Rng, depth: u32) -> String {
    match rng.u8(if depth == 0 { 0..9 } else { 4..18 }) {
        0 => pick(rng, "true false Flag==true Flag!=false Class==Rival").to_owned(),
        1 => format!("exact({})", pick(rng, TAGS)),
        2 => format!("{} is {}", pick(rng, "Class it:Class"), pick(rng, FAMILIES)),
        3 => format!("Rival {} tag({})", pick(rng, "== !="), pick(rng, FAMILIES)),
        4 => format!("{} {} {}", formula(rng, 2), pick(rng, "== != < <= > >="), formula(rng, 1)),
        5..7 => format!("{} {} {}", pick(rng, NUMERIC), pick(rng, "== != < <= > >="), pick(rng, NUMBERS)),
        7..9 => pick(rng, TAGS).to_owned(),
        9..11 => format!("not {}", query(rng, depth - 1)),
        11..13 => format!("({})", query(rng, depth - 1)),
        _ => format!("{} {} {}", query(rng, depth - 1), pick(rng, "and or xor"), query(rng, depth - 1)),
    }
}

#[test]
fn the_macro_and_parse_agree() {
    let rng = &mut Rng::with_seed(4);
    let mut texts = Vec::from_iter((0..200).map(|nth| query(rng, nth % 6)));
    // The largest that get code of their own, the smallest that do not, and the deepest of all.
    texts.extend([63, 64].map(|count| format!("{}A", "not ".repeat(count))));
    texts.extend([95, 96, 1000].map(|count| vec!["A.B"; count].join(" xor ")));
    texts.extend([String::new(), format!("{}A{}", "E or (".repeat(64), ")".repeat(64))]);
    let batch = |texts: &[String]| texts.iter().map(|text| format!("{text:?},\n")).collect::<String>();
    let game = Game::new();
    game.write("tags/game.gptags", VOCABULARY).write("src/main.rs", include_str!("../games/agreement.rs"));
    let formulas = Vec::from_iter((0..100).map(|nth| formula(rng, nth % 5)));
    let actions = Vec::from_iter((0..40).map(|_| action(rng)));
    let lists = [("query", &texts), ("formula", &formulas), ("action", &actions)];
    let lists = lists.map(|(kind, texts)| format!("both![{kind}: {}]", batch(texts)));
    assert_eq!(game.write("src/batch.rs", format!("({})", lists.join(", "))).run(), "agreed\n");

    // With one word changed, many are wrong. The compiler must refuse just those that `parse` does.
    let spoil = |text: &String| {
        let mut words = Vec::from_iter(text.split(' '));
        let at = rng.usize(..words.len());
        words[at] = pick(rng, "A Class Flag N.F Nope is not and ( ) == < 1 2.5 tag(A) é \"");
        words.join(" ")
    };
    let spoilt = Vec::from_iter(texts[..200].iter().map(spoil));
    let parse = r#"if text.parse::<gptags::TagQuery>().is_err() { println!("src/main.rs:{line}:24"); }"#;
    let by_parse = game.main(&format!("for (line, text) in (2..).zip([{}]) {{ {parse} }}", batch(&spoilt))).run();
    let uses = Vec::from_iter(spoilt.iter().map(|text| format!("let _ = gptags::query!({text:?});")));
    let outcome = game.main(&uses.join("\n")).build().failure();
    let errors = outcome.diagnostics.iter().filter(|it| it.level == "error").map(|it| it.place.as_str());
    assert_eq!(Vec::from_iter(errors), Vec::from_iter(by_parse.lines()));
    assert!((50..190).contains(&by_parse.lines().count()));
}
