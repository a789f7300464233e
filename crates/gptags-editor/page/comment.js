// The comment field. It saves when it is left; text that could not be saved is kept until the user decides.

import { messageOf } from "./api.js";
import { byId, fill, h, prose, typed } from "./dom.js";
import { commit } from "./edits.js";
import { button } from "./icons.js";
import { state } from "./state.js";
import { toast } from "./toast.js";

/** @import { Basis } from "./types.d.ts" */

const area = typed("comment", HTMLTextAreaElement);

/** @type {Map<string, { text: string, basis: Basis, refusal?: string, saving?: boolean }>} Unsaved text, by tag. */
const drafts = new Map();
/** The tag whose comment is in the field. */
let shown = "";

/** @param {string} name */
const saved = (name) => state.tags.comments[state.tags.find(name)] ?? "";

/** @param {string} name */
async function save(name) {
  const draft = drafts.get(name);
  if (!draft || draft.saving) return;
  const { text, basis } = draft;
  draft.saving = true;
  try {
    if (text.trim() !== saved(name)) await commit({ kind: "comment", name, text: text.trim() }, { basis });
    draft.refusal = undefined;
    draft.basis = state.basis();
    if (draft.text === text) drafts.delete(name);
  } catch (error) {
    draft.refusal = messageOf(error);
    if (state.selected !== name) offer(name, text);
  }
  draft.saving = false;
  show();
}

/**
 * Tells of unsaved text whose tag is no longer in the field.
 * @param {string} name
 * @param {string} text
 */
function offer(name, text) {
  if (state.tags.find(name) >= 0) {
    const action = { label: "Show", run: () => state.select(name) };
    return toast(`The comment of \`${name}\` was not saved.`, { error: true, action });
  }
  drafts.delete(name);
  toast(`\`${name}\` is gone, so its comment was not saved. You wrote: ${text}`, { error: true });
}

function discard() {
  drafts.delete(shown);
  show();
  byId("tree").focus({ preventScroll: true });
}

function show() {
  const left = drafts.get(shown);
  if (left && !left.saving && state.tags.find(shown) < 0) offer(shown, left.text);
  // What is still being typed must not land on the next tag.
  if (shown !== state.selected && document.activeElement === area) byId("tree").focus({ preventScroll: true });
  shown = state.selected ?? "";
  const draft = drafts.get(shown);
  const text = draft?.text ?? saved(shown);
  if (area.value !== text) area.value = text;

  const conflict = byId("comment-conflict");
  conflict.hidden = !draft?.refusal;
  if (!draft?.refusal) return;
  const saveMine = () => {
    draft.basis = state.basis();
    save(shown);
  };
  fill(
    conflict,
    prose(draft.refusal),
    saved(shown) ? h("p", {}, "The file now says: ", h("q", {}, saved(shown))) : h("p", {}, "The file has no comment."),
    h("div", { class: "buttons" }, button("Save mine", saveMine), button("Discard mine", discard)),
  );
}

export function setUpComment() {
  area.addEventListener("input", () => {
    const draft = drafts.get(shown) ?? { text: "", basis: state.basis() };
    draft.text = area.value;
    drafts.set(shown, draft);
  });
  area.addEventListener("blur", () => drafts.get(shown)?.refusal || save(shown));
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") discard();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    byId("tree").focus({ preventScroll: true });
  });
  addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());
  state.on(["project", "selection"], show);
}
