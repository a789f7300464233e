// The project's scopes, under the files.

import { field, propose, textInput } from "./dialog.js";
import { byId, fill, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { state } from "./state.js";

function add() {
  const input = textInput("");
  input.placeholder = "target";
  const scope = () => input.value.trim();
  propose({
    title: "New scope",
    confirm: "Add",
    fields: [field("Name", input)],
    focus: input,
    edit: () =>
      scope()
        ? { kind: "scope", scope: scope(), declared: true }
        : "A scope lets a rule read another collection, as in target:Stat.Health.",
  });
}

/** @param {string} scope */
function remove(scope) {
  propose({
    title: `Remove the scope ${scope}`,
    confirm: "Remove",
    danger: true,
    edit: () => ({ kind: "scope", scope, declared: false }),
  });
}

/** @param {string} scope */
const scopeItem = (scope) =>
  h(
    "li",
    { "data-key": scope },
    h("code", {}, scope),
    iconButton("close", `Remove the scope ${scope}`, () => remove(scope)),
  );

export function setUpScopes() {
  byId("new-scope").addEventListener("click", add);
  state.on(["project"], () => fill(byId("scopes"), ...state.project.scopes.map(scopeItem)));
}
