// The value types, in plain words.

import { h } from "./dom.js";
import { state } from "./state.js";

/** @type {Record<string, [short: string, long: string] | undefined>} */
const LABELS = {
  u64: ["count", "Count, 0 or more"],
  i32: ["whole", "Whole number"],
  i64: ["whole", "Large whole number"],
  f32: ["decimal", "Decimal number"],
  f64: ["decimal", "Precise decimal"],
  bool: ["yes or no", "Yes or no"],
  tag: ["tag", "Another tag"],
};

/**
 * A tag's type, and the family that its value must be in or "".
 * @param {string} name
 */
export function typeOf(name) {
  const [type, family = ""] = (state.tags.types[state.tags.find(name)] ?? state.project.types[0] ?? "").split(":");
  return { type, family };
}

/**
 * The type as a file writes it.
 * @param {string} type
 * @param {string} family
 */
export const written = (type, family) => (type === "tag" && family ? `tag:${family}` : type);

/** @param {string} type As a file writes it. */
export function shortLabel(type) {
  const family = type.split(":")[1];
  return family ? `one of ${family}` : (LABELS[type]?.[0] ?? type);
}

/** @param {string} [chosen] */
export const typeOptions = (chosen) =>
  state.project.types.map((value) =>
    h("option", { value, selected: value === chosen }, `${LABELS[value]?.[1] ?? "Other"} (${value})`),
  );
