"""What confined code cannot do. Each attempt works unconfined, so the sandbox is what stops it."""

import os
import select
import site
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from autograder import exercise_data
from autograder.judge.reading.program import Program
from autograder.judge.reading.statements import statements
from autograder.judge.reading.student_code import Code
from autograder.judge.running import deno, jobs, limits, processes, runner
from autograder.judge.running.jobs import Step
from autograder.judge.running.sandboxes import Sandbox, best_at_hand
from autograder.judge.verdict import readings
from autograder.judge.worker.values import CRASH, TIMEOUT, Opaque, Raised
from autograder.syllabus import LIBRARY
from tests.judge import gini_after, verdict

needs_landlock = pytest.mark.skipif(best_at_hand() != Sandbox.LANDLOCK, reason="No Landlock.")
posix = pytest.mark.skipif(os.name != "posix", reason="The attempts are those of POSIX.")
in_each_sandbox = pytest.mark.parametrize(
    "sandbox",
    [
        pytest.param(Sandbox.LANDLOCK, marks=needs_landlock),
        pytest.param(Sandbox.WASM, marks=pytest.mark.platform),
    ],
)

ATTEMPTS = {
    "read a classmate's file": "open('{file}').read()",
    "list the course": "os.listdir('{folder}')",
    "read the reference": f"open('{LIBRARY}/textbook/classification.py').read()",
    "write outside": "open('{folder}/new', 'w')",
    "empty a file": "os.truncate('{file}', 0)",
    "change a file's mode": "os.chmod('{file}', 0o600)",
    "read through a link": "os.path.lexists('a') or os.symlink('{file}', 'a'); open('a').read()",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {tcp})).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run(['true'])",
    "start a shell": "assert os.system('true') == 0",
    "signal a process": f"os.kill({os.getpid()}, 0)",
}
LINUX_ATTEMPTS = {
    "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
    "link to a file": "os.path.lexists('link') or os.symlink('{file}', 'link')",
    "open a Unix socket": "socket.socket(socket.AF_UNIX)",
    "touch its limits": "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
}
"""In WebAssembly these touch only an imitation of the system."""


def assert_refused(attempt, sandbox, folder):
    (folder / "answers").write_text("private", encoding="utf-8")
    with (
        socket.create_server(("127.0.0.1", 0), backlog=200) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        line = attempt.format(folder=folder, file=folder / "answers", **ports)
        code = gini_after("import os, socket, subprocess", line)
        confined = verdict(code, sandbox=sandbox)
        assert confined.status == "failed"
        error = confined.example.yours
        assert error.line == line or (sandbox, error.kind) == (Sandbox.WASM, CRASH)
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
            "answers": b"private"
        }
        assert select.select([tcp, udp], [], [], 0)[0] == []
        assert verdict(code).status == "passed"


@posix
@in_each_sandbox
@pytest.mark.parametrize("attempt", ATTEMPTS.values(), ids=ATTEMPTS)
def test_it_is_refused(attempt, sandbox, tmp_path):
    assert_refused(attempt, sandbox, tmp_path)


@needs_landlock
@pytest.mark.parametrize("attempt", LINUX_ATTEMPTS.values(), ids=LINUX_ATTEMPTS)
def test_linux_refuses_it(attempt, tmp_path):
    assert_refused(attempt, Sandbox.LANDLOCK, tmp_path)


@in_each_sandbox
def test_honest_code_works_confined(sandbox):
    code = gini_after(
        "import decimal, hashlib, statistics, tempfile, numpy.ma, numpy.polynomial, time",
        "np.linalg.inv(np.eye(2)), np.random.default_rng().random(), time.process_time()",
        "open('notes.txt', 'w').write('x'), tempfile.TemporaryFile(), print('不纯度')",
    )
    found = verdict(code, sandbox=sandbox)
    assert found.status == "passed", found.message


@needs_landlock
def test_landlock_has_pandas_and_threads():
    code = gini_after(
        "import threading, pandas as pd",
        "pd.Series(y).value_counts(), threading.Thread(target=print).start()",
    )
    found = verdict(code, sandbox=Sandbox.LANDLOCK)
    assert found.status == "passed", found.message


@in_each_sandbox
@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("while True: pass", [TIMEOUT]),
        ("time.sleep(100)", [TIMEOUT]),
        ("np.ones(3 * 2**26)", ["MemoryError"]),
        ("open('big', 'wb').write(bytes(2**25))", ["OSError", CRASH]),
        ("for k in range(60): open(str(k), 'wb').write(bytes(2**23))", [CRASH]),
        ("for k in range(40): os.write(3, bytes(2**20))", [CRASH]),
        ("return itertools.count()", ["count"]),
    ],
    ids=["a loop", "sleep", "memory", "one file", "many files", "the results", "the answer"],
)
def test_its_limits_hold(line, causes, sandbox, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", 100)  # A busy machine is not what is tested here.
    bank = exercise_data.bank("gini")
    bank = replace(bank, cases=bank.cases[:1], seconds=0.3 if TIMEOUT in causes else 8)
    assert (
        first_answer(gini_after("import itertools, os, time", line), bank, sandbox).kind in causes
    )


@needs_landlock
def test_a_worker_holds_itself_to_limits_should_the_judge_be_gone():
    line = "import resource as r; return r.getrlimit(r.RLIMIT_AS), r.getrlimit(r.RLIMIT_CPU)"
    memory, cpu = first_answer(gini_after(line), exercise_data.bank("gini"), Sandbox.NONE)
    assert limits.MAX_MEMORY < memory[0] == memory[1] < 2 * limits.MAX_MEMORY
    assert 0 < cpu[1] < 100


@needs_landlock
def test_an_instructors_tests_may_read_every_installed_package_but_ours(tmp_path, monkeypatch):
    from autograder.judge.worker import landlock

    for name in ("cartlib", "cartlib-0.1.0.dist-info", "autograder", "scipy"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(site, "getsitepackages", lambda: [tmp_path])
    assert [path.name for path in landlock.installed() if path.parent == tmp_path] == ["scipy"]


def first_answer(code, bank, sandbox):
    calls, _sound = runner.run(next(readings(Program([code]), bank)).code, bank, sandbox)
    return calls[0].answer


@in_each_sandbox
def test_a_worker_leaves_nothing_for_the_next(sandbox):
    """The secret cases have a worker of their own, so it must find no trace of the public ones."""
    code = gini_after(
        "import builtins, os",
        "assert hasattr(builtins, 'is_here') == os.path.exists('trace') == hasattr(gini, 'ran')",
        "builtins.is_here = gini.ran = open('trace', 'w').write('x')",
    )
    assert verdict(code, secret=1, sandbox=sandbox).status == "passed"


def answer_forged_as(line):
    code = gini_after("import os", f"os.write(3, {line.encode()!r} + b'\\n')", "os._exit(0)")
    return first_answer(code, exercise_data.bank("gini"), Sandbox.NONE)


def test_a_forged_function_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "named_by_a_student.py").write_text("run = print", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    answer = answer_forged_as('[{"function": ["named_by_a_student", "run"]}, 0, null]')
    assert answer == Raised(CRASH)
    assert "named_by_a_student" not in sys.modules


def test_a_forged_range_is_no_range():
    assert answer_forged_as('[{"Between": [0, 1]}, 0, null]') == Opaque("Between")


@pytest.mark.parametrize("forged", ["[0, 0, 99]", "[" * 9999], ids=["a position", "nesting"])
def test_an_unreadable_result_is_a_crash(forged):
    assert answer_forged_as(forged) == Raised(CRASH)


@in_each_sandbox
def test_the_environment_stays_outside(sandbox, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    processes.forkserver.cache_clear()  # One that is running has never seen the variable.
    deno.running_deno.cache_clear()
    code = Code(statements("import time; time.sleep(1)"))
    job = replace(
        runner.job_for(code, exercise_data.bank("gini"), sandbox),
        steps=tuple(map(Step, code.statements)),
    )
    with (deno if sandbox == Sandbox.WASM else processes).worker_for(job) as worker:
        seen = worker.process.environ()
    assert seen
    assert "COURSE_TOKEN" not in seen


@posix
def test_a_worker_finds_numpy_under_a_custom_user_base(tmp_path, monkeypatch):
    if not site.ENABLE_USER_SITE:  # A virtual environment has none, but the Python behind it does.
        monkeypatch.setattr(sys, "executable", sys._base_executable)
    scheme = sysconfig.get_preferred_scheme("user")
    packages = Path(sysconfig.get_path("purelib", scheme, {"userbase": str(tmp_path)}))
    packages.parent.mkdir(parents=True)
    packages.symlink_to(Path(np.__file__).parents[1])
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    monkeypatch.setattr(processes, "CAN_FORK", False)
    code = gini_after(f"assert np.__file__.startswith({str(tmp_path)!r})")
    assert verdict(code).status == "passed"


def test_self_study_needs_no_forkserver(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", 100)
    monkeypatch.setattr(processes, "CAN_FORK", False)
    assert verdict(gini_after()).status == "passed"
    assert verdict(gini_after("while True: pass"), seconds=0.3).mistake == "endless_loop"


@pytest.mark.parametrize("module", ["py_landlock", "pyseccomp"])
def test_without_either_half_of_landlock_webassembly_is_chosen(module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert best_at_hand.__wrapped__() == Sandbox.WASM


@needs_landlock
def test_with_landlock_switched_off_webassembly_is_chosen(monkeypatch):
    import py_landlock

    def switched_off():
        raise py_landlock.LandlockDisabledError

    monkeypatch.setattr(py_landlock, "get_abi_version", switched_off)
    assert best_at_hand.__wrapped__() == Sandbox.WASM


@in_each_sandbox
def test_a_sleeping_worker_ends_with_a_killed_judge(sandbox):
    program = f"""
import time
from autograder.judge.running import limits
from tests.judge import *
limits.Supervisor.watch = lambda *_arguments: print("started", flush=True) or time.sleep(60)
verdict(gini_after("import time", "time.sleep(60)"), sandbox=Sandbox("{sandbox}"))"""
    command = [sys.executable, "-c", program]
    with psutil.Popen(command, cwd=LIBRARY.parent, stdout=subprocess.PIPE) as judge:
        assert b"started" in (line.strip() for line in judge.stdout)
        family = judge.children(recursive=True)
        judge.kill()
    assert len(family) >= 2
    deadline = time.monotonic() + 20
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, family))


@needs_landlock
def test_a_worker_ends_if_the_judge_goes_before_hearing_of_it(tmp_path):
    job = jobs.Job("t", Sandbox.NONE, 9, steps=(Step(*statements("__import__('time').sleep(20)")),))
    (tmp_path / "job").write_bytes(job.as_input(str(tmp_path), ""))
    (tmp_path / "results").touch()
    server = processes.forkserver.__wrapped__(0, ())
    server.stdout.close()
    server.stdin.write(f"{os.fsencode(tmp_path).hex()}\n".encode())
    server.wait(60)
    in_its_session = [p for p in psutil.process_iter() if session_of(p) == server.pid]
    psutil.wait_procs(in_its_session, 3)
    assert not any(map(is_alive, in_its_session))


def session_of(process):
    with suppress(OSError):
        return os.getsid(process.pid)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
