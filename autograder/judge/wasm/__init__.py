"""The runtime of the sandbox for any system: Python compiled to WebAssembly (Pyodide), run by Deno.

Deno's permissions are the wall. A student's code can reach JavaScript, and gains nothing by it.
`runtime.py` fetches the parts, Deno runs `start.mjs`, and `reuse.mjs` lets one process take many
jobs. The jobs come from `running/deno.py`.
"""
