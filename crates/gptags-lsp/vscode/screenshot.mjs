// Uses the packaged extension in real VS Code, and draws docs/ide.png on the way: `npm run screenshot`.
// It needs gptags.vsix, and `code-server`, `chromium` and `cargo-gptags` on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TAGS = {
  registered: true,
  tags: [
    ...["Classes.Knight", "Classes.Mage", "Classes.Rogue", "Player.Class"],
    ...["Stat.Health", "Stat.Mana", "Status.Frozen", "Status.OnFire"],
  ],
  comments: { "Classes.Mage": "Casts from afar, and falls to one blow.", "Status.OnFire": "Loses health each turn." },
  types: { "Player.Class": "tag:Classes", "Stat.Health": "f32", "Stat.Mana": "i32" },
};
const SPELLS = [
  { name: "Frostbind", needs: "Stat.Mana >= 10", grants: "Status.Frozn" },
  { name: "Fireball", needs: "Stat.Mana >= 20", grants: "Status.OnFire" },
];
const SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
};
const FILES = {
  "emberfall/Cargo.toml": '[package]\nname = "emberfall"\nedition = "2024"\n\n[dependencies]\ngptags = "0.1"\n',
  "emberfall/tags/game.gptags": JSON.stringify(TAGS, null, 2),
  "emberfall/assets/spells.json": JSON.stringify(SPELLS, null, 2),
  "emberfall/src/main.rs": `use gptags::{TagCollection, query, tag};

fn ignite(hero: &mut TagCollection) {
    hero.add(tag!("Status.OnFire"));
}

fn can_cast(hero: &TagCollection) -> bool {
    query!("Stat.Mana >= 20").matches(hero)
}
`,
  "data/User/settings.json": JSON.stringify(SETTINGS),
  "config.yaml": "auth: none\nbind-addr: 127.0.0.1:0\n",
};

const top = fs.mkdtempSync(path.join(os.tmpdir(), "gptags-vscode-"));
const inTop = (file) => path.join(top, file);
for (const [file, text] of Object.entries(FILES)) {
  fs.mkdirSync(path.dirname(inTop(file)), { recursive: true });
  fs.writeFileSync(inTop(file), text);
}
const options = ["--config", inTop("config.yaml"), "--user-data-dir", inTop("data"), "--extensions-dir", inTop("more")];
// VSCODE_CLI keeps this PATH, in place of a login shell's.
const env = { ...process.env, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
execFileSync("code-server", [...options, "--install-extension", "gptags.vsix"], { env, stdio: "inherit" });
const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
// Its children would outlive it, so it gets a process group by which all are stopped.
const server = spawn("code-server", [...options, ...quiet], {
  env,
  detached: true,
  stdio: ["ignore", "pipe", "inherit"],
});
let browser;
try {
  let address;
  while (!address) address = /http:\/\/127\.0\.0\.1:\d+/.exec((await once(server.stdout, "data")).join(""))?.[0];
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 560 } });
  page.setDefaultTimeout(40_000);
  await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(`${address}/?folder=${inTop("emberfall")}`);
  await use(page).catch(async (error) => {
    await page.screenshot({ path: inTop("failure.png") });
    console.error(`The logs and failure.png are in ${top}`);
    throw error;
  });
} finally {
  await browser?.close();
  process.kill(-server.pid, "SIGKILL");
  await once(server, "exit");
}
fs.rmSync(top, { recursive: true, force: true, maxRetries: 10 });

/** @param {import("playwright-core").Page} page */
async function use(page) {
  const { keyboard } = page;
  const shown = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();
  const pick = async (typed, row = typed.replace(/^>/, "")) => {
    await keyboard.press("Control+P");
    await page.locator(".quick-input-box input").fill(typed);
    await shown(".quick-input-list .monaco-list-row.focused", row);
    await keyboard.press("Enter");
  };
  const open = async (file, line, column) => {
    await pick(`${file}:${line}:${column}`, file);
    await shown(".statusbar-item", `Ln ${line}, Col ${column}`);
  };
  const saved = async (file, text) => {
    await pick(">File: Save All Files");
    const has = () => fs.readFileSync(inTop(`emberfall/${file}`), "utf8").includes(text);
    for (let tries = 0; tries < 300 && !has(); tries++) await sleep(100);
    assert.ok(has(), `${file} lacks ${text}`);
  };
  await shown(".explorer-item", "Cargo.toml");
  await open("main.rs", 8, 28);
  await keyboard.press("Control+2");
  await open("spells.json", 5, 20);
  await shown(".squiggly-error");
  await pick(">View: Toggle Primary Side Bar Visibility");

  await keyboard.press("Control+1");
  await keyboard.type(" and ", { delay: 150 });
  await shown(".suggest-widget .monaco-list-row", "Classes");
  // With the list closed, only the extension's setting makes a letter open it again.
  await keyboard.press("Escape");
  await keyboard.type("p");
  await shown(".suggest-widget .monaco-list-row.focused", "Player");
  await keyboard.type("l.c", { delay: 150 });
  await shown(".suggest-widget .monaco-list-row.focused", "Player.Class");
  await keyboard.press("Tab");
  await keyboard.type(" is ", { delay: 150 });
  await shown(".suggest-widget .monaco-list-row.focused", "Classes.Knight");
  await keyboard.press("ArrowDown");
  await keyboard.press("Control+Space");
  await shown(".suggest-details", "Casts from afar");
  const clip = { x: 0, y: 0, width: 1280, height: 350 };
  await page.screenshot({ path: new URL("../../../docs/ide.png", import.meta.url).pathname, clip });
  await keyboard.press("Tab");
  await saved("src/main.rs", '"Stat.Mana >= 20 and Player.Class is Classes.Mage"');

  await keyboard.press("Control+2");
  await keyboard.press("Control+.");
  await shown(".action-widget .monaco-list-row.focused", "Status.Frozen");
  await keyboard.press("Enter");
  await shown(".view-line", "Status.Frozen");
  await saved("assets/spells.json", "Status.Frozen");

  await keyboard.press("Control+1");
  await open("main.rs", 4, 24);
  await pick(">Show or Focus Hover");
  await shown(".monaco-hover", "Loses health each turn.");
  await keyboard.press("Escape");
  await keyboard.press("F2");
  await page.locator(".rename-input").fill("Status.Burning");
  await keyboard.press("Control+Enter");
  await shown(".bulk-edit-panel .monaco-list-row", "game.gptags");
  await page.locator(".bulk-edit-panel .monaco-button", { hasText: "Apply" }).click();
  await shown(".view-line", "Status.Burning");
  await saved("tags/game.gptags", '"Status.OnFire": "Status.Burning"');
  await saved("assets/spells.json", "Status.Burning");

  await open("main.rs", 4, 24);
  await keyboard.press("Control+Z");
  await shown(".view-line", "Status.OnFire");
  await saved("tags/game.gptags", FILES["emberfall/tags/game.gptags"]);
  await open("main.rs", 4, 24);
  await keyboard.press("F12");
  await shown(".tab.active", "game.gptags");

  fs.mkdirSync(inTop("emberfall/.vscode"));
  fs.writeFileSync(inTop("emberfall/.vscode/settings.json"), '{"gptags.command": ["cargo", "missing"]}');
  await shown(".notification-toast", "Install gptags' command line");
  console.log("Completion, diagnostics, a quick fix, hover, a previewed rename, its undo and definition all work.");
}
