// A small tree in a dialog, from which a tag is picked into a text field.

import { closest, fill, h } from "./dom.js";
import { isWithin, parentOf } from "./hierarchy.js";
import { icon } from "./icons.js";
import { Outline } from "./outline.js";
import { state } from "./state.js";
import { ROW } from "./tree.js";

/** More than fit in its height in overlays.css. */
const DRAWN_ROWS = 16;

/**
 * @param {HTMLInputElement} input Holds the choice. The tree follows what is typed there.
 * @param {string} none The label of the first row, which stands for no tag.
 * @param {string[]} [excluded] Families that cannot be picked.
 */
export function picker(input, none, excluded = []) {
  const { tags } = state;
  const outline = new Outline(tags);
  const roots = excluded.map((name) => tags.find(name));
  outline.filter(tags, [], (tag) => !roots.some((root) => tags.within(tag, root)));
  const rows = h("div", { role: "presentation" });
  const tree = h("div", { class: "picker", role: "tree", tabindex: 0, "aria-label": "Pick a tag" }, rows);

  /** The row of what is in the field: 0 for no tag, and -1 for a name that has none. */
  const picked = () => (input.value.trim() ? outline.rowOf(tags.find(input.value.trim())) + 1 || -1 : 0);

  /** @param {number} row */
  function buildRow(row) {
    const tag = outline.rows[row - 1];
    const isParent = outline.children[tag] > 0;
    const attributes = {
      id: `picked-${row}`,
      class: "row",
      role: "treeitem",
      "data-key": row,
      "data-pick": tags.names[tag] ?? "",
      "aria-level": (tags.depths[tag] ?? 0) + 1,
      "aria-selected": String(row === picked()),
      "aria-expanded": isParent && String(outline.isOpen(tag)),
    };
    const element = h(
      "div",
      attributes,
      h("span", { class: "indent" }),
      h("span", { class: "twisty" }, isParent && icon("chevron")),
      h("span", { class: row === 0 ? "quiet" : "name" }, tags.leaves[tag] ?? none),
    );
    element.style.top = `${row * ROW}px`;
    element.style.setProperty("--depth", String(tags.depths[tag] ?? 0));
    return element;
  }

  function draw() {
    const first = Math.floor(tree.scrollTop / ROW);
    const inSight = Array.from({ length: DRAWN_ROWS }, (_, at) => first + at);
    const wanted = [...new Set([...inSight, picked()])].filter((row) => row >= 0 && row <= outline.rows.length);
    rows.style.height = `${(outline.rows.length + 1) * ROW}px`;
    fill(rows, ...wanted.sort((a, b) => a - b).map(buildRow));
    if (picked() < 0) tree.removeAttribute("aria-activedescendant");
    else tree.setAttribute("aria-activedescendant", `picked-${picked()}`);
  }

  /** Brings into sight the tag that is typed, or as much of its name as exists. */
  function reveal() {
    const typed = input.value.trim();
    let known = typed;
    while (known && (tags.find(known) < 0 || excluded.some((name) => isWithin(known, name)))) known = parentOf(known);
    outline.openAncestors(tags.find(known));
    if (known && known !== typed) outline.setOpen([tags.find(known)], true);
    draw();
    const top = (outline.rowOf(tags.find(known)) + 1) * ROW;
    tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + ROW - tree.clientHeight));
  }

  /** @param {string} name */
  function pick(name) {
    input.value = name;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /**
   * @param {number} tag
   * @param {boolean} open
   */
  function fold(tag, open) {
    outline.setOpen([tag], open);
    draw();
  }

  tree.addEventListener("click", (event) => {
    const name = closest(event.target, ".row")?.dataset.pick;
    if (name === undefined) return;
    const tag = tags.find(name);
    if (tag >= 0 && (closest(event.target, ".twisty") || event.detail === 2)) fold(tag, !outline.isOpen(tag));
    else pick(name);
  });
  tree.addEventListener("keydown", (event) => {
    const tag = outline.rows[picked() - 1];
    const go = (/** @type {number} */ row) =>
      pick(tags.names[outline.rows[Math.min(row, outline.rows.length) - 1]] ?? "");
    const run = {
      ArrowDown: () => go(picked() + 1),
      ArrowUp: () => go(picked() - 1),
      Home: () => go(0),
      End: () => go(Infinity),
      ArrowRight: () => outline.children[tag] > 0 && (outline.isOpen(tag) ? go(picked() + 1) : fold(tag, true)),
      ArrowLeft: () => (outline.isOpen(tag) ? fold(tag, false) : pick(parentOf(input.value.trim()))),
      Enter: () => input.form?.requestSubmit(),
    }[event.key];
    if (!run) return;
    event.preventDefault();
    run();
  });
  tree.addEventListener("scroll", draw, { passive: true });
  input.addEventListener("input", reveal);
  // It can scroll only once the dialog is on the page.
  queueMicrotask(reveal);
  return tree;
}
