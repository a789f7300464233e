// The list of files.

import { arrowKeys, byId, counted, fill, h } from "./dom.js";
import { attempt } from "./edits.js";
import { createFile, fileActions } from "./file-actions.js";
import { icon, iconButton } from "./icons.js";
import { openMenu } from "./menu.js";
import { baseName } from "./row.js";
import { state } from "./state.js";

/** @import { TagFile } from "./types.d.ts" */

/**
 * @param {string | null} path
 * @param {string} iconName
 * @param {string} detail
 */
function opener(path, iconName, detail) {
  const attributes = {
    class: "file-name",
    title: path ?? undefined,
    "data-key": `file ${path}`,
    "aria-current": path === state.file && "true",
  };
  const label = h("span", {}, h("strong", {}, baseName(path ?? "All tags")), h("small", {}, detail));
  const element = h("button", attributes, icon(iconName), label);
  element.addEventListener("click", () => state.showFile(path));
  return element;
}

/** @param {TagFile} file */
function registeredSwitch({ path, registered }) {
  const element = h("button", {
    class: "switch",
    role: "switch",
    title: registered ? "Registered: the game is built with these tags" : "Draft: the build leaves these tags out",
    "aria-checked": String(registered),
    "aria-label": `Register ${path}`,
    "data-key": `register ${path}`,
  });
  element.addEventListener("click", () => attempt({ kind: "register", file: path, registered: !registered }));
  return element;
}

/** @param {TagFile} file */
function fileRow(file) {
  const { path, broken, locked } = file;
  const folder = path.slice(0, -baseName(path).length);
  const condition = broken ? "broken" : locked ? "read-only" : !file.registered && "draft";
  const detail = [condition, !broken && counted(file.tags, "tag"), folder].filter(Boolean).join(" · ");
  const attributes = { class: broken && "broken", "data-file": path, "data-drop-file": !locked && path };
  const row = h("li", attributes, opener(path, broken ? "error" : locked ? "lock" : "file", detail));
  if (locked) return row;
  const menu = iconButton("more", `Actions for ${path}`, (at) =>
    openMenu(path, fileActions(path), at.getBoundingClientRect()),
  );
  menu.ariaHasPopup = "menu";
  row.append(menu, registeredSwitch(file));
  row.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    openMenu(path, fileActions(path), { left: event.clientX, bottom: event.clientY });
  });
  return row;
}

export function setUpFiles() {
  const list = byId("files");
  arrowKeys(list, ".file-name");
  byId("new-file").addEventListener("click", () => createFile());
  /** @type {unknown[]} */
  let shown = [];
  state.on(["project", "filter"], () => {
    const { project, file, tags } = state;
    if (shown[0] === project && shown[1] === file) return;
    shown = [project, file];
    fill(list, h("li", {}, opener(null, "layers", counted(tags.size, "tag"))), ...project.files.map(fileRow));
  });
}
