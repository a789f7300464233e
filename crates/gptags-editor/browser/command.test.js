import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { eventually, Project, startServer } from "./harness.js";

/** A project, and a stand-in for the user's browser that notes the address it is given. */
function withBrowser(t) {
  const project = new Project({ browser: '#!/bin/sh\necho "$1" >> "$0.log"\n' });
  t.after(() => project.remove());
  fs.chmodSync(project.path("browser"), 0o755);
  return [project, { BROWSER: project.path("browser") }];
}

test("the browser is opened with an address that leads to the editor once", async (t) => {
  const [project, env] = withBrowser(t);
  const server = await startServer(project, { flags: [], env });
  t.after(server.stop);
  const opened = await eventually(() => new URL(project.text("browser.log").trim()));
  assert.equal(opened.origin, new URL(server.url).origin);
  assert.notEqual(opened.href, server.url);
  assert.equal((await fetch(opened)).url, server.url);
  assert.equal((await fetch(opened)).status, 403);
});

test("--port is used or explained, and --no-open opens nothing", async (t) => {
  const [project, env] = withBrowser(t);
  const first = await startServer(project, { env });
  t.after(first.stop);
  const { port } = new URL(first.url);
  const flags = ["--no-open", "--port", port];
  await assert.rejects(
    startServer(project, { flags, env }),
    new RegExp(`exit status [12]: .*port ${port}.*--port`, "s"),
  );
  await first.stop();
  const second = await startServer(project, { flags, env });
  t.after(second.stop);
  assert.equal(new URL(second.url).host, `127.0.0.1:${port}`);
  assert.equal((await fetch(second.url)).status, 200);
  assert.equal((await fetch(first.url)).status, 403);
  assert.equal(project.has("browser.log"), false);
});
