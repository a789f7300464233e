// The row in which a new tag is typed, under its parent.

import { api, messageOf, newestOnly } from "./api.js";
import { byId, fill, h, prose, typed } from "./dom.js";
import { commit, settled } from "./edits.js";
import { createFile } from "./file-actions.js";
import { joined } from "./hierarchy.js";
import { state } from "./state.js";
import { toast } from "./toast.js";
import { setGap } from "./tree.js";

const form = typed("adder", HTMLFormElement);
const input = typed("adder-name", HTMLInputElement);
const files = typed("adder-file", HTMLSelectElement);
let parent = "";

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
  if (!input.value.trim()) return say("", "Enter adds it and starts the next, Esc stops. Dots make deeper levels.");
  try {
    await settled();
    const { fault, warning } = await api.check(wanted());
    if (current()) say(fault ? "error" : warning ? "warning" : "", fault ?? warning ?? `Adds \`${wanted()}\``);
  } catch (error) {
    if (current()) say("error", messageOf(error));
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
  byId("tree").focus({ preventScroll: true });
}

/** Sends what is typed, and clears the row at once for the next name. */
async function add() {
  const [under, leaf, name, file] = [parent, input.value, wanted(), files.value];
  input.value = "";
  check();
  try {
    await commit(() => ({ kind: "add", name, file }), { select: name });
  } catch (error) {
    const restore = () => {
      input.value = leaf;
      say("error", messageOf(error));
    };
    if (!form.hidden && parent === under && !input.value) return restore();
    const again = () => {
      startAdding(under, file);
      restore();
    };
    toast(`\`${name}\` was not added: ${messageOf(error)}`, { error: true, action: { label: "Edit", run: again } });
  }
}

export function setUpAdder() {
  byId("new-tag").addEventListener("click", () => startAdding(""));
  input.addEventListener("input", check);
  form.addEventListener("keydown", (event) => event.key === "Escape" && stop());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) add();
    else stop();
  });
}
