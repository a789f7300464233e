// The browser's storage. Where the user has blocked it, the page only forgets its settings and history on a reload.

/**
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 */
export function recall(store, key) {
  try {
    return window[store].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {string} value
 */
export function remember(store, key, value) {
  try {
    window[store].setItem(key, value);
  } catch {
    // Blocked or full.
  }
}

/**
 * What this tab stored before a reload. The key holds the address, which is new for each run of the server.
 * @param {string} key
 * @returns {any}
 */
export const recallForRun = (key) => JSON.parse(recall("sessionStorage", `${key} ${location.pathname}`) ?? "null");

/**
 * @param {string} key
 * @param {unknown} value
 */
export function rememberForRun(key, value) {
  remember("sessionStorage", `${key} ${location.pathname}`, JSON.stringify(value));
}
