use crate::context::{Context, Outcome};
use crate::report;
use gptags_editor::Editor;
use std::io::Write;
use std::path::PathBuf;

/// Open the visual editor in the browser
#[derive(clap::Args)]
pub struct Args {
    /// Recordings to show in the Game view
    #[arg(value_name = "GPLOG")]
    recordings: Vec<PathBuf>,
    /// Only print the editor's address
    #[arg(long)]
    no_open: bool,
    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Outcome {
        let workspace = context.open()?;
        let root = workspace.root().to_owned();
        let mut editor = Editor::start(workspace, self.port.unwrap_or(0))?;
        for path in &self.recordings {
            super::log::read(path, |bytes| editor.open_recording(&path.display().to_string(), bytes))?;
        }
        if let Err(cause) = editor.let_games_attach() {
            report::warning(&format!(
                "no running game will find this editor, since ~/.gptags cannot be written: {cause}"
            ));
        }
        report::status("Editing", &format!("{}; press Ctrl+C to stop", root.display()));
        writeln!(context.out, "{}", editor.url())?;
        context.out.flush()?;
        if !self.no_open {
            let url = editor.launch_url();
            // Some launchers return only when the browser is closed.
            std::thread::spawn(move || open_browser(&url));
        }
        Ok(editor.wait()?)
    }
}

fn open_browser(url: &str) {
    let chosen = std::env::var("BROWSER").is_ok_and(|browser| open::with_detached(url, browser).is_ok());
    if !chosen && open::that(url).is_err() {
        report::warning("no browser could be started; open the address above in one");
    }
}
