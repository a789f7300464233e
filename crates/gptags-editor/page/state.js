// What the panels share, and word of its changes.

import { Hierarchy, parentOf } from "./hierarchy.js";
import { Outline } from "./outline.js";

/** @import { Basis, Problems, Project } from "./types.d.ts" */
/** @typedef {"project" | "problems" | "filter" | "selection"} Change */

/** A project of up to this many tags opens with everything in sight. */
const SMALL = 300;

/** @type {Project} */
const NOTHING = {
  revision: 0,
  name: "",
  root: "",
  types: [],
  files: [],
  tags: { leaves: [], parents: [], files: [], comments: {}, types: {} },
  problems: { errors: 0, warnings: 0, listed: [] },
  fault: null,
};

class State {
  project = NOTHING;
  tags = new Hierarchy(NOTHING.tags, []);
  outline = new Outline(this.tags);
  /** Those of source and data files, which come a little after the project. */
  sourceProblems = NOTHING.problems;
  query = "";
  /** @type {string | null} The file to which the tree is narrowed. */
  file = null;
  /** @type {string | null} The file whose details show while no tag is selected. It need not be a tag file. */
  inspected = null;
  /** @type {string | null} */
  selected = null;
  /** @type {{ changes: Change[], listener: () => unknown }[]} */
  #listeners = [];

  /**
   * @param {Change[]} changes
   * @param {() => unknown} listener
   */
  on(changes, listener) {
    this.#listeners.push({ changes, listener });
  }

  /** @param {Change[]} happened */
  #tell(...happened) {
    for (const { changes, listener } of this.#listeners) {
      if (changes.some((change) => happened.includes(change))) listener();
    }
  }

  #filter() {
    const file = this.project.files.findIndex(({ path }) => path === this.file);
    if (file < 0) this.file = null;
    this.outline.filter(this.tags, this.query, file);
  }

  /** @param {Project} project */
  load(project) {
    const first = this.project === NOTHING;
    this.project = project;
    this.tags = new Hierarchy(project.tags, project.files);
    if (first) this.outline.plainFolds.open = this.tags.size <= SMALL;
    while (this.selected && this.tags.find(this.selected) < 0) this.selected = parentOf(this.selected) || null;
    if (![...project.files, ...this.problems().listed].some(({ path }) => path === this.inspected))
      this.inspected = null;
    this.#filter();
    this.#tell("project");
  }

  /** @param {Problems} problems */
  loadSourceProblems(problems) {
    this.sourceProblems = problems;
    this.#tell("problems");
  }

  /** @returns {Problems} All of them, errors first. */
  problems() {
    const [tags, sources] = [this.project.problems, this.sourceProblems];
    const listed = [...tags.listed, ...sources.listed].sort((a, b) => Number(b.error) - Number(a.error));
    return { errors: tags.errors + sources.errors, warnings: tags.warnings + sources.warnings, listed };
  }

  /** @param {string} query */
  search(query) {
    this.query = query;
    this.#filter();
    const tag = this.tags.find(this.selected);
    if (tag >= 0 && !query) this.outline.openAncestors(tag);
    this.#tell("filter");
  }

  /** @param {string | null} path */
  showFile(path) {
    this.file = this.inspected = path;
    this.selected = null;
    this.#filter();
    this.#tell("filter", "selection");
  }

  /**
   * Selects a tag and brings it into sight, dropping the filters if they hide it.
   * @param {string | null} name
   */
  select(name) {
    const tag = this.tags.find(name);
    if (tag < 0) return;
    const hidden = !this.outline.passes[tag];
    if (hidden) {
      [this.query, this.file] = ["", null];
      this.#filter();
    }
    this.selected = name;
    this.outline.openAncestors(tag);
    if (hidden) this.#tell("filter", "selection");
    else this.#tell("selection");
  }

  /** @returns {Basis} The files as this page shows them now. */
  basis() {
    return { files: Object.fromEntries(this.project.files.map(({ path, version }) => [path, version])) };
  }

  editableFiles() {
    return this.project.files.filter(({ locked }) => !locked);
  }
}

export const state = new State();
