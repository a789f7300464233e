// Shows what an edit will write.

import { messageOf } from "./api.js";
import { counted, h, prose } from "./dom.js";
import { button, icon } from "./icons.js";
import { usageItem } from "./places.js";

/** @import { Child } from "./dom.js" */
/** @import { FileChange, Preview } from "./types.d.ts" */

/** More elements than this at once would stall the page. */
const AT_ONCE = 2000;

/**
 * @param {"error" | "warning"} kind
 * @param {string} message
 * @param {Child[]} more
 */
export const note = (kind, message, ...more) =>
  h("div", { class: `note ${kind}` }, icon(kind), h("div", {}, prose(message), ...more));

/**
 * The elements of a list's first items and, if it has more, a button that adds the next.
 * @template T
 * @param {{ items: T[], total: number, all: () => Promise<T[]> }} list
 * @param {string} noun
 * @param {(item: T) => HTMLElement} draw
 * @param {number} [drawn] How many of its items are on show already.
 * @returns {HTMLElement[]}
 */
function longList({ items, total, all }, noun, draw, drawn = 0) {
  const end = Math.min(items.length, drawn + AT_ONCE);
  const elements = items.slice(drawn, end).map(draw);
  if (end >= total) return elements;
  const more = button(`Show ${counted(Math.min(total - end, AT_ONCE), `more ${noun}`)}`, async () => {
    try {
      const whole = await all();
      if (!row.isConnected) return;
      if (row.contains(document.activeElement)) /** @type {HTMLElement} */ (row.closest(".changes"))?.focus();
      row.replaceWith(...longList({ items: whole, total: whole.length, all }, noun, draw, end));
    } catch (error) {
      row.replaceChildren(note("error", messageOf(error)));
    }
  });
  const row = h("div", { class: "more" }, more);
  return [...elements, row];
}

/** @param {FileChange["lines"][number]} changed */
const changedLine = ({ added, line, text }) =>
  h(
    "div",
    { class: added ? "line added" : "line removed" },
    h("span", { class: "number" }, String(line)),
    h("span", { class: "sign" }, added ? "+" : "−"),
    h(added ? "ins" : "del", {}, text),
  );

/**
 * @param {FileChange} change
 * @param {() => Promise<Preview>} whole
 */
function fileChange({ path, action, lines, more }, whole) {
  const all = async () => (await whole()).files.find((file) => file.path === path)?.lines ?? [];
  return h(
    "section",
    { class: "diff", "aria-label": path },
    h("h4", {}, icon("file"), path, action !== "changed" && h("span", { class: "chip" }, action)),
    ...longList({ items: lines, total: lines.length + more, all }, "line", changedLine),
  );
}

/** @param {Preview["remarks"][number]} remark */
const remarkNote = ({ text, place }) => note("warning", text, place && h("span", { class: "place" }, place));

/** @param {[string, string]} redirect */
const redirectLine = ([from, to]) =>
  h("p", { class: "redirect" }, h("code", {}, from), icon("arrow"), h("code", {}, to));

/**
 * @param {Preview} preview The start of each long list.
 * @param {() => Promise<Preview>} fetchWhole
 */
export function previewParts(preview, fetchWhole) {
  const { moreRemarks, redirects, moreRedirects, leftovers, files, moreFiles } = preview;
  /** @type {Promise<Preview> | undefined} */
  let fetched;
  const whole = () => (fetched ??= fetchWhole());
  /**
   * @template T
   * @param {(preview: Preview) => T[]} part
   * @param {number} more
   */
  const list = (part, more) => ({
    items: part(preview),
    total: part(preview).length + more,
    all: async () => part(await whole()),
  });
  /**
   * @param {string} title
   * @param {string} detail
   */
  const heading = (title, detail) => h("h3", {}, title, h("span", {}, detail));

  const parts = longList(
    list((all) => all.remarks, moreRemarks),
    "remark",
    remarkNote,
  );
  if (redirects.length > 0) {
    parts.push(heading("Redirect", "so that old saves keep loading"));
    parts.push(
      ...longList(
        list((all) => all.redirects, moreRedirects),
        "redirect",
        redirectLine,
      ),
    );
  }
  if (leftovers.total > 0) {
    const uses = list((all) => all.leftovers.usages, leftovers.total - leftovers.usages.length);
    parts.push(heading(preview.breaks ? "These will break" : "To check by hand", counted(leftovers.total, "use")));
    parts.push(h("div", { class: "usages" }, ...longList(uses, "use", usageItem)));
  }
  parts.push(heading("Changes", counted(files.length + moreFiles, "file")));
  return [
    ...parts,
    ...longList(
      list((all) => all.files, moreFiles),
      "file",
      (file) => fileChange(file, whole),
    ),
  ];
}
