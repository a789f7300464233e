//! Games that the real cargo builds and runs. The longer programs are in `tests/games`.

mod bad_input;
mod distribution;
mod expansions;
mod ide;
mod layouts;
#[cfg(unix)]
mod old_times;
mod queries;
mod rebuilds;
mod renames;
mod vocabularies;

/// The body of a `main` that prints every baked tag on one line.
const LIST: &str =
    r#"println!("{}", gptags::registry::all().map(|tag| tag.to_string()).collect::<Vec<_>>().join(" "));"#;

/// [`LIST`], after a use of `tag!`.
fn list_with(tag: &str) -> String {
    format!("let _ = gptags::tag!({tag:?});\n{LIST}")
}
