// The row in which a new tag is typed, under its parent.

import { api, messageOf, newestOnly } from "./api.js";
import { byId, fill, h, prose, typed } from "./dom.js";
import { commit, settled } from "./edits.js";
import { reuse } from "./fact-actions.js";
import { createFile } from "./file-actions.js";
import { joined } from "./hierarchy.js";
import { button } from "./icons.js";
import { addList } from "./name-list.js";
import { parseList } from "./pasted-names.js";
import { watchUser } from "./presses.js";
import { state } from "./state.js";
import { toast } from "./toast.js";
import { setGap } from "./tree.js";
import { typeOptions } from "./type-labels.js";

const form = typed("adder", HTMLFormElement);
const input = typed("adder-name", HTMLInputElement);
const files = typed("adder-file", HTMLSelectElement);
const comment = typed("adder-comment", HTMLInputElement);
const type = typed("adder-type", HTMLSelectElement);
let parent = "";
/** The name that the row has last called faulty. */
let faulty = "";

const wanted = () => joined(parent, input.value.trim());

/** All that the row says of the new tag but its name. */
const facts = () => ({ file: files.value, comment: comment.value.trim() || undefined, type: type.value });

function reuseName() {
  const [name, rest] = [wanted(), facts()];
  stop();
  reuse(name, rest);
}

/**
 * @param {"" | "error" | "warning"} kind
 * @param {string} message
 * @param {boolean} [isOldName]
 */
function say(kind, message, isOldName = false) {
  const verdict = byId("adder-verdict");
  verdict.className = `verdict ${kind}`;
  verdict.title = message;
  fill(verdict, prose(message), isOldName && button("Use the name again…", reuseName));
  input.ariaInvalid = String(kind === "error");
}

const check = newestOnly(async (current) => {
  if (!input.value.trim()) return say("", "Enter adds it and starts the next, Esc stops. A list can be pasted.");
  try {
    await settled();
    const name = wanted();
    const { fault, warning, isOldName } = await api.check(name);
    if (!current()) return;
    faulty = fault ? name : "";
    say(fault ? "error" : warning ? "warning" : "", fault ?? warning ?? `Adds \`${name}\``, isOldName);
  } catch (error) {
    if (current()) say("error", messageOf(error));
  }
});

/**
 * The file in view, else the first that lists the parent or something under it, else the first that is built.
 * @param {string} under
 */
function likelyFile(under) {
  const { tags, project } = state;
  const editable = state.editableFiles();
  if (state.file && editable.some(({ path }) => path === state.file)) return state.file;
  const family = tags.find(under);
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
  const chosen = file ?? likelyFile(under);
  const options = state
    .editableFiles()
    .map(({ path }) => h("option", { value: path, selected: path === chosen }, path));
  files.replaceChildren(...options);
  type.replaceChildren(...typeOptions());
  byId("adder-prefix").textContent = joined(parent, "");
  input.value = comment.value = "";
  input.placeholder = parent ? "Name" : "Parent.Child";
  form.hidden = false;
  setGap({ under: parent, element: form });
  input.focus({ preventScroll: true });
  check();
}

/**
 * @param {string} under
 * @param {string} text A list of names.
 * @returns {void}
 */
export function pasteUnder(under, text) {
  if (state.editableFiles().length === 0) return createFile(() => pasteUnder(under, text));
  addList(text, under, likelyFile(under));
}

function stop() {
  form.hidden = true;
  setGap(null);
  byId("tree").focus({ preventScroll: true });
}

/** Sends what is typed, and clears the row at once for the next name. */
async function add() {
  const [under, leaf, name, rest] = [parent, input.value, wanted(), facts()];
  const isIdle = watchUser();
  input.focus({ preventScroll: true });
  // A name that is known to be faulty stays, to be mended.
  if (name === faulty) return check();
  input.value = comment.value = "";
  check();
  try {
    await commit(() => ({ kind: "add", name, ...rest }), { select: name });
  } catch (error) {
    const restore = () => {
      [input.value, comment.value, type.value] = [leaf, rest.comment ?? "", rest.type];
      say("error", messageOf(error), state.tags.redirects.has(name));
    };
    if (!form.hidden && parent === under && isIdle()) return restore();
    const again = () => {
      startAdding(under, rest.file);
      restore();
    };
    toast(`\`${name}\` was not added: ${messageOf(error)}`, { error: true, action: { label: "Edit", run: again } });
  }
}

export function setUpAdder() {
  byId("new-tag").addEventListener("click", () => startAdding(""));
  input.addEventListener("input", check);
  input.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (parseList(text).length < 2) return;
    event.preventDefault();
    stop();
    addList(text, parent, files.value, type.value);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") stop();
    if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) add();
    else if (comment.value.trim()) input.focus();
    else stop();
  });
}
