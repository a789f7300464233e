// The browser's storage. Where the user has blocked it, the page only forgets its theme and history on a reload.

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
