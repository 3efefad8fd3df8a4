"""The instructor's side: a course, its assignments and handouts, and grading a class.

Start with `grade.py`, which takes a download through `intake`, `marking`, `marks` and `outputs`, in
that order. Every step is given the `Course` (`course.py`) and the `Assignment` (`assignment.py`),
and keeps its facts in the store (`store.py`, `records.py`).
"""
