"""A worker that the clock stops has done nothing wrong, as far as we know."""

from contextlib import contextmanager

import pytest

from autograder.errors import Undecided
from autograder.judge.running import limits, processes
from tests.judge import gini_after, verdict

SLOW_START = gini_after("import time", "time.sleep(0.05 * (len(y) == 1))")


def starve(monkeypatch, workers):
    """The first few workers get no CPU once their function has been called."""
    started, real_worker_for, real_watch = [], processes.worker_for, limits.Supervisor.watch

    @contextmanager
    def worker_for(*arguments):
        with real_worker_for(*arguments) as worker:
            started.append(worker)
            yield worker

    def watch(supervisor, due, seconds):
        if seconds not in (limits.START_UP, limits.SET_UP) and len(started) <= workers:
            supervisor.worker.process.suspend()
        return real_watch(supervisor, due, seconds)

    monkeypatch.setattr(processes, "worker_for", worker_for)
    monkeypatch.setattr(limits.Supervisor, "watch", watch)
    monkeypatch.setattr(limits, "PATIENCE", 1)
    return started


def test_a_starved_worker_gets_a_second_try(monkeypatch):
    started = starve(monkeypatch, workers=1)
    assert verdict(SLOW_START, seconds=2).status == "passed"
    assert len(started) == 2


def test_a_worker_that_is_starved_twice_gets_no_verdict(monkeypatch):
    starve(monkeypatch, workers=2)
    with pytest.raises(Undecided, match="too busy"):
        verdict(SLOW_START, seconds=0.3)


@pytest.mark.parametrize(("line", "tries"), [("while True: pass", 1), ("time.sleep(99)", 2)])
def test_only_its_own_cpu_time_stops_a_worker_at_the_first_try(monkeypatch, line, tries):
    started = starve(monkeypatch, workers=0)
    monkeypatch.setattr(limits, "PATIENCE", 100)
    assert verdict(gini_after("import time", line), seconds=0.3).mistake == "endless_loop"
    assert len(started) == tries
