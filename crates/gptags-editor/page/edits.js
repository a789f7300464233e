// Sends edits, one at a time, and keeps this tab's undo and redo stacks. The server holds what each step changed.

import { api, messageOf, Refusal } from "./api.js";
import { refresh } from "./connection.js";
import { typed } from "./dom.js";
import { state } from "./state.js";
import { recall, remember } from "./storage.js";
import { toast } from "./toast.js";

/** @import { Basis, Edit, Step } from "./types.d.ts" */
/** @typedef {Step & { before: string | null, after: string | null }} Entry A step, with the tag to select around it. */

// Keyed by the address, which is new for each run of the server.
const STORED = `history ${location.pathname}`;

/** @type {{ undo: Entry[], redo: Entry[] }} */
const stacks = JSON.parse(recall("sessionStorage", STORED) ?? '{"undo": [], "redo": []}');

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @template T
 * @param {() => Promise<T>} task
 */
function inTurn(task) {
  const result = queue.then(task, task);
  queue = result;
  return result;
}

/**
 * A refresh that fails is told by the connection's banner, and does not make an edit that was written a failure.
 * @param {number} [revision]
 */
const catchUp = (revision) => refresh(revision).catch(() => {});

function showStacks() {
  remember("sessionStorage", STORED, JSON.stringify(stacks));
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    const element = typed(way, HTMLButtonElement);
    const top = stacks[way].at(-1);
    element.disabled = !top;
    element.title = top ? `${element.ariaLabel}: ${top.summary.replaceAll("`", "")}` : `Nothing to ${way}`;
  }
}

/**
 * Writes an edit, and returns once the page shows it. Throws if it is refused.
 * @param {Edit} edit
 * @param {{ basis?: Basis, select?: string }} [options]
 */
export function commit(edit, { basis, select } = {}) {
  const before =
    "name" in edit && edit.kind !== "add" ? edit.name : edit.kind === "rename" ? edit.from : state.selected;
  return inTurn(async () => {
    const step = await api.apply(edit, basis ?? state.basis()).catch(async (refusal) => {
      // A refusal tells the user to look at the files as they are now.
      await catchUp();
      throw refusal;
    });
    stacks.undo.push({ ...step, before, after: select ?? before });
    stacks.redo = [];
    showStacks();
    toast(step.summary, { action: { label: "Undo", run: () => travel("undo") } });
    await catchUp(step.revision);
    if (select) state.select(select);
  });
}

/**
 * As `commit`, for an edit that has no place of its own to show a refusal.
 * @param {Edit} edit
 */
export async function attempt(edit) {
  try {
    await commit(edit);
  } catch (error) {
    toast(messageOf(error), { error: true });
  }
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  return inTurn(async () => {
    const entry = stacks[way].at(-1);
    if (!entry) return;
    const drop = () => {
      stacks[way] = stacks[way].filter((other) => other !== entry);
      showStacks();
    };
    try {
      const { step, revision } = await api.revert(entry.step);
      stacks[way === "undo" ? "redo" : "undo"].push({ ...entry, step });
      drop();
      await catchUp(revision);
      state.select(way === "undo" ? entry.before : entry.after);
      toast(`${way === "undo" ? "Undone" : "Redone"}: ${entry.summary}`);
    } catch (error) {
      const lost = error instanceof Refusal && error.kind === "lost";
      const action = lost ? undefined : { label: "Skip this step", run: drop };
      toast(`Cannot ${way}: ${messageOf(error)}`, { error: true, action });
    }
  });
}

export function setUpHistory() {
  typed("undo", HTMLButtonElement).addEventListener("click", () => travel("undo"));
  typed("redo", HTMLButtonElement).addEventListener("click", () => travel("redo"));
  showStacks();
}
