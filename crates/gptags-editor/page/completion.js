// The list that completes what is typed in a rule, or in a field that takes a tag.

import { api, newestOnly } from "./api.js";
import { byId, closest, fill, h } from "./dom.js";

/** @import { Completion } from "./types.d.ts" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const list = byId("completions");

/** @type {Field | null} The field that wants completions. */
let field = null;
/** What is on offer. An item replaces all of the field's text but `head` and `tail`. */
let offer = { head: "", tail: "", items: /** @type {Completion[]} */ ([]) };
/** The item that the arrow keys have reached, or -1. */
let active = -1;

/** @param {EventTarget | null} target */
const fieldAt = (target) => /** @type {Field | null} */ (closest(target, "[data-complete]"));

function draw() {
  const { items } = offer;
  list.togglePopover(items.length > 0);
  field?.removeAttribute("aria-activedescendant");
  const option = (/** @type {Completion} */ item, /** @type {number} */ at) =>
    h(
      "div",
      { id: `completion-${at}`, role: "option", "aria-selected": String(at === active), onclick: () => accept(item) },
      h("code", {}, item.label),
      h("span", {}, item.detail),
    );
  fill(list, ...items.map(option));
  if (!field || items.length === 0) return;
  if (active >= 0) field.setAttribute("aria-activedescendant", `completion-${active}`);
  list.children[active]?.scrollIntoView({ block: "nearest" });
  // Above the field, so that it does not hide the result.
  const { left, top } = field.getBoundingClientRect();
  list.style.left = `${Math.min(left, innerWidth - list.offsetWidth)}px`;
  list.style.bottom = `${innerHeight - top + 4}px`;
}

function close() {
  [offer, active] = [{ head: "", tail: "", items: [] }, -1];
  draw();
  field = null;
}

const ask = newestOnly(async (current) => {
  const asking = field;
  if (!asking) return;
  const [text, caret] = [asking.value, asking.selectionStart ?? 0];
  const tagsOnly = asking.dataset.complete === "tags";
  // The connection's banner tells of a server that does not answer.
  const answer = await api.complete(text.slice(0, caret), text.slice(caret), tagsOnly).catch(() => null);
  if (!answer || !current() || field !== asking) return;
  const reached = offer.items[active]?.text;
  const word = text.slice(answer.head.length, text.length - answer.tail.length);
  offer = answer.items.length === 1 && answer.items[0].text === word ? { ...answer, items: [] } : answer;
  active = offer.items.findIndex((item) => item.text === reached);
  draw();
});

/** @param {Completion} item */
function accept(item) {
  const target = field;
  if (!target) return;
  target.setSelectionRange(offer.head.length, target.value.length - offer.tail.length);
  close();
  // Unlike setting the value, this keeps the field's own undo.
  document.execCommand("insertText", false, item.text);
  if (!/[.:(]$/.test(item.text)) close();
}

/** @param {Field} target */
function typedIn(target) {
  const { head, tail, items } = offer;
  const { value } = target;
  // Until the server answers, only the items that still fit stay, so that none is accepted by mistake.
  const word = value.slice(head.length, value.length - tail.length).toLowerCase();
  const fits = target === field && word && value.startsWith(head) && value.endsWith(tail);
  offer = { head, tail, items: fits ? items.filter(({ text }) => text.toLowerCase().includes(word)) : [] };
  [field, active] = [target, -1];
  draw();
  const isInWord = /[\w.:]$/.test(value.slice(0, target.selectionStart ?? 0));
  if (isInWord) ask();
  else close();
}

/** @param {KeyboardEvent} event */
function command(event) {
  const { items } = offer;
  const step = (/** @type {number} */ to) => () => {
    active = (to + items.length) % items.length;
    draw();
  };
  if (event.key === " " && event.ctrlKey) {
    return () => {
      field = fieldAt(event.target);
      ask();
    };
  }
  if (items.length === 0) return undefined;
  return {
    ArrowDown: step(active + 1),
    ArrowUp: step(Math.max(active, 0) - 1),
    Tab: event.shiftKey ? undefined : () => accept(items[Math.max(active, 0)]),
    Enter: active < 0 ? undefined : () => accept(items[active]),
    Escape: close,
  }[event.key];
}

/** @param {HTMLElement} panel Its fields with `data-complete` get completions: for a `rule`, or only `tags`. */
export function setUpCompletion(panel) {
  panel.addEventListener("input", ({ target }) => {
    const typing = fieldAt(target);
    if (typing) typedIn(typing);
  });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const run = fieldAt(event.target) && !event.isComposing && command(event);
    if (!run) return /^(Arrow|Home|End|Enter|Escape)/.test(event.key) && close();
    event.preventDefault();
    event.stopPropagation();
    run();
  };
  panel.addEventListener("keydown", onKey, true);
  panel.addEventListener("focusout", close);
  panel.addEventListener("pointerdown", (event) => fieldAt(event.target) && close());
  // The field keeps the focus while an item is clicked.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
