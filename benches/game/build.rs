//! Names the vocabulary's four largest families, for the query whose text must be known at compile time.

use gptags_build::{find, load::Loaded, root};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed={}", root::VARIABLE);
    let out_dir = PathBuf::from(std::env::var("OUT_DIR")?);
    let root = root::locate(std::env::var_os(root::VARIABLE).as_deref(), &out_dir)?.ok_or("no project root")?;
    let found = find::find(&root);
    found.files.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    let vocabulary = Loaded::read(&root, &found).merged.vocabulary;
    let mut roots = Vec::from_iter(vocabulary.children(None));
    roots.sort_by_key(|&index| std::cmp::Reverse(vocabulary.family(index).len()));
    let [a, b, c, d] = std::array::from_fn(|nth| vocabulary.name(roots[nth]));
    let code = format!(
        r#"const FOUR_TERMS: gptags::TagQuery = gptags::query!("({a} or {b}) and {c} and not {d}");
const FOUR_TAGS: [Tag; 4] = [gptags::tag!("{a}"), gptags::tag!("{b}"), gptags::tag!("{c}"), gptags::tag!("{d}")];
"#
    );
    Ok(std::fs::write(out_dir.join("terms.rs"), code)?)
}
