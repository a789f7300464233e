//! Names the vocabulary's largest families, for the queries whose text must be known at compile time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The benchmark writes this file before it builds the game.
const TAG_FILE: &str = "tags/generated.gptags";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={TAG_FILE}");
    let text =
        std::fs::read(TAG_FILE).map_err(|error| format!("{TAG_FILE}: {error}; run the benchmark to write it"))?;
    let file: serde_json::Value = serde_json::from_slice(&text)?;
    let mut family_sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for name in file["tags"].as_array().ok_or("the file lists no tags")? {
        let root = name.as_str().and_then(|name| name.split('.').next()).ok_or("a tag is not a string")?;
        *family_sizes.entry(root).or_default() += 1;
    }
    let mut roots = Vec::from_iter(family_sizes.keys());
    roots.sort_by_key(|&root| Reverse(family_sizes[root]));
    let [a, b, c, d] = std::array::from_fn(|nth| roots[nth]);
    let many = &roots[..16];
    let tags: String = many.iter().map(|root| format!(r#"gptags::tag!("{root}"),"#)).collect();
    let asks: String = many.iter().map(|root| format!(r#"hear(gptags::query!("{root}").matches(held()));"#)).collect();
    let code = format!(
        r#"pub const FOUR_TERMS: gptags::TagQuery = gptags::query!("({a} or {b}) and {c} and not {d}");
pub const FOUR_TAGS: [Tag; 4] = [gptags::tag!("{a}"), gptags::tag!("{b}"), gptags::tag!("{c}"), gptags::tag!("{d}")];
pub const MANY_TAGS: [Tag; 16] = [{tags}];
#[inline(always)]
fn ask_many<'a>(held: impl Fn() -> &'a TagCollection, mut hear: impl FnMut(bool)) {{ {asks} }}
"#
    );
    Ok(std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("terms.rs"), code)?)
}
