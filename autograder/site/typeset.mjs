// Deno runs this script when a site is built. It prints KaTeX's HTML for each formula: see prose.py.

import katex from "./katex.mjs";

const formulas = JSON.parse(Deno.readTextFileSync("formulas.json"));
const typeset = ([latex, displayMode]) =>
  katex.renderToString(latex, { displayMode, throwOnError: false, strict: false });
console.log(JSON.stringify(formulas.map(typeset)));
