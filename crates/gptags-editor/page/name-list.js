// Adds the tags of a pasted list.

import { field, propose, textInput } from "./dialog.js";
import { h } from "./dom.js";
import { isWithin, joined } from "./hierarchy.js";
import { parseList } from "./pasted-names.js";

/**
 * @param {string} text
 * @param {string} under The parent, or "" for the top level.
 * @param {string} file
 * @param {string} [type]
 */
export function addList(text, under, file, type) {
  const [list, parent] = [h("textarea", { rows: 6, spellcheck: "false" }, text), textInput(under)];
  parent.placeholder = "Top level";
  const tags = () =>
    parseList(list.value).map((tag) => {
      const prefix = parent.value.trim();
      return { ...tag, name: isWithin(tag.name, prefix) ? tag.name : joined(prefix, tag.name) };
    });
  propose({
    title: `Add tags to ${file}`,
    confirm: "Add",
    fields: [field("Names, one on each line", list), field("Parent", parent)],
    edit: () => (tags().length > 0 ? { kind: "addAll", tags: tags(), file, type } : "Paste or type some names."),
    select: () => tags()[0].name,
  });
}
