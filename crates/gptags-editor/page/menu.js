// A pop-up menu, by the ARIA menu pattern.

import { arrowKeys, byId, h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {{ label: string, icon: string, keys?: string, danger?: boolean, run: () => unknown }} Item */

const MARGIN = 8;

/**
 * @param {string} label
 * @param {Item[]} items
 * @param {{ left: number, bottom: number }} at
 */
export function openMenu(label, items, at) {
  const opener = document.activeElement;
  const menu = h("div", { class: "menu", role: "menu", "aria-label": label, popover: "manual" });
  const open = new AbortController();
  const close = () => {
    open.abort();
    menu.remove();
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
  for (const item of items) {
    const keys = item.keys && h("kbd", { "aria-hidden": "true" }, item.keys);
    const attributes = { role: "menuitem", tabindex: -1, class: item.danger && "danger" };
    menu.appendChild(h("button", attributes, icon(item.icon), item.label, keys)).addEventListener("click", () => {
      close();
      item.run();
    });
  }
  arrowKeys(menu, "button");
  menu.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key !== "Escape" && event.key !== "Tab") return;
    event.preventDefault();
    close();
  });
  menu.addEventListener("contextmenu", (event) => event.preventDefault());
  document.addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || close(), open);
  // Assistive technology finds only what is in a landmark.
  byId("centre").append(menu);
  menu.showPopover();
  menu.style.left = `${Math.min(at.left, innerWidth - menu.offsetWidth - MARGIN)}px`;
  menu.style.top = `${Math.min(at.bottom, innerHeight - menu.offsetHeight - MARGIN)}px`;
  menu.querySelector("button")?.focus();
}
