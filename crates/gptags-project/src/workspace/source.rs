//! Reads one source or data file.

use super::Workspace;
use encoding_rs::WINDOWS_1252;
use gptags_build::load;
use gptags_format::limits::FILE_BYTES;
use gptags_format::text::Text;
use gptags_scan::Syntax;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's bytes and their text.
#[derive(Debug)]
pub(crate) struct SourceText {
    pub bytes: Vec<u8>,
    pub text: Text,
    is_code_page: bool,
}

impl SourceText {
    /// `None` if the bytes are not text.
    ///
    /// A file that is not Unicode is read as Windows-1252. That has a character for every byte and names are ASCII, so a
    /// file in any other code page is written back unharmed as well.
    pub fn decode(path: &str, bytes: Vec<u8>) -> Option<Self> {
        let unicode = Text::decode(path, &bytes);
        let is_code_page = unicode.is_err();
        let decode = |bytes| WINDOWS_1252.decode_without_bom_handling_and_without_replacement(bytes);
        let text = unicode.ok().or_else(|| Text::from_code_page(path, &bytes, decode))?;
        (!text.as_str().contains('\0')).then_some(Self { bytes, text, is_code_page })
    }

    /// A changed text, in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.is_code_page { WINDOWS_1252.encode(text).0.into_owned() } else { self.text.encoding().encode(text) }
    }
}

impl Workspace {
    /// `None` if the file is not text, or only declares tags for Unreal.
    pub(super) fn read_source(&self, path: &str, syntax: Syntax) -> io::Result<Option<SourceText>> {
        if syntax == Syntax::Unknown && !self.buffers.contains_key(path) && starts_as_binary(&self.root.join(path))? {
            return Ok(None);
        }
        let bytes = self.read(path)?;
        if bytes.len() > FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20)));
        }
        let is_tag_list =
            |source: &SourceText| gptags_import::unreal::is_tag_list(Path::new(path), source.text.as_str());
        Ok(SourceText::decode(path, bytes).filter(|source| !is_tag_list(source)))
    }

    /// The text of a `Cargo.toml`, at an absolute path.
    pub(super) fn read_manifest(&self, path: &Path) -> Option<Text> {
        let name = gptags_build::find::relative(&self.root, path);
        let read = if path.starts_with(&self.root) { self.read(&name) } else { load::read_bytes(path) };
        Text::decode(&name, &read.ok()?).ok()
    }
}

/// Looks only at the start of a file, so that a large asset is not read whole.
fn starts_as_binary(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut start)?;
    Ok(start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none())
}
