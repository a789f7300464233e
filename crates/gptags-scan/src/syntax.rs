//! Which files are searched, and how each kind writes its values.

use gptags_format::lock;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

/// How a file writes its strings and comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Rust.
    Rust,
    /// RON.
    Ron,
    /// JSON, and the languages with C's comments.
    Braces,
    /// TOML, and the languages with `#` comments.
    Hashes,
    /// Lua and its dialects.
    Lua,
    /// YAML.
    Yaml,
    /// Cells between commas, semicolons or tabs.
    Table,
    /// `key = value`, or one value a line.
    Lines,
    /// XML.
    Xml,
    /// Text for people, in which a name is only ever mentioned.
    Prose,
    /// Only a string in double quotes is known to be a value.
    Unknown,
}

/// The extensions of media and compiled files, which hold no name as text that could be rewritten.
const BINARY: &str = "7z a aac ase aseprite avi basis bin blend bmp bnk dds dll dylib exe exr fbx flac gif glb gz hdr \
    ico jpeg jpg kra ktx ktx2 m4a mkv mov mp3 mp4 mtl obj ogg ogv opus otf pak pdb pdf png psd rlib so spv svg tagbin \
    tar tga tif tiff ttf uasset umap vox wasm wav webm webp woff woff2 xcf xls xlsx zip zst";

/// Other endings that make a dotted text the name of a file.
const OTHER: &str = "anim asset atlas bak dat db fnt frag glsl gptags hlsl level map mat mesh prefab sav \
    save scene scn shader tmp vert wgsl com net org io dev";

impl Syntax {
    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "rs" => Self::Rust,
            "ron" => Self::Ron,
            "json" | "json5" | "jsonc" | "jsonl" | "ndjson" | "gltf" | "ldtk" | "tmj" | "kdl" | "rhai" | "rn"
            | "wren" | "js" | "mjs" | "ts" | "cs" | "c" | "cpp" | "h" | "hpp" => Self::Braces,
            "toml" | "py" | "gd" | "rb" | "sh" => Self::Hashes,
            "lua" | "luau" | "tl" => Self::Lua,
            "yaml" | "yml" => Self::Yaml,
            "csv" | "tsv" => Self::Table,
            "ini" | "cfg" | "conf" | "properties" | "txt" => Self::Lines,
            "xml" | "tmx" | "tsx" | "tx" | "plist" => Self::Xml,
            "md" | "markdown" | "rst" | "adoc" | "html" | "htm" | "css" | "log" | "snap" | "stderr" | "diff"
            | "patch" | "orig" | "po" | "pot" | "ftl" => Self::Prose,
            _ => return None,
        })
    }

    /// The syntax of a file, by its name; `None` if it is not searched.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let ours =
            [lock::FILE_NAME, "Cargo.toml", "Cargo.lock", "package-lock.json"].iter().any(|name| path.ends_with(name));
        (!ours && !BINARY.split(' ').any(|binary| binary == extension))
            .then(|| Self::of_extension(&extension).unwrap_or(Self::Unknown))
    }
}

/// Whether a word is a file's extension, in lower or in upper case.
pub(crate) fn is_extension(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| BINARY.split(' ').chain(OTHER.split(' ')).collect());
    let lower = word.to_ascii_lowercase();
    (word == lower || word == word.to_ascii_uppercase())
        && (Syntax::of_extension(&lower).is_some() || LISTED.contains(lower.as_str()))
}
