use crate::context::{Context, Outcome};
use crate::report;
use gptags_editor::Happening;
use gptags_format::name;
use gptags_project::{Error, ErrorKind};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Print what happened in a recording, with the frame, the holder and the cause of each change
#[derive(clap::Args)]
pub struct Args {
    /// A file that a game's debugger has recorded
    #[arg(value_name = "GPLOG")]
    file: PathBuf,
    /// Only changes of this tag or those under it, and what such an effect did
    #[arg(long)]
    tag: Option<String>,
    /// Only holders with this in their names
    #[arg(long, value_name = "TEXT")]
    holder: Option<String>,
    /// Only from this frame on
    #[arg(long, value_name = "FRAME", default_value_t = 0, hide_default_value = true)]
    from: u64,
    /// Only up to this frame
    #[arg(long, value_name = "FRAME")]
    to: Option<u64>,
    /// Only refused actions and effects
    #[arg(long)]
    refusals: bool,
    /// Print a JSON object on each line
    #[arg(long)]
    json: bool,
}

/// Gives a recording's bytes to `open`, whose error says why they are none.
pub fn read<R>(path: &Path, open: impl FnOnce(&[u8]) -> Result<R, String>) -> Result<R, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::io("read", path.display(), &cause))?;
    open(&bytes).map_err(|why| Error::new(ErrorKind::Invalid, format!("cannot open {}: {why}", path.display()), ""))
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut written = Ok(());
        let print = |it: Happening| {
            if written.is_ok() && self.is_wanted(&it) {
                let line = if self.json { serde_json::json!(it).to_string() } else { in_words(it) };
                written = writeln!(context.out, "{line}");
            }
        };
        let warnings = read(&self.file, |bytes| gptags_editor::read_recording(bytes, print))?;
        warnings.iter().for_each(|warning| report::warning(warning));
        Ok(written?)
    }

    fn is_wanted(&self, it: &Happening) -> bool {
        let is_under = |family: &String| it.tag.iter().chain(&it.effect).any(|tag| name::is_within(tag, family));
        (self.from..=self.to.unwrap_or(u64::MAX)).contains(&it.frame)
            && self.tag.as_ref().is_none_or(is_under)
            && self.holder.as_ref().is_none_or(|text| it.holder.contains(text))
            && (!self.refusals || it.kind == "refusal")
    }
}

fn in_words(Happening { frame, holder, text, cause, source, place, .. }: Happening) -> String {
    let source = source.map(|source| format!(" from {source}")).unwrap_or_default();
    let place = place.map(|(file, line)| format!(" at {file}:{line}")).unwrap_or_default();
    let mut lines = text.lines();
    let first = format!("{frame:>6}  {holder}  {}  by {cause}{source}{place}", lines.next().unwrap_or_default());
    // A recording may come from anyone, so nothing in it may steer the terminal.
    let lines = [first].into_iter().chain(lines.map(|line| format!("        {line}")));
    Vec::from_iter(lines.map(|line| line.replace(char::is_control, "\u{fffd}"))).join("\n")
}
