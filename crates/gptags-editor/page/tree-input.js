// The tree's keys, by the ARIA tree pattern, and its clicks.

import { startAdding } from "./adder.js";
import { byId, closest } from "./dom.js";
import { settled } from "./edits.js";
import { parentOf } from "./hierarchy.js";
import { state } from "./state.js";
import { macroFor, remove, rename, tagMenu } from "./tag-actions.js";
import { copy } from "./toast.js";
import { fold, rowsInSight, selectedRow } from "./tree.js";

const TYPE_AHEAD_MS = 600;

const tree = byId("tree");
let typedSoFar = { text: "", at: 0 };

/** @param {number} row Brought within the rows that there are. */
function selectRow(row) {
  const { rows } = state.outline;
  if (rows.length > 0) state.select(state.tags.names[rows[Math.max(0, Math.min(rows.length - 1, row))]]);
}

/** @param {KeyboardEvent} event */
function typeAhead({ key, timeStamp }) {
  const text = (timeStamp - typedSoFar.at < TYPE_AHEAD_MS ? typedSoFar.text : "") + key.toLowerCase();
  typedSoFar = { text, at: timeStamp };
  // One letter over and over steps through the rows that start with it.
  const prefix = [...text].every((letter) => letter === text[0]) ? text[0] : text;
  const { rows } = state.outline;
  const start = Math.max(0, selectedRow() + Number(prefix.length === 1));
  for (let step = 0; step < rows.length; step++) {
    const row = (start + step) % rows.length;
    if (state.tags.leaves[rows[row]].toLowerCase().startsWith(prefix)) return selectRow(row);
  }
}

/** @param {string} name */
function menuAtRow(name) {
  state.select(name);
  tagMenu(name, (tree.querySelector('[aria-selected="true"] .name') ?? tree).getBoundingClientRect());
}

/**
 * What a key does, if anything.
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function command(event) {
  const { tags, outline } = state;
  const row = selectedRow();
  const tag = outline.rows[row];
  // A tag that is still being written has no row yet, but takes the keys that are about it.
  const name = tags.names[tag] ?? (state.isComing(state.selected) ? state.selected : "");
  // AltGr, which some layouts need for `*` or `_`, comes as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) {
    const copies = event.key.toLowerCase() === "c" && !event.altKey && !event.shiftKey;
    return copies && name ? () => copy(macroFor(name)) : undefined;
  }
  if (/^\w$/.test(event.key)) return () => typeAhead(event);

  const add = () => startAdding(name);
  /** @type {Record<string, (() => unknown) | undefined>} */
  const anywhere = {
    ArrowDown: () => selectRow(row + 1),
    ArrowUp: () => selectRow(row - 1),
    PageDown: () => selectRow(row + rowsInSight() - 1),
    PageUp: () => selectRow(row - rowsInSight() + 1),
    Home: () => selectRow(0),
    End: () => selectRow(Infinity),
    "+": add,
    Insert: add,
  };
  /** @type {typeof anywhere} */
  const onRow = {
    ArrowRight: () => (outline.isOpen(tag) ? selectRow(row + 1) : outline.children[tag] > 0 && fold([tag], true)),
    ArrowLeft: () => (outline.isOpen(tag) ? fold([tag], false) : state.select(parentOf(name))),
    " ": () => fold([tag], !outline.isOpen(tag)),
    "*": () => {
      const siblings = outline.rows.filter((other) => tags.parents[other] === tags.parents[tag]);
      fold(siblings, true);
      state.select(name);
    },
  };
  /** @type {typeof anywhere} */
  const onTag = {
    Enter: () => byId("comment").focus(),
    F2: () => rename(name, event.shiftKey ? "Move" : "Rename"),
    Delete: () => remove(name),
    Backspace: () => remove(name),
    ContextMenu: () => menuAtRow(name),
    F10: event.shiftKey ? () => menuAtRow(name) : undefined,
  };
  return anywhere[event.key] ?? (row < 0 ? undefined : onRow[event.key]) ?? (name ? onTag[event.key] : undefined);
}

/** @param {MouseEvent} event */
function click(event) {
  const name = closest(event.target, ".row")?.dataset.name;
  if (!name) return;
  const tag = state.tags.find(name);
  const control = closest(event.target, "[data-action]");
  const action = control?.dataset.action ?? (event.detail === 2 ? "fold" : "select");
  if (action === "fold") return fold([tag], !state.outline.isOpen(tag));
  state.select(name);
  if (action === "add") startAdding(name);
  if (action === "rename") rename(name, "Rename");
  if (action === "move") rename(name, "Move");
  if (action === "remove") remove(name);
  if (action === "menu") tagMenu(name, { left: event.clientX, bottom: event.clientY });
}

export function setUpTreeInput() {
  tree.addEventListener("keydown", (event) => {
    const run = command(event);
    if (!run) return;
    event.preventDefault();
    // A step from a tag that has no row yet is taken once it has one.
    const waits = selectedRow() < 0 && state.isComing(state.selected) && /^(Arrow|Page)/.test(event.key);
    if (waits) settled().then(() => document.activeElement === tree && command(event)?.());
    else run();
  });
  tree.addEventListener("focus", () => {
    if (selectedRow() >= 0 || state.held || state.isComing(state.selected) || !tree.matches(":focus-visible")) return;
    const { tags, outline } = state;
    state.select(tags.names[outline.rows.find((tag) => outline.isMatch(tag)) ?? outline.rows[0]]);
  });
  tree.addEventListener("click", click);
  tree.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    const name = closest(event.target, ".row")?.dataset.name;
    if (!name) return;
    state.select(name);
    tagMenu(name, { left: event.clientX, bottom: event.clientY });
  });
}
