"""The judge without its worker, for sweeps over answers that we wrote ourselves."""

import gc
import signal
import sys
from contextlib import contextmanager, suppress
from unittest.mock import patch

import cartlib
from autograder.judge.attempt import Attempt
from autograder.judge.reading.program import Program
from autograder.judge.verdict import judge
from autograder.judge.worker.calls import Call, call
from autograder.judge.worker.values import TIMEOUT, Raised

FILE = "<your code>"


class OutOfTime(BaseException):
    pass


@contextmanager
def cpu_limit(seconds):
    def stop(*_signal):
        raise OutOfTime

    earlier = signal.signal(signal.SIGVTALRM, stop)
    gc.disable()  # A collection of all that earlier tests have cached must not count as the code's.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
        gc.enable()


def calls(source, bank):
    """Each case's call in turn, until one runs out of time."""
    namespace = vars(cartlib) | vars(sys.modules[getattr(cartlib, bank.name).__module__])
    exec(compile(source, FILE, "exec"), namespace)
    for case in bank.cases:
        one_pass = bank.one_pass and case is bank.cases[-1]
        done = Call(Raised("OutOfTime"))  # The time may run out just after the function returns.
        with suppress(OutOfTime), cpu_limit(bank.seconds):
            done = call(namespace[bank.name], case.inputs, bank.calls, {FILE: source}, one_pass)
        if isinstance(done.answer, Raised) and done.answer.kind == "OutOfTime":
            yield Call(Raised(TIMEOUT))
            return
        yield done


def attempt(source, bank):
    return Attempt(None, bank, list(calls(source, bank)))


def fails(source, bank):
    """Is any answer wrong? It stops at the first that is."""
    pairs = zip(bank.cases, calls(source, bank), strict=False)
    return any(Attempt(None, bank.with_cases([case]), [done]).wrong for case, done in pairs)


def verdict(source, bank):
    def run(code, bank, _sandbox):
        return list(calls(source, bank)), list(code.statements)

    with patch("autograder.judge.verdict.run", run):
        return judge(Program(["from cartlib import *", source]), bank)
