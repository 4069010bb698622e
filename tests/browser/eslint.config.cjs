module.exports = [
  require("@eslint/js").configs.recommended,
  // `tsc` finds undefined names, and knows the browser's.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
