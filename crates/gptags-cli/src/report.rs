//! Diagnostics like rustc's and status lines like cargo's, on standard error.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use gptags_format::diagnostic::{Diagnostic, Severity};
use gptags_project::Error;
use std::borrow::Cow;
use std::io::{self, Write};

/// A failure to write is ignored, since there is nowhere left to report it.
fn emit(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// A user's text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    let active = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(active) { text.replace("\r\n", " ").replace(active, " ").into() } else { text.into() }
}

fn render(level: Level<'_>, message: &str, help: &str, problem: Option<&Diagnostic>) -> String {
    let mut group = Group::with_title(level.primary_title(printable(message)));
    let place = problem.and_then(|problem| problem.place.as_ref());
    if let Some(place) = place {
        let path = printable(&place.path);
        group = match &place.excerpt {
            Some(excerpt) => group.element(
                (Snippet::source(&excerpt.line).line_start(place.line).path(path))
                    .annotation(AnnotationKind::Primary.span(excerpt.span.clone())),
            ),
            None => group.element(Origin::path(path).line(place.line).char_column(place.column)),
        };
    }
    if !help.is_empty() {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group]) + if place.is_some() { "\n\n" } else { "\n" }
}

pub fn problems<'a>(problems: impl IntoIterator<Item = &'a Diagnostic>) {
    let rendered = problems.into_iter().map(|problem| {
        let level = match problem.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        render(level, &problem.message, &problem.help, Some(problem))
    });
    emit(&rendered.collect::<String>());
}

pub fn error(error: &Error) {
    let (causes, remarks): (Vec<_>, Vec<_>) = error.problems.iter().partition(|cause| cause.severity != Severity::Note);
    problems(causes);
    emit(&render(Level::ERROR, &error.message, &error.help, None));
    problems(remarks);
}

pub fn warning(message: &str) {
    emit(&render(Level::WARNING, message, "", None));
}

pub fn status(verb: &str, text: &str) {
    let style = AnsiColor::Green.on_default().bold();
    emit(&format!("{style}{verb:>12}{style:#} {}\n", printable(text)));
}

/// "1 tag", "2 tags".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A JSON list with one item a line.
pub fn json_list(out: &mut impl Write, items: impl Iterator<Item = serde_json::Value>) -> io::Result<()> {
    let mut gap = "[\n";
    for item in items {
        write!(out, "{gap}{item}")?;
        gap = ",\n";
    }
    writeln!(out, "{}]", if gap == ",\n" { "\n" } else { "[" })
}

/// A style for standard output, or none if that takes no colours.
pub fn on_stdout(style: Style) -> Style {
    if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never { Style::new() } else { style }
}

pub fn diff(out: &mut impl Write, diff: &str) -> io::Result<()> {
    let [added, removed, header] =
        [AnsiColor::Green, AnsiColor::Red, AnsiColor::Cyan].map(|color| on_stdout(color.on_default()));
    for line in diff.split_inclusive('\n') {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] | [b'@', ..] => header,
            [b'+', ..] => added,
            [b'-', ..] => removed,
            _ => Style::new(),
        };
        let (text, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        write!(out, "{style}{text}{style:#}{ending}")?;
    }
    Ok(())
}
