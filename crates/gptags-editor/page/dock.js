// The panels under the tree, of which one or none is open.

import { byId } from "./dom.js";
import { state } from "./state.js";

/** @import { Panel } from "./state.js" */

/** @type {Panel[]} */
const PANELS = ["problems", "changes", "trial"];

function show() {
  for (const panel of PANELS) {
    byId(`${panel}-tab`).ariaExpanded = String(panel === state.panel);
    byId(panel).hidden = panel !== state.panel;
  }
}

export function setUpDock() {
  for (const panel of PANELS) {
    byId(`${panel}-tab`).addEventListener("click", () => {
      state.showPanel(panel === state.panel ? null : panel);
      if (state.panel === "trial") byId("rule").focus();
    });
  }
  state.on(["panel"], show);
  show();
}
