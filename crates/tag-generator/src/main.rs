//! Prints a generated `.gptags` file: `cargo run -p tag-generator -- 66000`.

use std::io::Write;
use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let count = match arguments.as_slice() {
        [count] => count.parse().ok(),
        _ => None,
    };
    let Some(count) = count else {
        eprintln!("usage: tag-generator COUNT\n\nPrints a .gptags file of COUNT tags, parents included.");
        return Ok(ExitCode::from(2));
    };
    std::io::stdout().write_all(tag_generator::file(count).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
