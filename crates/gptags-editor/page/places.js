// Lines of the project's files.

import { h } from "./dom.js";

/** @import { Usage } from "./types.d.ts" */

/** @param {Usage} usage */
export const usageItem = ({ path, line, text }) =>
  h("div", {}, h("span", { class: "place" }, `${path}:${line}`), h("code", { title: text }, text));
