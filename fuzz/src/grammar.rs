//! Turns a fuzzer's bytes into choices in the grammar of rules, since few random texts get past the parser.

/// The tags and scopes that the grammar uses besides the demo's: one tag of each type, and names that need quotes.
pub const VOCABULARY: &[u8] = br#"{
  "registered": true,
  "tags": ["N.U64", "N.I32", "N.I64", "N.F32", "N.F64", "N.Bool", "Any", "Class", "and", "1.5", "min", "add"],
  "types": {
    "N.I32": "i32", "N.I64": "i64", "N.F32": "f32", "N.F64": "f64", "N.Bool": "bool", "Any": "tag", "Class": "tag:Classes"
  },
  "redirects": { "Old": "N" },
  "scopes": ["target", "world"]
}"#;

/// Each symbol with its choices, between bars. The first choice of each leads to an end.
const GRAMMAR: [(&str, &str); 13] = [
    ("rule", "<query>|<formula>|<action>|<statement>"),
    ("action", "<statement>|<statement>; <action>|require <query>; <action>|require <query>"),
    ("statement", "<change>|<change> if <query>"),
    (
        "change",
        "add <scope><tag>|remove <scope><tag>|<scope><number> <assign> <formula>|<scope><holder> = <tag>|\
         <scope><holder> = tag(<tag>)|<scope><holder> = <scope><holder>|N.Bool = true|N.Bool = false",
    ),
    ("assign", "=|+=|-=|*=|/=|min=|max="),
    (
        "query",
        "<scope><tag>|exact(<scope><tag>)|true|false|not <query>|(<query>)|<query> and <query>|<query> or <query>|\
         <query> xor <query>|<formula> <compare> <formula>|<scope><number> <compare> <literal>|<scope><holder> is <tag>|\
         <scope><holder> == tag(<tag>)|<scope><holder> != <scope><holder>|N.Bool == true",
    ),
    ("compare", "==|!=|<|<=|>|>="),
    (
        "formula",
        "<scope><number>|<literal>|-<formula>|(<formula>)|<formula> + <formula>|<formula> - <formula>|\
         <formula> * <formula>|<formula> / <formula>|min(<formula>, <formula>)|max(<formula>, <formula>, <formula>)|\
         clamp(<formula>, <formula>, <formula>)|abs(<formula>)|floor(<formula>)|ceil(<formula>)|round(<formula>)|\
         count(<scope><tag>)|sum(<scope><tag>)|highest(<scope><tag>)",
    ),
    (
        "literal",
        "1|0|-1|2|0.1|1.15|-0.0|2.0|1e-320|1e308|3e38|2147483648|-9223372036854775808|9007199254740993|\
         18446744073709551615",
    ),
    ("scope", "|||target:|world:|source:|id(9):"),
    ("number", r#"N.U64|N.I32|N.I64|N.F32|N.F64|N.Bool|Old.I32|"and"|"1.5"|"min"|"add"|id(7)"#),
    ("holder", "Any|Class"),
    ("tag", "N|<number>|<holder>|Effects|Effects.Debuff.Slow|Classes|Classes.Melee.Rogue|Status.Burning"),
];

/// The text of a rule. Each byte makes one choice, and the first choice is taken once they run out.
pub fn rule(bytes: &[u8]) -> String {
    let mut text = String::new();
    expand("<rule>", &mut bytes.iter().take(200).copied(), &mut text);
    text
}

fn expand(mut template: &str, bytes: &mut dyn Iterator<Item = u8>, text: &mut String) {
    while let Some((before, (symbol, after))) =
        template.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
    {
        let (_, choices) = GRAMMAR.iter().find(|(name, _)| *name == symbol).unwrap();
        let choices = Vec::from_iter(choices.split('|'));
        text.push_str(before);
        expand(choices[usize::from(bytes.next().unwrap_or(0)) % choices.len()], bytes, text);
        template = after;
    }
    text.push_str(template);
}
