import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc", "cookie"];

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["src/main/"], languageOptions: { globals: globals.node } },
  // Parts of these run in the page.
  { files: ["src/test/js/host-page.js", "src/test/js/card/*.js", "src/test/js/console/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/main/resources/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket", "localStorage", "sessionStorage", "indexedDB"],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
    },
  },
  {
    files: ["src/main/webapp/console/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket", "alert", "confirm", "prompt"],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
      "no-restricted-imports": ["error", { patterns: ["lit-html/directives/unsafe-*", "lit-html/static.js"] }],
      "no-restricted-syntax": [
        "error",
        { selector: `TemplateElement[value.raw=/(${MARKUP.join("|")})=/]`, message: "Users' text is shown only as text." },
        { selector: "TemplateElement[value.raw=/ style=|<style|<script/]", message: "The content security policy forbids it." },
      ],
    },
  },
];
