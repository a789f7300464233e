// Keeps the page still while the pointer is pressed. A click needs the same element under the pointer when the button
// goes down and when it comes up, so whatever the user did not cause waits here before it redraws anything.

/** A tap's click comes a moment after the finger is lifted. */
const CLICK_MS = 30;

/** @type {{ over: Promise<void>, end: () => void } | null} */
let press = null;
let actions = 0;

/** Returns when no press is under way. */
export async function betweenPresses() {
  while (press) await press.over;
}

/** Returns a test of whether the user has pressed nothing and typed nothing since this call. */
export function watchUser() {
  const before = actions;
  return () => actions === before;
}

/** @param {PointerEvent} event */
function begin({ target }) {
  actions += 1;
  press?.end();
  press = null;
  // The list of a `select` takes the pointer, and the page never hears of the release.
  if (target instanceof HTMLSelectElement) return;
  let end = () => {};
  const over = new Promise((resolve) => (end = () => resolve(undefined)));
  press = { over, end };
}

function release() {
  const ended = press;
  if (!ended) return;
  setTimeout(() => {
    if (press === ended) press = null;
    ended.end();
  }, CLICK_MS);
}

export function setUpPresses() {
  addEventListener("pointerdown", begin, true);
  addEventListener("keydown", () => (actions += 1), true);
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, release, true);
  // In these cases the release went elsewhere.
  addEventListener("blur", release);
  addEventListener("pointermove", (event) => event.buttons === 0 && release(), true);
}
