"""Marking by the instructor's own test cells.

`slots.py` finds where a student's cells belong, `scripts.py` puts them together with the tests in
several ways, `runs.py` runs each script, and `marking.py` gives the best result. `rehearsal.py`
first tries the tests on the instructor's solution.
"""
