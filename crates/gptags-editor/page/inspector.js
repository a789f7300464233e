// The details of the selected tag or file.

import { api, messageOf, newestOnly } from "./api.js";
import { byId, counted, figure, fill, h, prose } from "./dom.js";
import { attempt } from "./edits.js";
import { fileActions } from "./file-actions.js";
import { joined, leafOf, parentOf } from "./hierarchy.js";
import { button, icon, iconButton } from "./icons.js";
import { usageItem } from "./places.js";
import { note } from "./preview.js";
import { baseName, traits } from "./row.js";
import { state } from "./state.js";
import { macroFor, remove, rename } from "./tag-actions.js";
import { copy } from "./toast.js";

/** @import { Details, Problem } from "./types.d.ts" */

const FETCHED = ["tag-id", "tag-listings", "tag-old-names", "tag-usages"];
/** The tag that the fetched parts belong to. */
let shown = "";
let isShipped = false;

/**
 * @param {string} title
 * @param {number} count
 */
const heading = (title, count) => h("h3", {}, title, count > 0 && h("span", {}, figure(count)));

/** @param {string} text */
const quiet = (text) => h("p", { class: "quiet" }, text);

/**
 * @param {string} text
 * @param {string} label
 */
const copyable = (text, label) => [h("code", { title: text }, text), iconButton("copy", label, () => copy(text))];

/**
 * @param {string} name
 * @param {Details} details
 */
function showListings(name, { listings }) {
  const items = listings.map(({ path, line }) => {
    const keepOnly = () =>
      attempt(`Keep ${name} only in ${path}`, () => {
        const isDuplicate = state.tags.files[state.tags.find(name)]?.length > 1;
        return isDuplicate ? { kind: "keepOnly", name, file: path } : null;
      });
    const keep = listings.length > 1 && button("Keep only this", keepOnly);
    return h("li", {}, icon("file"), h("span", { class: "place" }, `${path}:${line}`), keep);
  });
  fill(
    byId("tag-listings"),
    heading("Listed in", listings.length),
    items.length > 0 ? h("ul", { class: "listings" }, ...items) : quiet("No file lists it. Its children imply it."),
  );
}

/**
 * Keeps a part of the panel that the server fills in step with the selection.
 * @template T
 * @param {string} part Where a failure is shown.
 * @param {(name: string) => Promise<T>} ask
 * @param {(answer: T, name: string) => void} show
 */
function fetched(part, ask, show) {
  return newestOnly(async (current) => {
    const name = state.selected;
    if (!name || state.tags.find(name) < 0) return;
    try {
      const answer = await ask(name);
      if (current() && name === state.selected) show(answer, name);
    } catch (error) {
      if (current()) fill(byId(part), note("error", messageOf(error)));
    }
  });
}

const fetchDetails = fetched("tag-listings", api.details, (details, name) => {
  const { id, oldNames, shipped } = details;
  fill(byId("tag-id"), ...copyable(id, "Copy id"));
  isShipped = shipped;
  showHead(name);
  showListings(name, details);
  const items = oldNames.map((old) => h("li", {}, h("code", {}, old)));
  const list = items.length > 0 ? h("ul", { class: "listings" }, ...items) : quiet("It has never been renamed.");
  fill(byId("tag-old-names"), heading("Old names", items.length), list);
});

const fetchUsages = fetched("tag-usages", api.usages, (found, name) => {
  const isParent = state.tags.descendants(state.tags.find(name)) > 0;
  const rest = found.total - found.usages.length;
  fill(
    byId("tag-usages"),
    heading(isParent ? "Usages of it and the tags under it" : "Usages", found.total),
    found.total > 0 && h("div", { class: "usages" }, ...found.usages.map(usageItem)),
    found.total === 0 && quiet(`No source or data file names it${isParent ? " or a tag under it" : ""}.`),
    rest > 0 && h("p", { class: "quiet" }, prose(`and ${figure(rest)} more, which \`cargo gptags usages\` lists`)),
  );
});

/** @param {string} name */
function showHead(name) {
  const { tags } = state;
  const tag = tags.find(name);
  const below = tags.descendants(tag);
  fill(
    byId("tag-head"),
    h("p", { class: "lineage" }, joined(parentOf(name), "") || "Top level"),
    h("h2", {}, leafOf(name)),
    h(
      "div",
      { class: "chips" },
      ...(tag < 0 ? [] : traits(tag)).map((trait) => h("span", { class: `chip ${trait}` }, trait)),
      isShipped && h("span", { class: "chip type", title: "Recorded in gptags.lock" }, "shipped"),
      below > 0 && h("span", { class: "chip" }, counted(below, "descendant")),
    ),
    h(
      "div",
      { class: "buttons" },
      button("Rename", () => rename(name, "Rename"), "rename"),
      button("Move", () => rename(name, "Move"), "move"),
      button("Remove", () => remove(name), "trash"),
    ),
    ...state
      .problems()
      .listed.filter((problem) => problem.tag === name)
      .slice(0, 3)
      .map(problemNote),
  );
}

/** @param {string} name */
function showTag(name) {
  if (name !== shown || state.tags.find(name) < 0) {
    for (const part of FETCHED) fill(byId(part));
    isShipped = false;
  }
  showHead(name);
  fill(byId("tag-code"), ...copyable(macroFor(name), "Copy as tag!(..)"));
  shown = name;
  fetchDetails();
  fetchUsages();
}

/** @param {Problem} problem */
const problemNote = (problem) => note(problem.error ? "error" : "warning", problem.text);

/** @param {string} path */
function showFile(path) {
  const file = state.project.files.find((other) => other.path === path);
  const problems = state.problems().listed.filter((problem) => problem.path === path);
  const chips = file && [file.registered ? "registered" : "draft", counted(file.tags, "tag")];
  const actions = file && !file.locked ? fileActions(path) : [];
  const faults = problems.map((problem) =>
    h(
      "div",
      { class: "fault", "aria-current": problem.place === state.place && "location" },
      h("span", { class: "place" }, problem.place),
      problem.excerpt && h("pre", {}, problem.excerpt),
      problemNote(problem),
    ),
  );
  fill(
    byId("file-details"),
    h(
      "section",
      {},
      h("p", { class: "lineage" }, path.slice(0, -baseName(path).length) || "Project root"),
      h("h2", {}, baseName(path)),
      chips && h("div", { class: "chips" }, ...chips.map((chip) => h("span", { class: "chip" }, chip))),
      file?.locked && h("p", { class: "quiet" }, prose(file.locked)),
      h("div", { class: "buttons" }, ...actions.map((action) => button(action.label, action.run, action.icon))),
    ),
    h("section", {}, heading("Problems", problems.length), ...faults, faults.length === 0 && quiet("None.")),
  );
}

function show() {
  const { selected, inspected } = state;
  byId("tag-details").hidden = !selected;
  byId("file-details").hidden = Boolean(selected) || !inspected;
  byId("no-details").hidden = Boolean(selected ?? inspected);
  if (selected) showTag(selected);
  else if (inspected) showFile(inspected);
}

export function setUpInspector() {
  state.on(["project", "problems", "selection"], show);
  state.on(["selection"], () => {
    if (!state.selected) byId("file-details").querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  });
}
