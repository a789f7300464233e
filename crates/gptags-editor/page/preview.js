// Shows what an edit will write, and places in the project's files.

import { counted, figure, h, prose } from "./dom.js";
import { icon } from "./icons.js";

/** @import { FileChange, Preview, Usages } from "./types.d.ts" */

/**
 * @param {"error" | "warning"} kind
 * @param {string} message
 */
export const note = (kind, message) => h("div", { class: `note ${kind}` }, icon(kind), prose(message));

/** @param {Usages} found */
export function usageList({ total, usages }) {
  const items = usages.map(({ path, line, text }) =>
    h("li", {}, h("span", { class: "place" }, `${path}:${line}`), h("code", { title: text }, text)),
  );
  const more = total > usages.length && h("li", { class: "quiet" }, `and ${figure(total - usages.length)} more`);
  return h("ul", { class: "usages" }, ...items, more);
}

/** @param {FileChange} change */
function fileChange({ path, action, lines, more }) {
  const rows = lines.map(({ added, line, text }) =>
    h(
      "div",
      { class: added ? "line added" : "line removed" },
      h("span", { class: "number" }, String(line)),
      h("span", { class: "sign" }, added ? "+" : "−"),
      h(added ? "ins" : "del", {}, text),
    ),
  );
  return h(
    "section",
    { class: "diff", "aria-label": path },
    h("h4", {}, icon("file"), path, action !== "changed" && h("span", { class: "chip" }, action)),
    ...rows,
    more > 0 && h("div", { class: "line quiet" }, `and ${counted(more, "more line")}`),
  );
}

/** @param {Preview} preview */
export function previewParts({ redirects, warnings, leftovers, files, moreFiles }) {
  const arrows = redirects.map(([from, to]) =>
    h("p", { class: "redirect" }, h("code", {}, from), icon("arrow"), h("code", {}, to)),
  );
  const redirect = [h("h3", {}, "Redirect", h("span", {}, "so that old saves keep loading")), ...arrows];
  const left = [h("h3", {}, "To fix by hand", h("span", {}, counted(leftovers.total, "use"))), usageList(leftovers)];
  return [
    ...warnings.map((warning) => note("warning", warning)),
    ...(redirects.length > 0 ? redirect : []),
    ...(leftovers.total > 0 ? left : []),
    h("h3", {}, "Changes", h("span", {}, counted(files.length + moreFiles, "file"))),
    ...files.map(fileChange),
    moreFiles > 0 && h("p", { class: "quiet" }, `and ${counted(moreFiles, "more file")}`),
  ];
}
