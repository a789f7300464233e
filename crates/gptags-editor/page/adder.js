// The row in which a new tag is typed, under its parent.

import { api, messageOf, newestOnly } from "./api.js";
import { byId, fill, h, prose, typed } from "./dom.js";
import { commit } from "./edits.js";
import { createFile } from "./file-actions.js";
import { joined } from "./hierarchy.js";
import { state } from "./state.js";
import { setGap } from "./tree.js";

const form = typed("adder", HTMLFormElement);
const input = typed("adder-name", HTMLInputElement);
const files = typed("adder-file", HTMLSelectElement);
let parent = "";
let sending = false;

const wanted = () => joined(parent, input.value.trim());

/**
 * @param {"" | "error" | "warning"} kind
 * @param {string} message
 */
function say(kind, message) {
  const verdict = byId("adder-verdict");
  verdict.className = `verdict ${kind}`;
  verdict.title = message;
  fill(verdict, prose(message));
  input.ariaInvalid = String(kind === "error");
}

const check = newestOnly(async (current) => {
  if (!input.value.trim()) return say("", "Enter adds it, Esc cancels. Dots make deeper levels.");
  try {
    const { fault, warning } = await api.check(wanted());
    if (current()) say(fault ? "error" : warning ? "warning" : "", fault ?? warning ?? `Adds \`${wanted()}\``);
  } catch (error) {
    say("error", messageOf(error));
  }
});

/** The file in view, else the first that lists the parent or something under it, else the first that is built. */
function likelyFile() {
  const { tags, project } = state;
  const editable = state.editableFiles();
  if (editable.some(({ path }) => path === state.file)) return state.file;
  const family = tags.find(parent);
  for (let tag = family; tags.within(tag, family); tag++) {
    const file = tags.files[tag].map((index) => project.files[index]).find(({ locked }) => !locked);
    if (file) return file.path;
  }
  return (editable.find(({ registered }) => registered) ?? editable[0]).path;
}

/**
 * @param {string} under The parent, or "" for the top level.
 * @param {string} [file]
 * @returns {void}
 */
export function startAdding(under, file) {
  if (state.editableFiles().length === 0) return createFile(() => startAdding(under));
  parent = under;
  const chosen = file ?? likelyFile();
  const options = state
    .editableFiles()
    .map(({ path }) => h("option", { value: path, selected: path === chosen }, path));
  fill(files, ...options);
  byId("adder-prefix").textContent = joined(parent, "");
  input.value = "";
  input.placeholder = parent ? "Name" : "Parent.Child";
  form.hidden = false;
  setGap({ under: parent, element: form });
  input.focus({ preventScroll: true });
  check();
}

function stop() {
  form.hidden = true;
  setGap(null);
}

export function setUpAdder() {
  byId("new-tag").addEventListener("click", () => startAdding(""));
  input.addEventListener("input", check);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    stop();
    byId("tree").focus({ preventScroll: true });
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (sending || !input.value.trim()) return;
    sending = true;
    try {
      const name = wanted();
      await commit({ kind: "add", name, file: files.value }, { select: name });
      stop();
      state.select(name);
      byId("tree").focus({ preventScroll: true });
    } catch (error) {
      say("error", messageOf(error));
    } finally {
      sending = false;
    }
  });
}
