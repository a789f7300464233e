//! Vocabularies of any size.

use crate::Result;
use gptags_format::document::Document;
use std::collections::BTreeSet;

/// The program that prints a vocabulary, if not the one here.
pub struct Maker(pub Option<String>);

impl Maker {
    /// The text of a `.gptags` file with this many tags, parents included.
    pub fn make(&self, tags: usize) -> Result<String> {
        let Some(program) = &self.0 else { return Ok(file(&generate(tags))) };
        let output = std::process::Command::new(program).arg(tags.to_string()).output()?;
        if output.status.success() {
            Ok(String::from_utf8(output.stdout)?)
        } else {
            Err(format!("{program} failed").into())
        }
    }
}

pub fn names(text: &str) -> Vec<String> {
    Document::parse("", text.as_bytes()).tags.into_iter().map(|tag| tag.value).collect()
}

pub fn file(names: &[String]) -> String {
    format!("{{\"registered\": true, \"tags\": [\n\"{}\"\n]}}\n", names.join("\",\n\""))
}

/// Shaped as real games' lists are: most tags are leaves about four deep, and a few parents are very wide.
fn generate(tags: usize) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let word = |rng: &mut fastrand::Rng| {
        let letters: String = (0..rng.usize(3..12)).map(|_| rng.lowercase()).collect();
        format!("{}{letters}", rng.uppercase())
    };
    let mut parents = Vec::from_iter((0..24).map(|_| word(&mut rng)));
    let mut all = BTreeSet::from_iter(parents.clone());
    while all.len() < tags {
        let parent = &parents[(parents.len() as f64 * rng.f64().powi(2)) as usize];
        let (depth, name) = (parent.split('.').count() + 1, format!("{parent}.{}", word(&mut rng)));
        if all.insert(name.clone()) && depth < 11 && rng.usize(..depth * depth) == 0 {
            parents.push(name);
        }
    }
    all.into_iter().collect()
}
