// The list of problems. Each leads to its tag, or else to its line in its file.

import { api, newestOnly } from "./api.js";
import { arrowKeys, byId, counted, figure, fill, h, prose } from "./dom.js";
import { icon } from "./icons.js";
import { state } from "./state.js";

/** @import { Problem } from "./types.d.ts" */

let visited = -1;

/** @param {number} index */
function visit(index) {
  visited = index;
  const { tag, path, place } = state.problems().listed[index];
  const file = state.project.files.find((other) => other.path === path);
  if (state.tags.find(tag) >= 0 && file && !file.broken) {
    state.select(tag);
    byId("tree").focus({ preventScroll: true });
  } else {
    state.showFile(path, place);
    byId("inspector").focus({ preventScroll: true });
  }
}

/** @param {1 | -1} direction */
export function visitNextProblem(direction) {
  const { length } = state.problems().listed;
  if (length > 0) visit((Math.max(visited, -Number(direction > 0)) + direction + length) % length);
}

/**
 * @param {Problem} problem
 * @param {number} index
 */
function problemRow(problem, index) {
  const severity = problem.error ? "error" : "warning";
  const element = h(
    "button",
    { tabindex: index > 0 && -1, title: problem.text, "aria-description": severity, onclick: () => visit(index) },
    icon(severity),
    prose(problem.text),
    h("span", { class: "place" }, problem.place),
  );
  return h("li", {}, element);
}

/** Whether the source and data files may have changed since the server last searched them. */
let afresh = true;

const searchSources = newestOnly(async () => {
  const asked = api.sourceProblems(afresh);
  afresh = false;
  // The connection's banner tells of a server that does not answer.
  state.loadSourceProblems(await asked.catch(() => state.sourceProblems));
});

export function setUpProblems() {
  state.on(["project", "sources"], searchSources);
  // The server does not tell of changes to source files, but whoever changed one has been away from this window.
  addEventListener("focus", () => {
    afresh = true;
    searchSources();
  });
  const list = byId("problem-list");
  arrowKeys(list, "button");
  state.on(["project", "problems"], () => {
    const { listed, errors, warnings } = state.problems();
    const unlisted = errors + warnings - listed.length;
    const rest = `and ${figure(unlisted)} more, which \`cargo gptags check\` lists`;
    fill(list, ...listed.map(problemRow), unlisted > 0 && h("li", { class: "quiet" }, prose(rest)));
    fill(
      byId("problem-counts"),
      errors > 0 && h("span", { class: "chip error" }, counted(errors, "error")),
      warnings > 0 && h("span", { class: "chip duplicate" }, counted(warnings, "warning")),
      errors + warnings === 0 && h("span", { class: "quiet" }, "None"),
    );
  });
}
