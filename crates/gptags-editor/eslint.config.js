import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Users' text must stay text: build elements with dom.js.",
}));

const instantClick = {
  selector: "CallExpression[callee.property.name='click'][arguments.length=0]",
  message: "Click as a person does: pass PRESS.",
};

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120], "max-lines": ["error", 500] } },
  {
    files: ["page/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup] },
  },
  // These run in Node, and hand functions to the browser.
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["browser/*.test.js"], rules: { "no-restricted-syntax": ["error", instantClick] } },
];
