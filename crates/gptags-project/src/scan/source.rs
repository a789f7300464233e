//! Which of a project's other files are text, and of what kind.

use gptags_format::text::Text;
use gptags_format::{limits, lock};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

/// How a file writes its strings and comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Rust,
    Ron,
    /// JSON, and the languages with C's comments.
    Braces,
    /// TOML, and the languages with `#` comments.
    Hashes,
    Lua,
    Yaml,
    /// Cells between commas, semicolons or tabs.
    Table,
    /// `key = value`, or one value a line.
    Lines,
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

    /// `None` for a file that is not searched.
    fn of(path: &Path) -> Option<Self> {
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

/// A source or data file.
#[derive(Debug)]
pub(crate) struct Source {
    pub text: Text,
    pub syntax: Syntax,
    pub bytes: Vec<u8>,
    /// It is in some code page. Names are ASCII, so each byte is taken for one character and written back as it was.
    bytewise: bool,
}

impl Source {
    /// `None` if the file is not text, or only declares tags for Unreal.
    pub fn read(name: &str, path: &Path) -> io::Result<Option<Self>> {
        let Some(syntax) = Syntax::of(path) else { return Ok(None) };
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(4096).read_to_end(&mut bytes)?;
        let is_utf16 =
            bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) || syntax != Syntax::Unknown;
        if bytes.contains(&0) && !is_utf16 {
            return Ok(None);
        }
        if file.metadata()?.len() > limits::FILE_BYTES as u64 {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)));
        }
        file.read_to_end(&mut bytes)?;
        let (text, bytewise) = match Text::decode(name, &bytes) {
            Ok(text) => (text, false),
            Err(_) => (Text::new(name, bytes.iter().copied().map(char::from).collect()), true),
        };
        let skipped = text.as_str().contains('\0') || crate::unreal::is_tag_list(path, text.as_str());
        Ok((!skipped).then_some(Self { text, syntax, bytes, bytewise }))
    }

    /// A changed text, in the file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.bytewise {
            text.chars().map(|character| character as u8).collect()
        } else {
            self.text.encoding().encode(text)
        }
    }
}
