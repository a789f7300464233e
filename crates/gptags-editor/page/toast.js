// Short notices in the corner. Good news leaves by itself; an error stays until it is dismissed or replaced.

import { byId, fill, h, prose } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";

const SHOWN_MS = 5000;

/**
 * @param {string} message
 * @param {{ error?: boolean, action?: { label: string, run: () => unknown } }} [options]
 */
export function toast(message, { error = false, action } = {}) {
  const element = h("div", { class: error ? "toast error" : "toast", role: error ? "alert" : undefined });
  const close = () => {
    if (element.contains(document.activeElement)) byId("tree").focus({ preventScroll: true });
    element.remove();
  };
  const act = () => {
    close();
    action?.run();
  };
  fill(
    element,
    icon(error ? "error" : "check"),
    prose(message),
    action && button(action.label, act),
    iconButton("close", "Dismiss", close),
  );
  // Good news must not sweep away an error that has not been read.
  for (const old of byId("toasts").querySelectorAll(error ? ".toast" : ".toast:not(.error)")) old.remove();
  byId("toasts").append(element);
  if (!error) setTimeout(close, SHOWN_MS);
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied \`${text}\``);
  } catch {
    toast(`The browser refused the clipboard. Select and copy it from here: \`${text}\``, { error: true });
  }
}
