// The list in which a tag's value type is chosen.

import { byId, fill, typed } from "./dom.js";
import { attempt } from "./edits.js";
import { retype, retypeProposal } from "./fact-actions.js";
import { state } from "./state.js";
import { typeOf, typeOptions } from "./type-labels.js";

/** Keys step through the list one type at a time, so their choice counts only after this pause, or on leaving. */
const PAUSE_MS = 1000;

const list = typed("type", HTMLSelectElement);

/** @type {Map<string, { type: string }>} The choices that are not written yet, by tag. */
const chosen = new Map();
/** @type {{ name: string, timer: number } | null} The tag whose choice waits for the keys to pause. */
let stepping = null;
let byKeys = false;

function show() {
  const name = state.selected ?? "";
  if (list.length === 0) fill(list, ...typeOptions());
  const type = chosen.get(name)?.type ?? typeOf(name).type;
  if (list.value !== type) list.value = type;
  for (const part of ["family-title", "family"]) byId(part).hidden = typeOf(name).type !== "tag";
  byId("family-name").textContent = typeOf(name).family || "Any tag";
}

async function save() {
  if (!stepping) return;
  const { name, timer } = stepping;
  const choice = chosen.get(name);
  clearTimeout(timer);
  stepping = null;
  if (!choice) return;
  await attempt(
    `Change the type of ${name}`,
    () => {
      const today = state.today(name);
      return typeOf(today).type === choice.type ? null : { kind: "type", name: today, type: choice.type };
    },
    () => retypeProposal([state.today(name)], choice.type),
  );
  if (chosen.get(name) === choice) chosen.delete(name);
  show();
}

export function setUpValueType() {
  list.addEventListener("pointerdown", () => (byKeys = false));
  list.addEventListener("keydown", (event) => {
    byKeys = true;
    // Undo is about the choice on show.
    if (event.key === "Enter" || event.ctrlKey || event.metaKey) save();
  });
  list.addEventListener("change", () => {
    const name = state.selected ?? "";
    chosen.set(name, { type: list.value });
    clearTimeout(stepping?.timer);
    stepping = { name, timer: setTimeout(save, PAUSE_MS) };
    if (!byKeys) save();
  });
  byId("change-family").addEventListener("click", () => retype(state.chosen()));
  list.addEventListener("blur", save);
  addEventListener("beforeunload", (event) => stepping && event.preventDefault());
  state.on(["selection"], save);
  state.on(["project", "selection"], show);
}
