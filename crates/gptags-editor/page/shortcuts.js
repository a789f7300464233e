// The keys that work anywhere, the search field, and the list of all keys.

import { openDialog } from "./dialog.js";
import { byId, closest, h, typed } from "./dom.js";
import { travel } from "./edits.js";
import { visitNextProblem } from "./problems.js";
import { state } from "./state.js";

const KEYS = {
  Anywhere: [
    ["Search", "/", "Ctrl F"],
    ["Undo", "Ctrl Z"],
    ["Redo", "Ctrl Shift Z", "Ctrl Y"],
    ["Next or previous problem", "F8", "Shift F8"],
    ["This list", "?"],
  ],
  "In the tree": [
    ["Move", "↑", "↓", "Home", "End", "PgUp", "PgDn"],
    ["Close or open", "←", "→", "Space"],
    ["Open all siblings", "*"],
    ["Jump to a name", "A–Z"],
    ["Add a child", "+", "Insert"],
    ["Edit the comment", "Enter"],
    ["Rename", "F2"],
    ["Move to another parent", "Shift F2"],
    ["Remove", "Delete"],
    ["Copy as tag!(..)", "Ctrl C"],
    ["All actions", "Shift F10"],
  ],
};

const search = typed("search", HTMLInputElement);

function showKeys() {
  const groups = Object.entries(KEYS).flatMap(([title, rows]) => [
    h("h3", {}, title),
    ...rows.map(([action, ...keys]) => h("p", {}, h("span", {}, action), ...keys.map((key) => h("kbd", {}, key)))),
  ]);
  openDialog("Keyboard shortcuts", h("div", { class: "keys" }, ...groups, h("h3", {}, "On a Mac, ⌘ works for Ctrl")));
}

function startSearch() {
  search.focus();
  search.select();
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function command(event) {
  const control = (event.ctrlKey || event.metaKey) && !event.altKey;
  const key = event.key.toLowerCase();
  if (control && key === "f") return startSearch;
  if (key === "f8") return () => visitNextProblem(event.shiftKey ? -1 : 1);
  // A text field keeps its characters and its own undo.
  if (closest(event.target, "input, textarea")) return undefined;
  if (control && key === "z") return () => travel(event.shiftKey ? "redo" : "undo");
  if (control && key === "y") return () => travel("redo");
  return control ? undefined : { "/": startSearch, "?": showKeys }[key];
}

/** Moves from the search field into the tree: to the tag of that very name if there is one, else the first match. */
function enterResults() {
  const { tags, outline } = state;
  const matches = outline.rows.filter((tag) => outline.isMatch(tag));
  const exact = matches.find((tag) => tags.names[tag].toLowerCase() === state.query.trim().toLowerCase());
  if (outline.words.length > 0) state.select(tags.names[exact ?? matches[0]]);
  byId("tree").focus({ preventScroll: true });
}

export function setUpShortcuts() {
  byId("help").addEventListener("click", showKeys);
  document.addEventListener("keydown", (event) => {
    const run = document.querySelector("dialog") ? undefined : command(event);
    if (!run) return;
    event.preventDefault();
    run();
  });
  search.addEventListener("input", () => state.search(search.value));
  search.addEventListener("keydown", (event) => {
    if (!["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") state.search("");
    enterResults();
  });
  byId("tree").addEventListener("keydown", (event) => event.key === "Escape" && state.query && state.search(""));
  state.on(["filter"], () => {
    if (search.value !== state.query) search.value = state.query;
  });
}
