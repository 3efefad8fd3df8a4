"""Running a student's code in a worker, under limits and in a sandbox.

Read `jobs.py` first, and then `runner.py`. `processes.py` starts a worker in our own Python and
`deno.py` starts one in WebAssembly. `limits.py` watches either kind.
"""
