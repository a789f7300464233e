// Short notices in the corner. Good news leaves by itself; an error stays until it is dismissed or replaced.

import { byId, h, prose } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";
import { betweenPresses } from "./presses.js";

const SHOWN_MS = 5000;

/**
 * @param {string} message
 * @param {{ error?: boolean, action?: { label: string, run: () => unknown } }} [options]
 */
export function toast(message, { error = false, action } = {}) {
  const close = () => {
    if (element.contains(document.activeElement)) byId("tree").focus({ preventScroll: true });
    element.remove();
  };
  const act = () => {
    close();
    action?.run();
  };
  const element = h(
    "div",
    { class: error ? "toast error" : "toast", role: error ? "alert" : undefined, "data-offer": Boolean(action) },
    icon(error ? "error" : "check"),
    prose(message),
    action && button(action.label, act),
    iconButton("close", "Dismiss", close),
  );
  // Good news must not sweep away an error that has not been read.
  // Nor does anything sweep away an error's offer, which may be the only way back to what was typed.
  const swept = error ? ".toast:not(.error[data-offer])" : ".toast:not(.error)";
  for (const old of byId("toasts").querySelectorAll(".toast")) {
    if (old.matches(swept) || old.textContent === element.textContent) old.remove();
  }
  byId("toasts").append(element);
  if (!error) setTimeout(() => betweenPresses().then(close), SHOWN_MS);
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text).finally(betweenPresses);
    toast(`Copied \`${text}\``);
  } catch {
    toast(`The browser refused the clipboard. Select and copy it from here: \`${text}\``, { error: true });
  }
}
