// Modal dialogs, and the one that previews an edit as its fields are filled in.

import { api, messageOf, newestOnly, Refusal } from "./api.js";
import { byId, fill, focusKey, h } from "./dom.js";
import { commit } from "./edits.js";
import { button, iconButton } from "./icons.js";
import { note, previewParts } from "./preview.js";

/** @import { Child } from "./dom.js" */
/** @import { Basis, Edit } from "./types.d.ts" */

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const opener = document.activeElement;
  const dialog = h("dialog", { "aria-labelledby": "dialog-title" });
  const close = iconButton("close", "Close", () => dialog.close());
  fill(dialog, h("header", {}, h("h2", { id: "dialog-title" }, title), close), ...children);
  dialog.addEventListener("close", () => {
    dialog.remove();
    // The button that opened it may have been redrawn since, or be gone with its tag or file.
    if (opener?.isConnected && opener !== document.body) return;
    if (!focusKey(document, opener?.getAttribute("data-key") ?? "")) byId("tree").focus({ preventScroll: true });
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {string} value */
export const textInput = (value) => h("input", { value, autocomplete: "off", spellcheck: "false" });

/**
 * @typedef {object} Proposal
 * @property {string} title
 * @property {string} confirm The label of the button that writes it.
 * @property {boolean} [danger]
 * @property {Child[]} [fields]
 * @property {HTMLElement} [focus] The field to start in.
 * @property {string} [consent] The label of a check box that appears if the server wants more agreed to.
 * @property {(consented: boolean) => Edit | string} edit The edit that the fields spell now, or else a hint.
 * @property {() => string} [select] The tag to select afterwards.
 * @property {() => unknown} [done]
 */

/**
 * Shows an edit's changes, and writes exactly those if the user agrees.
 * @param {Proposal} proposal
 */
export function propose({ title, confirm, danger, fields = [], focus, consent, edit, select, done }) {
  const verdict = h("div", { id: "dialog-verdict", "aria-live": "polite" });
  const box = h("input", { type: "checkbox" });
  const consenting = h("label", { class: "check", hidden: true }, box, consent);
  const changes = h("div", { class: "changes", tabindex: 0, role: "region", "aria-label": "Preview" });
  const cancel = button("Cancel", () => dialog.close());
  const submit = h("button", { class: `button primary${danger ? " danger" : ""}` }, confirm);
  const form = h(
    "form",
    {},
    h("div", { class: "fields" }, ...fields),
    verdict,
    consenting,
    changes,
    h("footer", {}, cancel, submit),
  );
  const dialog = openDialog(title, form);

  /** @type {{ edit: Edit, basis: Basis } | null} What is on show, unless the fields have moved on. */
  let shown = null;
  let conflict = "";

  const look = newestOnly(async (current) => {
    const wanted = edit(box.checked);
    let needsConsent = box.checked;
    let [parts, fault] = [/** @type {Child[]} */ ([]), ""];
    try {
      if (typeof wanted === "string") {
        parts = [h("p", { class: "empty" }, wanted)];
      } else {
        const preview = await api.preview(wanted);
        parts = previewParts(preview);
        if (current()) shown = { edit: wanted, basis: preview.basis };
      }
    } catch (error) {
      fault = messageOf(error);
      needsConsent ||= error instanceof Refusal && error.kind === "needs consent";
    }
    if (!current()) return;
    fill(verdict, conflict && note("error", conflict), fault && note("error", fault));
    consenting.hidden = !needsConsent;
    fill(changes, ...parts);
    changes.ariaBusy = "false";
    submit.ariaDisabled = String(!shown);
    focus?.setAttribute("aria-invalid", String(Boolean(fault)));
  });
  const withdraw = () => {
    shown = null;
    changes.ariaBusy = submit.ariaDisabled = "true";
  };
  const update = (reason = "") => {
    conflict = reason;
    withdraw();
    look();
  };

  form.addEventListener("input", (event) => {
    // Consent was given to one edit, not to whatever is typed next.
    if (event.target !== box) box.checked = false;
    update();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const agreed = shown;
    if (!agreed) return;
    withdraw();
    try {
      await commit(agreed.edit, { basis: agreed.basis, select: select?.() });
      dialog.close();
      done?.();
    } catch (error) {
      update(error instanceof Refusal && error.kind === "lost" ? "" : messageOf(error));
    }
  });
  focus?.setAttribute("aria-describedby", verdict.id);
  (focus ?? submit).focus();
  if (focus instanceof HTMLInputElement) focus.select();
  update();
}
