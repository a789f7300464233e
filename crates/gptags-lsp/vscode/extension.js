// Starts `cargo gptags lsp`, and starts it again when its settings change.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("gptags");
  const [command, ...args] = /** @type {string[]} */ (settings.get("command"));
  try {
    // The client itself would try five times, and then say only that the server crashed.
    await promisify(execFile)(command, [...args, "--help"], { cwd: vscode.workspace.workspaceFolders?.[0].uri.fsPath });
  } catch {
    const advice = "Install gptags' command line, or give its path in the setting gptags.command.";
    vscode.window.showErrorMessage(`"${[command, ...args].join(" ")}" does not run. ${advice}`);
    return;
  }
  client = new LanguageClient(
    "gptags",
    { command, args },
    {
      // The project's own settings say which files hold tags, so the server hears of all of them.
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { compilerProblems: settings.get("compilerProblems") },
    },
  );
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  let turn = start();
  const restart = () => (turn = turn.then(stop).then(start, start));
  context.subscriptions.push(
    vscode.commands.registerCommand("gptags.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("gptags") && restart()),
  );
};

exports.deactivate = stop;
