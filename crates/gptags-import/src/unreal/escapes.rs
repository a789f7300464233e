//! Backslash escapes, which are the same in Unreal's `.ini` files and in C++.

/// Reads the string that starts at the opening quote of `text`. Gives its value, and its length with both quotes.
///
/// An unknown escape stays as it is written, as in Unreal.
pub(super) fn string(text: &str) -> Option<(String, usize)> {
    // UTF-16, because a character beyond the BMP may be written as two `\u` escapes.
    let (mut units, mut at) = (Vec::new(), 1);
    loop {
        let rest = &text[at..];
        let (code, length) = match rest.chars().next()? {
            '"' => return Some((String::from_utf16_lossy(&units), at + 1)),
            '\r' | '\n' => return None,
            '\\' if rest.starts_with("\\\n") || rest.starts_with("\\\r\n") => {
                at += rest.find('\n')? + 1;
                continue;
            }
            '\\' => escape(rest).unwrap_or((u32::from('\\'), 1)),
            character => (character.into(), character.len_utf8()),
        };
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(code).unwrap_or(0xfffd)),
        }
        at += length;
    }
}

/// The character code of the escape at the start of `text`, and the escape's length.
fn escape(text: &str) -> Option<(u32, usize)> {
    let number = |start: usize, radix: u32, most: usize| {
        let digits = text[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        Some((u32::from_str_radix(&text[start..start + digits], radix).ok()?, start + digits))
    };
    match *text.as_bytes().get(1)? {
        plain @ (b'"' | b'\'' | b'\\') => Some((plain.into(), 2)),
        b'n' => Some((b'\n'.into(), 2)),
        b'r' => Some((b'\r'.into(), 2)),
        b't' => Some((b'\t'.into(), 2)),
        b'0'..=b'7' => number(1, 8, 3),
        b'x' | b'U' => number(2, 16, 8),
        b'u' => number(2, 16, 4),
        _ => None,
    }
}
