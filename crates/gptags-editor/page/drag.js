// Dragging a tag onto a new parent, the top level or a file. It uses pointer events: the browser's own drag and drop
// ends when the dragged row scrolls out of the document.

import { byId, closest, counted, h } from "./dom.js";
import { isWithin, parentOf } from "./hierarchy.js";
import { state } from "./state.js";
import { move as moveToParent, moveToFile } from "./tag-actions.js";
import { fold, ROW } from "./tree.js";

const START_DISTANCE = 6;
const OPEN_AFTER_MS = 700;

/**
 * What dropping the selected tags at a point would do, if anything.
 * @param {PointerEvent} at
 */
function targetAt(at) {
  const names = state.chosen();
  const element = closest(document.elementFromPoint(at.clientX, at.clientY), ".row, #top-level, [data-drop-file]");
  if (!element) return null;
  const file = element.dataset.dropFile;
  if (file) return { element, drop: () => moveToFile(names, file) };
  const parent = element.dataset.name ?? "";
  if (names.every((name) => parent === parentOf(name)) || names.some((name) => isWithin(parent, name))) return null;
  return { element, drop: () => moveToParent(names, parent) };
}

/**
 * Scrolls while the pointer is near the tree's top or bottom edge.
 * @param {PointerEvent} at
 */
function scrollNear({ clientX: x, clientY: y }) {
  const scroller = byId("scroller");
  const { top, bottom, left, right } = scroller.getBoundingClientRect();
  if (x < left || x > right || y < top) return;
  scroller.scrollTop += (Math.max(0, y - (bottom - ROW)) - Math.max(0, top + ROW - y)) / 2;
}

/**
 * @param {string} name
 * @param {PointerEvent} start
 */
function follow(name, start) {
  const pressed = new AbortController();
  const ghost = h("div", { class: "ghost" }, name);
  let pointer = start;
  let resting = { on: /** @type {HTMLElement | undefined} */ (undefined), since: 0 };

  /** @param {number} now */
  const frame = (now) => {
    if (pressed.signal.aborted) return;
    scrollNear(pointer);
    ghost.style.translate = `${pointer.clientX + 12}px ${pointer.clientY + 10}px`;
    const element = targetAt(pointer)?.element;
    if (element !== resting.on) {
      resting.on?.classList.remove("drop-target");
      element?.classList.add("drop-target");
      resting = { on: element, since: now };
    } else if (element?.ariaExpanded === "false" && now - resting.since > OPEN_AFTER_MS) {
      fold([state.tags.find(element.dataset.name ?? null)], true);
    }
    requestAnimationFrame(frame);
  };
  const end = () => {
    pressed.abort();
    ghost.remove();
    resting.on?.classList.remove("drop-target");
    document.body.classList.remove("dragging");
  };
  /** @param {PointerEvent} event */
  const move = (event) => {
    pointer = event;
    if (ghost.isConnected || Math.hypot(event.x - start.x, event.y - start.y) < START_DISTANCE) return;
    state.pointAt(name);
    if (state.marked.size > 0) ghost.textContent = counted(state.marked.size, "tag");
    document.body.append(ghost);
    document.body.classList.add("dragging");
    requestAnimationFrame(frame);
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    const target = ghost.isConnected && state.tags.find(name) >= 0 ? targetAt(event) : null;
    end();
    target?.drop();
  };
  const { signal } = pressed;
  document.addEventListener("pointermove", move, { signal });
  document.addEventListener("pointerup", release, { signal });
  document.addEventListener("pointercancel", end, { signal });
  document.addEventListener("keydown", (event) => event.key === "Escape" && end(), { signal });
}

export function setUpDrag() {
  byId("tree").addEventListener("pointerdown", (event) => {
    const name = closest(event.target, ".row")?.dataset.name;
    if (
      name &&
      event.button === 0 &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.shiftKey &&
      !closest(event.target, "[data-action]")
    )
      follow(name, event);
  });
}
