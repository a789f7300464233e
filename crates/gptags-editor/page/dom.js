// Builds elements. Strings only ever become text nodes and attribute values, so a name or a comment is never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes `false` and `undefined` leave one out.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children. If the focus was among them, it goes to the new one with the same `data-key`.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...children.filter((child) => child instanceof Node || typeof child === "string"));
  if (key) focusKey(element, key);
}

/**
 * @param {ParentNode} within
 * @param {string} key
 * @returns {boolean} Whether there was such an element.
 */
export function focusKey(within, key) {
  const found = within.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
  return found !== null;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * The nearest element at or around an event's target that matches a selector.
 * @param {EventTarget | null} target
 * @param {string} selector
 */
export function closest(target, selector) {
  const found = target instanceof Element ? target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

const numbers = new Intl.NumberFormat("en");

/** @param {number} number */
export const figure = (number) => numbers.format(number);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) => `${figure(count)} ${count === 1 ? noun : plural}`;

/**
 * A message of the server's as a sentence, with what it puts in backticks set as code.
 * @param {string} message
 */
export function prose(message) {
  const sentence = /^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message;
  const parts = sentence.split(/`([^`]*)`/);
  return h("span", { class: "prose" }, ...parts.map((part, at) => (at % 2 ? h("code", {}, part) : part)));
}

/**
 * Lets the arrow keys, Home and End move among the elements of a list.
 * @param {HTMLElement} list
 * @param {string} selector
 */
export function arrowKeys(list, selector) {
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll(selector)];
    const at = items.findIndex((item) => item === document.activeElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    const item = to === undefined || at < 0 ? null : items.at(to % items.length);
    if (!(item instanceof HTMLElement)) return;
    event.preventDefault();
    item.focus();
  });
}
