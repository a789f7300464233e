// The details of the selected tag or file.

import { api, messageOf, newestOnly } from "./api.js";
import { byId, counted, figure, fill, h, prose, typed } from "./dom.js";
import { attempt } from "./edits.js";
import { fileActions } from "./file-actions.js";
import { joined, leafOf, parentOf } from "./hierarchy.js";
import { button, icon, iconButton } from "./icons.js";
import { note, usageList } from "./preview.js";
import { baseName, traits } from "./row.js";
import { state } from "./state.js";
import { macroFor, remove, rename } from "./tag-actions.js";
import { copy } from "./toast.js";

/** @import { Details, Problem } from "./types.d.ts" */

const types = typed("type", HTMLSelectElement);
const FETCHED = ["tag-id", "tag-listings", "tag-old-names", "tag-usages"];
/** The tag that the fetched parts belong to. */
let shown = "";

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
    const keep = listings.length > 1 && button("Keep only this", () => attempt({ kind: "keepOnly", name, file: path }));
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
    if (!name) return;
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
  byId("shipped").hidden = !shipped;
  showListings(name, details);
  const items = oldNames.map((old) => h("li", {}, h("code", {}, old)));
  const list = items.length > 0 ? h("ul", { class: "listings" }, ...items) : quiet("It has never been renamed.");
  fill(byId("tag-old-names"), heading("Old names", items.length), list);
});

const fetchUsages = fetched("tag-usages", api.usages, (found) => {
  const list = found.total > 0 ? usageList(found) : quiet("No source or data file names it.");
  fill(byId("tag-usages"), heading("Usages", found.total), list);
});

/** @param {string} name */
function showTag(name) {
  const { tags, project } = state;
  const tag = tags.find(name);
  const below = tags.descendants(tag);
  fill(
    byId("tag-head"),
    h("p", { class: "lineage" }, joined(parentOf(name), "") || "Top level"),
    h("h2", {}, leafOf(name)),
    h(
      "div",
      { class: "chips" },
      ...traits(tag).map((trait) => h("span", { class: `chip ${trait}` }, trait)),
      h("span", { id: "shipped", class: "chip type", title: "Recorded in gptags.lock", hidden: true }, "shipped"),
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
  if (types.length === 0) fill(types, ...project.types.map((value) => h("option", { value }, value)));
  types.value = tags.types[tag] ?? project.types[0];
  fill(byId("tag-code"), ...copyable(macroFor(name), "Copy as tag!(..)"));
  if (name !== shown) for (const part of FETCHED) fill(byId(part));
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
      { class: "fault" },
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
  types.addEventListener("change", async () => {
    await attempt({ kind: "type", name: shown, type: types.value });
    show();
  });
  state.on(["project", "problems", "selection"], show);
}
