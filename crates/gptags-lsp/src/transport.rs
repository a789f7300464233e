//! Messages on standard input and output.
//!
//! `lsp-server`'s own reader ends the session at a message that it cannot parse. An editor sends one when its text has half
//! of a surrogate pair, so the frames are read here.

use lsp_server::{Message, Notification};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read};

/// The next message that can be understood; `None` at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Message> {
    loop {
        let body = String::from_utf8_lossy(&frame(input)?).into_owned();
        match serde_json::from_str(&body).or_else(|_| serde_json::from_str(&without_half_pairs(body))) {
            Ok(message) => return Some(message),
            Err(cause) => log(&format!("a message was skipped: {cause}")),
        }
    }
}

fn frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => length = number.trim().parse().ok(),
            (None, Some(length)) if line.is_empty() => {
                let mut body = Vec::new();
                return input.take(length).read_to_end(&mut body).ok().map(|_| body);
            }
            (None, _) => {}
        }
    }
}

/// Writes the replacement character for each `\u` escape that is half of a pair. Both are one unit, so positions stay right.
fn without_half_pairs(mut json: String) -> String {
    let mut from = 0;
    while let Some(at) = json.get(from..).and_then(|rest| rest.find('\\')).map(|at| from + at) {
        let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
        from = match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at + 12,
            (Some(0xd800..=0xdfff), _) => {
                json.replace_range(at..at + 6, "\\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    json
}

/// A failure is ignored: if the editor is gone, the input ends too.
pub(crate) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(crate) fn notify(method: &str, params: Value) {
    send(Notification { method: method.to_owned(), params });
}

/// Shows a warning to the user.
pub(crate) fn show(message: &str) {
    notify("window/showMessage", json!({ "type": 2, "message": message }));
}

/// Writes a warning to the editor's log.
pub(crate) fn log(message: &str) {
    notify("window/logMessage", json!({ "type": 2, "message": message }));
}
