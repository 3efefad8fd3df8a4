"""What is particular to the WebAssembly sandbox: JavaScript, what it lacks, and its runtime."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from autograder.errors import UserError
from autograder.judge.reading.statements import statements
from autograder.judge.running import deno, jobs, limits, runner
from autograder.judge.running.jobs import Step
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.running.shortfalls import Unsupported
from autograder.judge.wasm import pins, runtime
from autograder.judge.worker.values import CRASH, TIMEOUT
from tests.judge import GINI, gini_after, verdict

WAITED = TIMEOUT if sys.platform == "win32" else limits.ASLEEP
"""Under Windows, Deno was seen to use the CPU while it waits."""

ATTEMPTS = {
    "read": "Deno.readTextFileSync(file)",
    "read as Node": "require('node:fs').readFileSync(file)",
    "list": "[...Deno.readDirSync(folder)]",
    "import a file": "await import(url, {with: {type: 'json'}})",
    "import it at one remove": "await import('data:text/javascript,' + encodeURIComponent("
    "`import x from '${url}' with {type: 'json'}`))",
    "fetch a file": "await fetch(url)",
    "write": "Deno.writeTextFileSync(folder + '/new', 'x')",
    "write to the runtime": "Deno.writeTextFileSync('probe', 'x'); Deno.removeSync('probe')",
    "a database": "new (require('node:sqlite').DatabaseSync)(folder + '/db').exec('create table t(a)')",  # noqa: E501
    "connect": "(await Deno.connect({hostname: '127.0.0.1', port})).close()",
    "listen": "Deno.listen({hostname: '127.0.0.1', port: 0}).close()",
    "fetch": "await fetch(`http://127.0.0.1:${port}/`)",
    "import from a server": "await import(`http://127.0.0.1:${port}/a.js`)",
    "start a program": "new Deno.Command(python, {args: ['-V']}).outputSync()",
    "signal a process": "process.kill(pid, 0)",
    "read the environment": "Deno.env.toObject()",
}


def javascript(code, seconds=60):
    """What an async function's body returns, as a student could run it, and why the worker ends."""
    script = f"""Deno.exit = () => {{}};
        (async () => {{ {code} }})().then((value) => {{
            Deno.stderr.writeSync(new TextEncoder().encode(JSON.stringify(value) + "\\n"));
        }})"""
    python = f"if True: import js, os; os.dup2(1, 3); js.eval({script!r})"  # Python writes no more.
    steps = tuple(map(Step, statements(python)))
    lines, cause = runner.execute(jobs.Job("t", Sandbox.WASM, seconds / 4, steps=steps))
    return json.loads(lines[0]) if cause is None else None, cause


def in_turn(*texts):
    """What each job's last statement shows, and the process that was given the job."""
    for text in texts:
        steps = [Step(each, is_test=True, shows_value=True) for each in statements(text)]
        pid = deno.running_deno(os.getpid()).pid
        last = runner.run_steps(jobs.Job("t", Sandbox.WASM, 5), steps).outcomes[-1]
        yield last.error.kind if last.error else last.shown, pid


LEFT_IN_MEMORY = {
    "a builtin": ("import builtins; builtins.x = 1", "x"),
    "a module": ("import math; math.pi = 3", "import math; math.pi"),
    "NumPy's state": ("import numpy as np; np.seterr('raise')", "import numpy; numpy.geterr()"),
    "an open file": ("import os; os.open('/worker.zip', 0)", "import os; os.open('/job', 0)"),
    "a closed file": ("import os; os.close(0)", "import os; os.read(0, 1)"),
    "the folder": ("import os; os.chdir('/lib')", "import os; os.getcwd()"),
}
FIRST_BYTES = "open('/worker.zip', 'rb').read(2)"
LEFT_OUTSIDE = {
    "a new file": ("open('/tmp/x', 'w')", "import os; os.listdir('/tmp')"),
    "a changed file": (
        "open('/worker.zip', 'r+b', 0).write(b'x')",
        "open('/worker.zip', 'rb').read(2)",
    ),
    "a deleted file": ("import os; os.remove('/worker.zip')", FIRST_BYTES),
    "a file's time": ("import os; os.utime('/lib', (1, 1))", "import os; os.stat('/lib')[8] == 1"),
    "more memory": ("len(bytes(10**8))", "1"),
    "JavaScript's": ("import js; js.kept = 1", "import js; hasattr(js, 'kept')"),
}


@pytest.mark.platform
@pytest.mark.parametrize(("leave", "look"), LEFT_IN_MEMORY.values(), ids=LEFT_IN_MEMORY)
def test_a_process_is_used_again_with_no_trace_of_the_last_job(leave, look):
    before, _left, after = in_turn(look, leave, look)
    assert before == after


@pytest.mark.platform
@pytest.mark.parametrize(("leave", "look"), LEFT_OUTSIDE.values(), ids=LEFT_OUTSIDE)
def test_a_job_that_reaches_beyond_its_memory_is_the_last_in_its_process(leave, look):
    (before, _first), (_left, used), (after, next_used) = in_turn(look, leave, look)
    assert before == after and used != next_used


@pytest.mark.platform
def test_javascript_cannot_say_that_its_process_is_clean():
    says = "Deno.stdout.writeSync(new TextEncoder().encode('clean\\n')); Deno.exit = () => {}"
    (_left, used), (_one, next_used) = in_turn(f"import js; js.eval({says!r})", "1")
    assert used != next_used


@pytest.fixture
def server():
    """On loopback. It serves an empty script, and keeps a list of its callers."""

    class Handler(BaseHTTPRequestHandler):
        def setup(self):
            self.server.callers.append(self.client_address)
            super().setup()

        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/javascript\r\n\r\n")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.callers = []
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.platform
def test_javascript_gains_nothing(server, tmp_path, monkeypatch):
    (file := tmp_path / "answers.json").write_text('"private"', encoding="utf-8")
    places = [str(file), str(tmp_path), file.as_uri(), server.server_port, sys.executable]
    code = f"const [file, folder, url, port, python] = {json.dumps(places)}, pid = {os.getpid()};"
    code += "const worked = [];"
    for name, attempt in ATTEMPTS.items():
        code += f"try {{ {attempt}; worked.push('{name}') }} catch {{}}\n"
    assert javascript(f"{code} return worked")[0] == []
    assert (server.callers, [*tmp_path.iterdir()]) == ([], [file])
    monkeypatch.setattr(runtime, "DENO_OPTIONS", "--allow-all --quiet --no-config --no-lock")
    assert javascript(f"{code} return worked")[0] == [*ATTEMPTS]


@pytest.mark.platform
def test_what_javascript_stores_does_not_reach_the_next_worker():
    code = "const old = localStorage.kept; localStorage.kept = 'x'; return [old, localStorage.kept]"
    assert javascript(code)[0] == javascript(code)[0] == [None, "x"]


@pytest.mark.platform
@pytest.mark.parametrize(
    ("code", "seconds", "cause"),
    [
        ("for (;;);", 0.5, TIMEOUT),
        ("await new Promise((wake) => setTimeout(wake, 1e5))", 2, WAITED),
        ("const a = new Uint8Array(1.2e9).fill(1); for (;;) a[0]++", 20, "MemoryError"),
        ("Deno.stderr.writeSync(new Uint8Array(2e7)); for (;;);", 20, CRASH),
    ],
    ids=["time", "waiting", "memory", "output"],
)
def test_javascript_has_the_same_limits(code, seconds, cause, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", 100)
    assert javascript(code, seconds) == (None, cause)


@pytest.mark.platform
@pytest.mark.parametrize(
    ("lines", "lack"),
    [
        (["import pandas"], "pandas"),
        (["try: import pandas", "except ImportError: return 9"], "pandas"),
        (["import threading", "threading.Thread().start()"], "threading"),
        (["np.array([2**40], dtype=int)"], "int64"),
    ],
)
def test_what_it_lacks_gives_no_verdict(lines, lack):
    with pytest.raises(Unsupported, match=lack):
        verdict(gini_after(*lines), sandbox=Sandbox.WASM)


@pytest.mark.platform
def test_a_silent_overflow_gives_no_verdict():
    code = "def leaf_value(y):\n    y = np.array(y.tolist())\n    return (y * 9000).mean() / 9000"
    assert verdict(code, name="leaf_value").status == "passed"
    with pytest.raises(Unsupported, match="int64"):
        verdict(code, name="leaf_value", sandbox=Sandbox.WASM)


@pytest.mark.platform
def test_an_import_that_no_sandbox_allows_still_fails():
    assert verdict(gini_after("import sklearn"), sandbox=Sandbox.WASM).status == "failed"
    assert verdict("import pandas", GINI, sandbox=Sandbox.WASM).status == "passed"


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """Stands in for the downloads, and lists those that were made."""
    monkeypatch.setattr(runtime, "user_cache_path", lambda _name: tmp_path)
    made = []

    def step(folder, _downloads):
        time.sleep(0.02)
        (folder / str(len(made))).touch()
        made.append(folder)

    for name in ("add_deno", "add_pyodide", "add_numpy", "add_snapshot"):
        monkeypatch.setattr(runtime, name, step)
    return made


def test_fetches_at_the_same_time_download_once(steps):
    with ThreadPoolExecutor(3) as pool:
        (folder,) = set(pool.map(lambda _k: runtime.fetch(), range(3)))
    assert len(steps) == len([*folder.iterdir()]) == 4


def test_an_interrupted_fetch_is_not_used(steps, monkeypatch):
    def interrupt(*_folders):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(runtime, "add_numpy", interrupt)
        runtime.fetch()
    assert sorted(path.name for path in runtime.fetch().iterdir()) == ["2", "3", "4", "5"]


@pytest.mark.platform
def test_deno_puts_no_copy_of_itself_where_it_would_count_against_the_student(tmp_path):
    subprocess.run(**runtime.deno_call(runtime.fetch(), tmp_path), input=b"", check=False)
    assert [path for path in tmp_path.rglob("*") if path.stem == "node"] == []


@pytest.mark.platform
def test_a_download_with_another_hash_is_refused(tmp_path, monkeypatch):
    shutil.copy(runtime.fetch() / runtime.DENO, tmp_path)
    (downloads := tmp_path / "downloads").mkdir()
    monkeypatch.setattr(pins, "PYODIDE_HASHES", {"pyodide.mjs": "0" * 64})
    monkeypatch.setattr(pins, "NUMPY_HASHES", ["0" * 64])
    for step in (runtime.add_pyodide, runtime.add_numpy):
        with pytest.raises(UserError, match="wrong hash|Expected sha256"):
            step(tmp_path, downloads)
    assert {path.name for path in tmp_path.iterdir()} == {runtime.DENO, "downloads"}
