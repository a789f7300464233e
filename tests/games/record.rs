//! A game's own record, with tags as a field, in a list and as the keys of a map.

use gptags::{Tag, tag};
use std::collections::HashMap;

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Room {
    floor: Tag,
    seen: Vec<Tag>,
    noise: HashMap<Tag, f32>,
}

fn main() {
    let (wood, wet) = (tag!("Floor.Wood"), tag!("Floor.Wood.Wet"));
    let room = Room { floor: wet, seen: vec![wood, wet], noise: HashMap::from([(wood, 1.0), (wet, 2.5)]) };
    let text = serde_json::to_string(&room).unwrap();
    assert_eq!(serde_json::from_str::<Room>(&text).unwrap(), room);
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    println!("{} keys, debug: {}", json["noise"].as_object().unwrap().len(), cfg!(debug_assertions));
}
