// Requests to the server. The run's token is part of the page's address, so relative addresses carry it.

/** @import { Basis, Details, Edit, Preview, Problems, Project, Step, Usages, Verdict } from "./types.d.ts" */

/** Why a request came to nothing. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {"lost" | "needs consent" | "refused"} kind
   */
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @template T
 * @param {string} route
 * @param {object} [body] Makes it a POST.
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
async function request(route, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(`api/${route}`, { ...post, signal });
    text = await response.text();
  } catch {
    throw new Refusal("the editor's server does not answer; start `cargo gptags edit` again", "lost");
  }
  if (response.ok) return JSON.parse(text);
  if (response.status === 413) text = "that is more text than the editor takes at once; shorten it";
  throw new Refusal(text, response.status === 428 ? "needs consent" : response.status === 403 ? "lost" : "refused");
}

export const api = {
  /** @type {() => Promise<Project>} */
  project: () => request("project"),
  /** @type {(after: number, signal: AbortSignal) => Promise<number>} */
  wait: (after, signal) => request(`wait?after=${after}`, undefined, signal),
  /** @type {(name: string) => Promise<Details>} */
  details: (name) => request("details", { name }),
  /** @type {(name: string) => Promise<Usages>} */
  usages: (name) => request("usages", { name }),
  /** @type {(afresh: boolean) => Promise<Problems>} */
  sourceProblems: (afresh) => request("source-problems", { afresh }),
  /** @type {(name: string) => Promise<Verdict>} */
  check: (name) => request("check", { name }),
  /** @type {(edit: Edit) => Promise<Preview>} */
  preview: (edit) => request("preview", edit),
  /** @type {(edit: Edit, basis: Basis) => Promise<Step>} */
  apply: (edit, basis) => request("apply", { edit, basis }),
  /** @type {(step: number) => Promise<Step>} */
  revert: (step) => request("revert", { step }),
};

/**
 * Wraps a task for questions that come faster than their answers, as from typing: one runs at a time, only the newest
 * waits, and a task can ask whether it is still the newest before it shows its answer.
 * @param {(current: () => boolean) => Promise<void>} task Handles its own errors.
 */
export function newestOnly(task) {
  let asked = 0;
  let running = false;
  return async () => {
    asked += 1;
    if (running) return;
    running = true;
    try {
      for (let answered = 0; answered !== asked;) {
        const turn = (answered = asked);
        await task(() => turn === asked);
      }
    } finally {
      running = false;
    }
  };
}
