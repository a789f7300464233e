//! Converts between paths and `file:` URIs, as editors spell them on each system.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// `None` if the URI is not that of a file on this system.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(PathBuf::from)
}

pub(crate) fn from_path(path: &Path) -> String {
    encode(&dunce::simplified(path).to_string_lossy(), cfg!(windows))
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let rest = if is_windows { rest.replace('\\', "/") } else { rest.into_owned() };
    let (host, path) =
        rest.strip_prefix("//").map_or(Some(("", &*rest)), |rest| Some(rest.split_at(rest.find('/')?)))?;
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if !is_windows {
        return (is_local && path.starts_with('/')).then(|| path.to_owned());
    }
    let path = match (host.as_bytes(), path.as_bytes()) {
        (_, [b'/', drive, b':', ..]) if is_local => format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
        // Some editors leave out the third slash.
        ([_, b':'], _) => host.to_ascii_uppercase() + path,
        ([_, ..], _) => format!("//{host}{path}"),
        _ => return None,
    };
    Some(path.replace('/', "\\"))
}

fn encode(path: &str, is_windows: bool) -> String {
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let escape = |part: &str| utf8_percent_encode(part, ESCAPED).to_string();
    match path.as_bytes() {
        [b'/', b'/', ..] if is_windows => format!("file:{}", escape(&path)),
        [_, b':', ..] if is_windows => format!("file:///{}{}", &path[..2], escape(&path[2..])),
        _ => format!("file://{}", escape(&path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_file_gives_one_path() {
        for uri in [
            "file:///c%3A/My%20Game/%C3%A9.rs",
            "file:///C:/My%20Game/é.rs",
            "FILE://localhost/c:/My Game/é.rs",
            "file://C:/My Game/é.rs",
            "file:/C:%5CMy Game\\é.rs",
        ] {
            assert_eq!(decode(uri, true).as_deref(), Some(r"C:\My Game\é.rs"), "{uri}");
        }
        for (path, uri, is_windows) in [
            (r"C:\My Game\#1.rs", "file:///C:/My%20Game/%231.rs", true),
            (r"\\server\share\a.rs", "file://server/share/a.rs", true),
            (r"/home/é/50%\[a].rs", "file:///home/%C3%A9/50%25%5C%5Ba%5D.rs", false),
        ] {
            assert_eq!((&*encode(path, is_windows), decode(uri, is_windows).as_deref()), (uri, Some(path)));
        }
        for uri in ["untitled:Untitled-1", "git:/a.rs?ref=main", "file://server/a.rs", "file:a.rs", "file:///%ff", ""] {
            assert_eq!(decode(uri, false), None, "{uri}");
        }
    }
}
