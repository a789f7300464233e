// The project that most tests start from, and a test that has it open.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, Project, startServer, Tab } from "./harness.js";

export const CORE = "tags/core.gptags";
export const ITEMS = "tags/items.gptags";

export const GAME = {
  [CORE]: {
    registered: true,
    tags: ["Stat.Health", "Status", "Status.Burning", "Status.Burning.Blue", "Status.Wet"],
    comments: { "Status.Burning": "Loses health each turn." },
    types: { "Stat.Health": "f32" },
    redirects: { "Status.Soaked": "Status.Wet" },
    owner: "design",
  },
  [ITEMS]: { registered: true, tags: ["Item.Sword"] },
  "src/main.rs": 'use gptags::tag;\n\nfn main() {\n    let _ = tag!("Status.Burning");\n}\n',
};

let browser;
after(async () => (await browser)?.close());

/** A test with the editor open on `files`. It fails too if the page threw, or asked any other server for anything. */
export function editorTest(name, files, body) {
  test(name, async (t) => {
    const project = new Project(files);
    t.after(() => project.remove());
    const server = await startServer(project);
    t.after(server.stop);
    const context = await (
      await (browser ??= launchBrowser())
    ).newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    t.after(() => context.close());
    const faults = [];
    const openTab = () => Tab.open(context, server.url, faults);
    const tab = await openTab();
    await body({ tab, page: tab.page, project, server, openTab });
    assert.deepEqual(faults, []);
  });
}
