//! A client for rust-analyzer, which edits a game's `src/main.rs` as an editor would.

use crate::Game;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// The protocol's codes for a request that must be sent again, because the files changed while it ran.
const RETRY: [i64; 2] = [-32801, -32802];

/// A running rust-analyzer with `src/main.rs` open. It is ended when dropped.
pub struct Analyzer {
    process: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    text: String,
    /// The last number that was given to a request or a version of the file.
    counter: u64,
}

impl Analyzer {
    /// Starts the server, and waits until it has run the build scripts and loaded the macros.
    pub fn start(game: &Game, command: &mut Command) -> Self {
        // It cannot load the standard library without fetching that library's dependencies.
        command.env("CARGO_NET_OFFLINE", "false");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let root = format!("file://{}", game.root().display());
        let (uri, text) = (format!("{root}/src/main.rs"), game.read("src/main.rs"));
        let mut analyzer = Self { process, output, uri, text, counter: 0 };
        let capabilities = json!({ "experimental": { "serverStatusNotification": true } });
        // The test runs cargo itself, so that it knows what each build compiled.
        let options = json!({ "checkOnSave": false, "cachePriming": { "enable": false } });
        analyzer.request(
            "initialize",
            json!({ "rootUri": root, "capabilities": capabilities, "initializationOptions": options }),
        );
        analyzer.notify("initialized", json!({}));
        let status = analyzer.receive(|message| message["params"]["quiescent"] == true);
        assert_eq!(status["params"]["health"], "ok", "{status}");
        let document = json!({ "uri": analyzer.uri, "languageId": "rust", "version": 0, "text": analyzer.text });
        analyzer.notify("textDocument/didOpen", json!({ "textDocument": document }));
        analyzer
    }

    /// Replaces the text of the file, and saves it.
    pub fn edit(&mut self, game: &Game, text: &str) {
        self.counter += 1;
        self.text = text.to_owned();
        let document = json!({ "uri": self.uri, "version": self.counter });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        game.write("src/main.rs", text);
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri } }));
    }

    /// The messages of the errors that it shows in the file.
    pub fn errors(&mut self) -> Vec<String> {
        let report = self.request("textDocument/diagnostic", json!({ "textDocument": { "uri": self.uri } }));
        let errors = report["items"].as_array().unwrap().iter().filter(|item| item["severity"] == 1);
        errors.map(|item| item["message"].as_str().unwrap().to_owned()).collect()
    }

    /// What it shows when the pointer is on the first `word` in the file.
    pub fn hover(&mut self, word: &str) -> String {
        let mut lines = self.text.lines().enumerate();
        let (line, character) = lines.find_map(|(nth, line)| Some((nth, line.find(word)?))).unwrap();
        let place =
            json!({ "textDocument": { "uri": self.uri }, "position": { "line": line, "character": character } });
        self.request("textDocument/hover", place)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        loop {
            self.counter += 1;
            let id = self.counter;
            self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
            let mut reply = self.receive(|message| message["id"] == id && message["method"].is_null());
            match reply["error"]["code"].as_i64() {
                None => return reply["result"].take(),
                Some(code) => assert!(RETRY.contains(&code), "{method} failed: {reply}"),
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Reads messages up to the first that is wanted.
    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let headers = self.output.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last();
            let mut body = vec![0; length.expect("rust-analyzer has ended")];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Drop for Analyzer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
