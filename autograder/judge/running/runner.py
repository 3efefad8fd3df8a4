"""Running statements in a worker: an exercise's, and then its cases, or an instructor's tests."""

import json
import secrets
import time
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import psutil

from autograder.errors import LeftToMarker, Undecided
from autograder.judge.bank import Bank
from autograder.judge.reading.statements import CodeStatement, StatementKind
from autograder.judge.reading.student_code import Code, mentioned
from autograder.judge.running import limits, processes
from autograder.judge.running.budget import BUDGET
from autograder.judge.running.jobs import Job, Step
from autograder.judge.running.limits import ASLEEP, LATE, STARVED, Supervisor
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.shipping import textbook_before
from autograder.judge.worker.calls import Call
from autograder.judge.worker.values import CRASH, READY, TIMEOUT, Raised, decode, plain
from autograder.syllabus import withheld
from cartlib.i18n import _

MAX_STUCK = 20
"""How many statements may loop, wait or end Python before the judge gives up."""


class Outcome(NamedTuple):
    """How a step ended."""

    error: Raised | None = None
    shown: str = ""
    """The result of a test cell, as a notebook would show it."""
    seconds: float = 0
    """The step's CPU time or, if it mostly waited, a fifth of its time by the clock."""


class JobRun(NamedTuple):
    """A worker's results for one job."""

    outcomes: list[Outcome]
    """An outcome for each step that came to an end."""
    answers: list[bytes]
    """The lines after the outcomes: one for each case of an exercise."""
    stopped: str
    """Why the worker wrote no more, in case a step or a case is left."""


def run(code: Code, bank: Bank, sandbox: Sandbox) -> tuple[list[Call], list[CodeStatement]]:
    """The calls on a bank's cases, and the statements that ran without an error."""
    statements = [each for each in code.statements if each.kind != StatementKind.BROKEN]
    done = run_steps(job_for(code, bank, sandbox), [Step(statement) for statement in statements])
    calls = read_calls(done.answers, bank)
    if len(calls) < len(bank.cases):
        calls.append(Call(Raised(done.stopped)))
    pairs = zip(statements, done.outcomes, strict=True)
    return calls, [statement for statement, outcome in pairs if not outcome.error]


def job_for(code: Code, bank: Bank, sandbox: Sandbox) -> Job:
    """The job of an exercise, with no steps yet."""
    task: dict[str, Any] = {
        "name": bank.name,
        "cases": bank.inputs_as_json,
        "own": withheld(bank.passes),
        "calls": bank.calls,
        "one_pass": bank.one_pass,
        "textbook": textbook_for(code, bank),
        "package": dict(code.package),
        "snapshot": None,
    }
    preload = ("pandas",) if "pandas" in f"{code.source} {code.package}" else ()
    if code.snapshot:
        pickled = b64encode(code.snapshot.pickled).decode()
        task["snapshot"] = {"pickled": pickled, "files": dict(code.snapshot.files)}
    return Job(bank.name, sandbox, limits.SET_UP, task, bank.seconds, preload=preload)


def textbook_for(code: Code, bank: Bank) -> dict[str, str]:
    """The sources of the earlier functions that the code may call, in the order of the course."""
    sources = textbook_before(bank.name)
    earlier = {name: sources[name] for name in sources if name not in bank.answered_by}
    if code.snapshot or bank.passes:  # Objects can call a function that no statement names.
        return earlier
    named = dict(mentioned(earlier, " ".join([code.source, *dict(code.package).values()])))
    return {name: text for name, text in earlier.items() if name in named}


def run_steps(job: Job, steps: Sequence[Step]) -> JobRun:
    """A job's run, with an outcome for every step.

    A step that never ends fails, with the rest of its cell, and the other steps are run again.
    """
    stuck: dict[int, Outcome] = {}
    for _try in range(MAX_STUCK + 1):
        places = [place for place in range(len(steps)) if place not in stuck]
        done = run_in_budget(replace(job, steps=tuple(steps[place] for place in places)))
        if len(done.outcomes) == len(places):
            outcomes = stuck | dict(zip(places, done.outcomes, strict=True))
            return done._replace(outcomes=[outcomes[place] for place in range(len(steps))])
        lost = lost_with(steps, places[len(done.outcomes)])
        stuck |= dict.fromkeys(lost, Outcome(Raised(done.stopped)))
    text = _("Over {count} statements that `{name}` may need never end. Delete them.")
    raise Undecided(text.format(count=MAX_STUCK, name=job.name))


def lost_with(steps: Sequence[Step], stuck: int) -> list[int]:
    """The places of a stuck step, and of the rest of its cell or test."""
    lost = [stuck]
    for place, step in enumerate(steps[stuck + 1 :], stuck + 1):
        is_same_test = step.is_test and steps[stuck].is_test and step.cell == steps[stuck].cell
        if is_same_test or (step.follows and place - 1 in lost):
            lost.append(place)
    return lost


def run_in_budget(job: Job) -> JobRun:
    """Run a job within the time that is left for the submission, if that is limited."""
    if (budget := BUDGET.get()) is None:
        return run_patiently(job)
    key = json.dumps([job.as_data(), job.step_seconds])
    if key not in budget.runs:
        with budget.spending(job.name) as deadline:
            budget.runs[key] = run_patiently(replace(job, deadline=deadline))
    if budget.runs[key].stopped == LATE:
        text = _("There was not enough time here to finish `{name}`. A person must mark it.")
        raise LeftToMarker(text.format(name=job.name))
    return budget.runs[key]


def run_patiently(job: Job) -> JobRun:
    """The clock can stop a worker that has done nothing wrong, so such a job gets a second try."""
    done = run_once(job)
    if done.stopped in (ASLEEP, STARVED):
        done = run_once(job)
    if done.stopped == STARVED:
        text = _("The machine was too busy to check `{name}`, twice. Try again in a while.")
        raise Undecided(text.format(name=job.name))
    return done._replace(stopped=TIMEOUT) if done.stopped == ASLEEP else done


def run_once(job: Job) -> JobRun:
    if time.monotonic() > job.deadline:
        return JobRun([], [], LATE)
    # A line without the token, as a student's code may write, is no outcome.
    token = secrets.token_hex(8)
    lines, stopped = execute(replace(job, token=token))
    outcomes = []
    with suppress(Exception):  # Whatever cannot be read was cut short or written by the student.
        for line in lines[: len(job.steps)]:
            outcomes.append(read_outcome(line.partition(token.encode())[2]))
    return JobRun(outcomes, lines[len(job.steps) :], stopped or CRASH)


def execute(job: Job) -> tuple[list[bytes], str | None]:
    """Give a job to a fresh worker. This is the one place where a student's code is run.

    Returns the lines that the worker wrote once it was ready, any of which the student's code may
    have forged, and why the worker was stopped, if it was.
    """
    worker_for = processes.worker_for
    if job.sandbox == Sandbox.WASM:
        from autograder.judge.running import deno  # A handout lacks the packages that fetch Deno.

        worker_for = deno.worker_for
    with worker_for(job) as worker, (worker.folder / "results").open("rb", buffering=0) as file:
        supervisor = Supervisor(worker, file, job.deadline)
        if cause := supervisor.see_through(job.stages()):
            with suppress(psutil.NoSuchProcess):
                worker.process.kill()
    errors, ready, results = supervisor.written.partition(f"{READY}\n".encode())
    if not ready and cause != LATE:
        said = errors.decode(errors="replace").strip().splitlines()
        raise processes.WorkerError(said[-1] if said else "The worker ended before it was ready.")
    return results.splitlines(), cause


def read_outcome(line: bytes) -> Outcome:
    def as_text(value: Any) -> str:
        return str(value).encode(errors="replace").decode()

    data = json.loads(line)
    error = Raised(*map(as_text, data["error"])) if "error" in data else None
    return Outcome(error, as_text(data.get("shown", "")), float(data.get("seconds", 0)))


def read_calls(lines: list[bytes], bank: Bank) -> list[Call]:
    """The call on each case. A line that the bank knows to be right is not read again."""
    calls = []
    with suppress(Exception):  # Whatever cannot be read was cut short or written by the student.
        for k, line in enumerate(lines[: len(bank.cases)]):
            right = bank.right_calls.get(k)
            calls.append(right if right and right.line == line else read_call(line, bank))
    return calls


def read_call(line: bytes, bank: Bank) -> Call:
    answer, printed, changed = json.loads(line)
    changed = changed if changed is None else range(len(bank.parameters))[changed]
    return Call(plain(decode(answer, trusted=False)), bool(printed), changed, line)
