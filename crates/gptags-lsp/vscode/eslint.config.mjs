import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["out"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120] } },
  { languageOptions: { globals: globals.node } },
];
