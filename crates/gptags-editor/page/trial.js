// Try a rule: the server runs it on the values that are set here, with the evaluator that the game uses.

import { api, messageOf, newestOnly } from "./api.js";
import { setUpCompletion } from "./completion.js";
import { byId, fill, h, typed } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";
import { note } from "./preview.js";
import { state } from "./state.js";
import { recallForRun, rememberForRun } from "./storage.js";
import { shortLabel, typeOf, written } from "./type-labels.js";

/** @import { Held, Outcome, Trial } from "./types.d.ts" */

/** @type {Record<string, string>} */
const EXAMPLES = {
  query: "Stat.Level >= 10 and not Status.Stunned",
  formula: "10 + Stat.Power * 1.5",
  action: "require Stat.Mana >= 20; Stat.Mana -= 20",
};

const rule = typed("rule", HTMLTextAreaElement);
const form = typed("rule-form", HTMLSelectElement);

/** @type {Held[]} The values that the user has set. The scope of the rule's own collection is "". */
let values = [];
/** @type {Trial} */
let trial = { mentioned: [], faults: [], outcome: null };

/**
 * @param {{ scope: string, name: string }} one
 * @param {{ scope: string, name: string }} other
 */
const isSame = (one, other) => one.scope === other.scope && one.name === other.name;

/**
 * A line of an explanation, which keeps its indentation when it wraps.
 * @param {string} text
 */
function explainedLine(text) {
  const line = h("pre", {}, text.trimStart());
  line.style.marginLeft = `${text.length - text.trimStart().length}ch`;
  return line;
}

/** @param {Outcome} outcome */
function outcomeParts(outcome) {
  if (outcome.kind === "fault") {
    const { message, excerpt, otherForm } = outcome;
    const change = () => {
      form.value = otherForm ?? "";
      changed();
    };
    return [note("error", message, h("pre", {}, excerpt)), otherForm && button(`Try it as ${otherForm}`, change)];
  }
  const { result, passed, changes, explanation } = outcome;
  return [
    h("p", { class: "result" }, passed !== null && icon(passed ? "check" : "error"), h("strong", {}, result)),
    changes.length > 0 &&
      h(
        "ul",
        {},
        ...changes.map(([tag, from, to]) => h("li", {}, h("code", {}, tag), ` ${from} → `, h("strong", {}, to))),
      ),
    h("div", { class: "explained" }, ...explanation.trimEnd().split("\n").map(explainedLine)),
  ];
}

/** @param {Held} held */
function setValue(held) {
  const known = values.find((other) => isSame(other, held));
  if (known) known.value = held.value;
  else values.push(held);
  changed();
}

/** @param {{ scope: string, name: string }} tag */
function valueRow(tag) {
  const { scope, name } = tag;
  const { type, family } = typeOf(name);
  const label = scope ? `${scope}:${name}` : name;
  const fault = trial.faults.find((other) => isSame(other, tag))?.message;
  const forget = () => {
    values = values.filter((other) => !isSame(other, tag));
    rule.focus();
    changed();
  };
  const input = h("input", {
    value: values.find((other) => isSame(other, tag))?.value,
    placeholder: "absent",
    title: shortLabel(written(type, family)),
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": `Value of ${label}`,
    "aria-invalid": String(Boolean(fault)),
    "data-complete": type === "tag" && "tags",
    oninput: (event) => setValue({ scope, name, value: event.target.value }),
  });
  const isMentioned = trial.mentioned.some((other) => isSame(other, tag));
  return h(
    "div",
    { class: "held", "data-key": name },
    h("code", { title: name }, name),
    input,
    !isMentioned && iconButton("close", `Take away ${label}`, forget),
    fault && note("error", fault),
  );
}

/** @param {string} scope */
function scopePart(scope) {
  const tags = [...trial.mentioned, ...values].filter((tag) => tag.scope === scope);
  const names = [...new Set(tags.map(({ name }) => name))].sort();
  const title = scope ? `Tags of ${scope}` : "Its own tags";
  const onkeydown = (/** @type {KeyboardEvent & { target: HTMLInputElement }} */ { key, target }) => {
    if (key !== "Enter" || !target.value.trim()) return;
    const name = target.value.trim();
    target.value = "";
    if (!names.includes(name)) setValue({ scope, name, value: typeOf(name).type === "tag" ? "" : "1" });
  };
  const adder = h("input", {
    placeholder: "Add a tag",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": `Add to ${title.toLowerCase()}`,
    "data-complete": "tags",
    onkeydown,
  });
  const rows = names.map((name) => valueRow({ scope, name }));
  return h(
    "div",
    { role: "group", "aria-label": title, "data-key": `scope ${scope}` },
    h("h3", {}, title),
    ...rows,
    adder,
  );
}

function showValues() {
  const scopes = new Set(["", ...[...trial.mentioned, ...values].map(({ scope }) => scope).sort()]);
  fill(byId("trial-values"), ...[...scopes].map(scopePart));
}

const run = newestOnly(async (current) => {
  if (state.panel !== "trial") return;
  const shown = byId("outcome");
  try {
    const answer = await api.tryRule(form.value, rule.value, values);
    if (!current()) return;
    // A rule is faulty for much of the time that it is typed, and its fields must not come and go.
    trial = answer.outcome?.kind === "fault" ? { ...answer, mentioned: trial.mentioned } : answer;
    const hint = h("p", { class: "quiet" }, "Type a rule, then give its tags values. Ctrl+Space offers names.");
    fill(shown, ...(trial.outcome ? outcomeParts(trial.outcome) : [hint]));
    showValues();
  } catch (error) {
    fill(shown, note("error", messageOf(error)));
  }
  shown.ariaBusy = "false";
});

function changed() {
  rule.placeholder = EXAMPLES[form.value];
  rememberForRun("trial", { form: form.value, rule: rule.value, values });
  byId("outcome").ariaBusy = "true";
  showValues();
  run();
}

export function setUpTrial() {
  const stored = recallForRun("trial");
  if (stored) [form.value, rule.value, values] = [stored.form, stored.rule, stored.values];
  setUpCompletion(byId("trial"));
  rule.addEventListener("input", changed);
  form.addEventListener("change", changed);
  state.on(["project"], () => {
    for (const held of values) held.name = state.today(held.name);
  });
  state.on(["project", "panel"], changed);
}
