import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    // These files are joined into one script, so each uses the others' functions. tsc checks those names.
    files: ["capture/scripts/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off" },
  },
  { files: ["fixtures/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["cli/web/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["cli/templates/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/benches/mutations/scripts/*.js"], languageOptions: { globals: globals.browser } },
  {
    // ESLint does not count a component's tag as a use of its name.
    files: ["**/*.jsx"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
  { files: ["npm/pack.js"], languageOptions: { globals: globals.node } },
  { files: ["npm/frontend-observer/*.js"], languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.cjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
