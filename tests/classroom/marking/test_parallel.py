"""Work is spread alike by forking, as on Linux, and by spawning, as elsewhere."""

import os

import pytest

from autograder.classroom.marking import parallel
from autograder.errors import UserError


@pytest.mark.parametrize("spawns", [False, pytest.param(True, marks=pytest.mark.platform)])
def test_every_task_is_done_and_a_killed_process_is_explained(spawns, monkeypatch):
    if spawns:
        monkeypatch.setattr(parallel, "START_METHOD", "spawn")
    assert dict(parallel.spread(abs, {"a": -1, "b": 2, "c": -3}, 2)) == {"a": 1, "b": 2, "c": 3}
    with pytest.raises(UserError, match="was killed"):
        list(parallel.spread(os._exit, {"a": 1, "b": 1}, 2))
