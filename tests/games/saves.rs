//! With an argument, writes a save by ids and one by names. Then prints what each of them holds.

use gptags::{Tag, TagCollection, TagOperation, TagQuery};
use std::fs;

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Save {
    hero: TagCollection,
    #[serde(with = "gptags::by_name")]
    readable: TagCollection,
    last: Tag,
    cure: TagQuery,
    rest: TagOperation,
}

fn main() {
    if std::env::args().len() > 1 {
        let tag = |name: &str| name.parse::<Tag>().unwrap();
        let mut hero =
            TagCollection::from([(tag("Hex.Sleep"), 2), (tag("Hex.Sleep.Deep"), 3), (tag("Hex.Sleepwalk"), 4)]);
        hero.set(tag("Stat.Hp").typed(), 12.5f32);
        hero.set(tag("Weakness").typed(), tag("Hex.Sleep.Deep"));
        let cure = "Hex.Sleep.Deep >= 3 and Weakness is Hex.Sleep".parse().unwrap();
        let rest = "Stat.Hp += 1.5 if Hex.Sleep".parse().unwrap();
        let save = Save { readable: hero.clone(), hero, last: tag("Hex.Sleep.Deep"), cure, rest };
        fs::write("save.json", serde_json::to_string(&save).unwrap()).unwrap();
    }
    let mut save: Save = serde_json::from_slice(&fs::read("save.json").unwrap()).unwrap();
    assert_eq!(save.hero, save.readable);
    assert!(save.cure.matches(&save.hero) && save.rest.apply(&mut save.readable));
    let mut entries = Vec::from_iter(save.hero.iter().map(|entry| format!("{:?}", TagCollection::from([entry]))));
    entries.sort();
    println!("{}\n{}\n{}\n{}", entries.join("\n"), save.last, save.cure, save.rest);
}
