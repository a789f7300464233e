// What can be done to a tag, wherever it is asked for: row, menu, key, drag or details.

import { startAdding } from "./adder.js";
import { field, propose, textInput } from "./dialog.js";
import { counted, fill, h } from "./dom.js";
import { joined, leafOf, parentOf } from "./hierarchy.js";
import { openMenu } from "./menu.js";
import { state } from "./state.js";
import { copy } from "./toast.js";

const SUGGESTIONS = 30;

/** @param {string} name */
export const macroFor = (name) => `tag!("${name}")`;

/** @param {string} name */
function family(name) {
  const below = state.tags.descendants(state.tags.find(name));
  return below > 0 ? `${name} and ${counted(below, "tag")} under it` : name;
}

/**
 * A list of the tags that could be the parent of `name` and hold what has been typed.
 * @param {HTMLInputElement} input
 * @param {string} name
 */
function parentSuggestions(input, name) {
  const list = h("datalist", { id: "parents" });
  input.setAttribute("list", list.id);
  input.addEventListener("input", () => {
    const { tags } = state;
    const [moved, typed, texts] = [tags.find(name), input.value.toLowerCase(), tags.searchable()];
    const found = tags.names.filter((_, tag) => texts[tag].includes(typed) && !tags.within(tag, moved));
    fill(list, ...found.slice(0, SUGGESTIONS).map((value) => h("option", { value })));
  });
  return list;
}

/**
 * A rename and a move are one edit; they differ in the field that the user starts in.
 * @param {string} from
 * @param {"Rename" | "Move"} verb
 * @param {string} [newParent] Where it was dropped.
 */
export function rename(from, verb, newParent) {
  const [parent, leaf] = [textInput(newParent ?? parentOf(from)), textInput(leafOf(from))];
  parent.placeholder = "Top level";
  const to = () => joined(parent.value.trim(), leaf.value.trim());
  propose({
    title: (merge) => (merge ? `Merge ${from} into ${to()}` : `${verb} ${family(from)}`),
    confirm: (merge) => (merge ? "Merge" : verb),
    fields: [field("Parent", parent), field("Name", leaf), parentSuggestions(parent, from)],
    focus: verb === "Move" && newParent === undefined ? parent : leaf,
    consent: "Merge the two into one tag",
    edit: (merge) =>
      to() === from || !leaf.value.trim()
        ? "Type a new name or parent to see what will change."
        : { kind: "rename", from, to: to(), merge },
    select: to,
    renames: () => [[from, to()]],
  });
}

/**
 * @param {string} name
 * @param {string} [target]
 */
export function moveToFile(name, target) {
  const { tags, project } = state;
  const home = project.files[tags.files[tags.find(name)]?.[0]];
  const files = state.editableFiles();
  const chosen = target ?? files.find((file) => file !== home)?.path;
  const select = h(
    "select",
    {},
    ...files.map(({ path }) => h("option", { value: path, selected: path === chosen }, path)),
  );
  propose({
    title: `Move ${family(name)} to another file`,
    confirm: "Move",
    fields: [field("File", select)],
    focus: target ? undefined : select,
    edit: () => ({ kind: "moveToFile", name, file: select.value }),
  });
}

/** @param {string} name */
export function remove(name) {
  propose({
    title: `Remove ${family(name)}`,
    confirm: "Remove",
    danger: true,
    consent: "Remove it although it has shipped",
    edit: (shipped) => ({ kind: "remove", name, shipped }),
  });
}

/**
 * @param {string} name
 * @param {{ left: number, bottom: number }} at
 */
export function tagMenu(name, at) {
  const items = [
    { label: "Add child", icon: "plus", keys: "+", run: () => startAdding(name) },
    { label: "Rename…", icon: "rename", keys: "F2", run: () => rename(name, "Rename") },
    { label: "Move to parent…", icon: "move", keys: "Shift F2", run: () => rename(name, "Move") },
    { label: "Move to file…", icon: "file", run: () => moveToFile(name) },
    { label: "Copy as tag!(..)", icon: "copy", keys: "Ctrl C", run: () => copy(macroFor(name)) },
    { label: "Copy name", icon: "copy", run: () => copy(name) },
    { label: "Remove…", icon: "trash", keys: "Del", danger: true, run: () => remove(name) },
  ];
  openMenu(name, items, at);
}
