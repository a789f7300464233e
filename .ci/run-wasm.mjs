// Cargo's runner for WebAssembly: `node run-wasm.mjs MODULE [ARGUMENT...]`. A panic ends it with an error.

import { readFile } from "node:fs/promises";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const module = await WebAssembly.compile(await readFile(args[0]));

if (WebAssembly.Module.exports(module).some(({ name }) => name === "_start")) {
  const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
  process.exitCode = wasi.start(await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi.wasiImport }));
} else {
  // A program for the web gets nothing but a way to print, so it cannot start if it imports anything else.
  /** @type {(start: number, length: number) => void} */
  const log = (start, length) => console.log(new TextDecoder().decode(new Uint8Array(memory.buffer, start, length)));
  const { memory, main } = (await WebAssembly.instantiate(module, { host: { log } })).exports;
  process.exitCode = main(0, 0);
}
