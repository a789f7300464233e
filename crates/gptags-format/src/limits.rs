//! The sizes past which input is refused.

/// Bytes in a tag's name.
pub const NAME_BYTES: usize = 1024;
/// Segments in a tag's name, and so the depth of the hierarchy.
pub const SEGMENTS: usize = 64;
/// Tags in a registry, parents included.
pub const TAGS: usize = 1_000_000;
/// Old ids that redirects keep.
pub const OLD_IDS: usize = 1_000_000;
/// Bytes in one input file.
pub const FILE_BYTES: usize = 64 << 20;
/// Faults that are reported for the text of one file.
pub const FAULTS: usize = 1000;
/// Bytes in the text of a query or an operation.
pub const QUERY_BYTES: usize = 64 << 10;
/// Parentheses and `not`s around any one term of a query.
pub const QUERY_DEPTH: usize = 64;

/// Reads a file, but at most one byte past [`FILE_BYTES`]: enough for its reader to refuse it.
pub fn read_file(path: &std::path::Path) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
