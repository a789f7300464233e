// What has changed since the last commit.

import { api, messageOf, newestOnly } from "./api.js";
import { arrowKeys, byId, figure, fill, h, prose } from "./dom.js";
import { state } from "./state.js";

/** @import { Changes } from "./types.d.ts" */

/** @param {string} text */
const remark = (text) => h("li", { class: "quiet" }, prose(text));

/**
 * @param {Changes["listed"][number]} change
 * @param {number} index
 */
function changeRow({ text, tag }, index) {
  const attributes = { class: "entry", tabindex: index > 0 && -1, title: text, onclick: () => state.select(tag) };
  return h("li", {}, h("button", attributes, prose(text)));
}

const load = newestOnly(async (current) => {
  if (state.panel !== "changes") return;
  const list = byId("change-list");
  try {
    const { listed, total } = await api.changes();
    if (!current()) return;
    fill(
      list,
      ...listed.map(changeRow),
      total === 0 && remark("No tag has changed since the last commit."),
      total > listed.length && remark(`and ${figure(total - listed.length)} more; the filter Changed shows their tags`),
    );
  } catch (error) {
    fill(list, remark(messageOf(error)));
  }
});

export function setUpChanges() {
  arrowKeys(byId("change-list"), "button");
  // A commit is made in another window, and coming back from there counts as a change of the sources.
  state.on(["project", "sources", "panel"], load);
}
