//! Which files are searched, and the format of each.

use gptags_format::lock;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

/// The format of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Rust.
    Rust,
    /// JSON, with or without comments, and JSON5.
    Json,
    /// One JSON value a line.
    JsonLines,
    /// RON.
    Ron,
    /// TOML.
    Toml,
    /// YAML.
    Yaml,
    /// Cells between commas, semicolons or tabs.
    Csv,
    /// `key = value`, or one value a line.
    Ini,
    /// XML.
    Xml,
    /// Lua and its dialects.
    Lua,
    /// Text for people, in which a name is only ever mentioned.
    Prose,
    /// Only a string in double quotes is known to be a value.
    Unknown,
}

/// The extensions of media and compiled files, which are never read.
const BINARY: &str = "7z a aac ase aseprite avi basis bin blend bmp bnk dds dll dylib exe exr fbx flac gif glb gz hdr \
    ico jpeg jpg kra ktx ktx2 m4a mkv mov mp3 mp4 mtl obj ogg ogv opus otf pak pdb pdf png psd rlib so spv svg tagbin \
    tar tga tif tiff ttf uasset umap vox wasm wav webm webp woff woff2 xcf xls xlsx zip zst";

/// Other endings that make a dotted text the name of a file.
const OTHER: &str = "anim asset atlas bak c cpp cs dat db fnt frag gd glsl gptags h hlsl hpp js kdl level map mat mesh \
    mjs prefab py rb rhai rn sav save scene scn sh shader tmp ts vert wgsl wren com net org io dev";

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Syntax {
    /// The extensions that are a data format's own.
    fn of_data_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "json" | "json5" | "jsonc" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "ron" => Self::Ron,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            "csv" | "tsv" => Self::Csv,
            "ini" => Self::Ini,
            "xml" => Self::Xml,
            "lua" | "luau" => Self::Lua,
            _ => return None,
        })
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "rs" => Self::Rust,
            "gltf" | "ldtk" | "tmj" => Self::Json,
            "cfg" | "conf" | "properties" | "txt" => Self::Ini,
            "tmx" | "tsx" | "tx" | "plist" => Self::Xml,
            "tl" => Self::Lua,
            "md" | "markdown" | "rst" | "adoc" | "html" | "htm" | "css" | "log" | "snap" | "stderr" | "diff"
            | "patch" | "orig" | "po" | "pot" | "ftl" => Self::Prose,
            _ => return Self::of_data_extension(extension),
        })
    }

    /// The format of a file, by its name; `None` if it is not searched.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = extension(path);
        let is_manifest =
            [lock::FILE_NAME, "Cargo.toml", "Cargo.lock", "package-lock.json"].iter().any(|name| path.ends_with(name));
        (!is_manifest && !BINARY.split(' ').any(|binary| binary == extension))
            .then(|| Self::of_extension(&extension).unwrap_or(Self::Unknown))
    }

    /// Whether a file's extension is that of a data format itself, such as `.json`, and not of one built on it, such as
    /// `.gltf`.
    pub fn is_data_format(path: &Path) -> bool {
        Self::of_data_extension(&extension(path)).is_some()
    }
}

/// Whether a word is a file's extension, in lower or in upper case.
pub(crate) fn is_extension(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| BINARY.split(' ').chain(OTHER.split(' ')).collect());
    let lower = word.to_ascii_lowercase();
    (word == lower || word == word.to_ascii_uppercase())
        && (Syntax::of_extension(&lower).is_some() || LISTED.contains(lower.as_str()))
}
