"""The site's libraries from npm. Pyodide and NumPy are the sandbox's: see `judge/wasm/pins.py`."""

PACKAGES = {
    "@codemirror/autocomplete": ("6.20.4", "dist/index.js"),
    "@codemirror/commands": ("6.11.2", "dist/index.js"),
    "@codemirror/lang-python": ("6.2.1", "dist/index.js"),
    "@codemirror/language": ("6.13.1", "dist/index.js"),
    "@codemirror/state": ("6.7.6", "dist/index.js"),
    "@codemirror/streamparser": ("6.0.0", "dist/index.js"),
    "@codemirror/view": ("6.44.5", "dist/index.js"),
    "@lezer/common": ("1.5.7", "dist/index.js"),
    "@lezer/highlight": ("1.2.5", "dist/index.js"),
    "@lezer/lr": ("1.4.14", "dist/index.js"),
    "@lezer/python": ("1.1.21", "dist/index.js"),
    "@marijn/find-cluster-break": ("1.0.4", "src/index.js"),
    "crelt": ("1.0.7", "index.js"),
    "style-mod": ("4.1.5", "src/style-mod.js"),
    "w3c-keyname": ("2.2.8", "index.js"),
    "katex": ("0.19.6", "dist/katex.mjs dist/katex.min.css dist/fonts/*.woff2"),
}
"""Each package's version, and the files that the site uses. The package's script comes first."""

HASH = "ab929c18a1a4faa0c2af5d446c5f9880e500613f451d5e85a9b0277da343df0d"
"""The SHA-256 of the names and hashes of all these files and their licences."""
