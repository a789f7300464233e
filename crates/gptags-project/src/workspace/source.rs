//! Reads one source or data file.

use super::{Version, Workspace};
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
    /// A file's version and text. `None` if it is not text, or only declares tags for Unreal.
    pub(super) fn read_source(&self, path: &str, syntax: Syntax) -> io::Result<Option<(Version, Text)>> {
        let bytes = match self.buffers.get(path) {
            Some(text) => Some(text.clone().into_bytes()),
            None => read_unless_binary(&self.root.join(path))?,
        };
        let Some(SourceText { bytes, text, is_code_page }) = bytes.and_then(|it| SourceText::decode(path, it)) else {
            return Ok(None);
        };
        // A binary save can hold a whole JSON text, so a file of unknown format must be plainly text.
        let is_control = |byte: u8| matches!(byte, 0x01..=0x08 | 0x0e..=0x19);
        let is_binary = syntax == Syntax::Unknown && (is_code_page || text.as_str().bytes().any(is_control));
        let is_searched = !is_binary && !gptags_import::unreal::is_tag_list(Path::new(path), text.as_str());
        Ok(is_searched.then(|| (Version::of(&bytes), text)))
    }

    /// The text of a `Cargo.toml`, at an absolute path.
    pub(super) fn read_manifest(&self, path: &Path) -> Option<Text> {
        let name = gptags_build::find::relative(&self.root, path);
        let read = if path.starts_with(&self.root) { self.read(&name) } else { load::read_bytes(path) };
        Text::decode(&name, &read.ok()?).ok()
    }
}

/// Looks at the start of a file first, so that a large asset is not read whole.
fn read_unless_binary(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(4096).read_to_end(&mut bytes)?;
    // Text has no zero byte, or in UTF-16 no two that make up a character.
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, 0, ..] | [_, 0, _, 0, ..]);
    if bytes.chunks_exact(if is_utf16 { 2 } else { 1 }).any(|unit| unit.iter().all(|&byte| byte == 0)) {
        return Ok(None);
    }
    let length = file.metadata()?.len();
    if length > FILE_BYTES as u64 {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20)));
    }
    bytes.try_reserve_exact((length as usize).saturating_sub(bytes.len()))?;
    file.take(FILE_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
