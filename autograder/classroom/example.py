"""A made-up class, as Canvas would hand it over, for trying out the grading."""

import copy
import io
import json
import random
import textwrap
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from autograder import storage
from autograder.classroom.assignment import part_id
from autograder.classroom.blanking import student_version
from autograder.classroom.course import Course
from autograder.classroom.problem_pools import Pool, pool_file, read_pool
from autograder.classroom.text import as_csv
from autograder.exercises import exercise
from autograder.judge.bank import Question
from autograder.notebooks import editions
from autograder.notebooks.problem_cells import kind_answered_in
from autograder.problems.display import letter
from autograder.syllabus import SOLUTION, exercises, functions, solved
from cartlib.i18n import _

LESSON, ANOTHER_LESSON = "03_gini", "02_regression_split"
SIZE = 30
FIRST_ID = 1001
AUTHOR, COPIER, REFERENCE_COPIER = 0, 20, 8
"""Three students' positions in the class. The report should point out only these students."""
RIGHT_CODE = {
    "gini": [
        """return 1 - sum(np.mean(y == k) ** 2 for k in set(y))""",
        """
        total = 0
        for label in set(y):
            p = list(y).count(label) / len(y)
            total += p * (1 - p)
        return total
        """,
        """
        n = np.unique(y, return_counts=True)[1]
        return 1 - (n @ n) / n.sum() ** 2
        """,
        """return np.mean(y[:, None] != y[None, :])""",
    ],
    "gini_index": [
        """
        total = 0
        for rows in [x == a, x != a]:
            if rows.any():
                total += rows.mean() * gini(y[rows])
        return total
        """,
        """
        left, right = y[x == a], y[x != a]
        if len(left) == 0 or len(right) == 0:
            return gini(y)
        return (len(left) * gini(left) + len(right) * gini(right)) / len(y)
        """,
        """
        p = np.mean(x == a)
        if p in (0, 1):
            return gini(y)
        return p * gini(y[x == a]) + (1 - p) * gini(y[x != a])
        """,
    ],
    "find_category_split": [
        """
        best, lowest = None, np.inf
        for j in range(X.shape[1]):
            for a in np.unique(X[:, j]):
                index = gini_index(X[:, j], y, a)
                if index < lowest and (X[:, j] != a).any():
                    best, lowest = (j, a), index
        return best
        """,
        """
        pairs = [(j, a) for j in range(X.shape[1]) for a in sorted(set(X[:, j]))]
        pairs = [(j, a) for j, a in pairs if len(set(X[:, j])) > 1]
        return min(pairs, key=lambda q: gini_index(X[:, q[0]], y, q[1]), default=None)
        """,
        """
        found = []
        for j, column in enumerate(X.T):
            if len(set(column)) > 1:
                found += [(gini_index(column, y, a), j, a) for a in set(column)]
        return min(found)[1:] if found else None
        """,
    ],
    "majority_class": [
        """return max(sorted(set(y)), key=list(y).count)""",
        """
        seen = {}
        for label in sorted(y):
            seen[label] = seen.get(label, 0) + 1
        return max(seen, key=seen.get)
        """,
        """
        classes = np.unique(y)
        return classes[np.argmax([(y == k).sum() for k in classes])]
        """,
    ],
}
"""Bodies for each exercise's function, in several styles, as a real class has."""


def reference(name: str) -> str:
    """An exercise's solution, as a student would have typed it."""
    return solved(functions()[name].source)


def filled_in(handout: Mapping[str, Any], answers: Mapping[str, str]) -> dict[str, Any]:
    """A copy of a handout's notebook with these answers, by part, in its blanks."""
    notebook = copy.deepcopy(dict(handout))
    for cell in notebook["cells"]:
        cell["source"] = answers.get(part_id(cell) or "", cell["source"])
    return notebook


def answer_problems(
    notebook: dict[str, Any], id: str, pools: Mapping[str, Pool], answer: Callable[[Question], str]
) -> None:
    """Type this id into a handout's notebook, and an answer to each question of its problems."""
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace('my_id("")', f'my_id("{id}")')
        if kind := kind_answered_in(cell):
            for k, question in enumerate(pools[kind].problem(id).questions):
                blank = f"{letter(k)}=..."
                cell["source"] = cell["source"].replace(blank, f"{letter(k)}={answer(question)}")


def typical_number(rng: random.Random, question: Question) -> str:
    known = [question.right, *question.wrong]
    (number,) = rng.choices(known, [0.15**k for k in range(len(known))])
    return f"{number:.0f}" if float(number).is_integer() else f"{number:.4f}"


def write_example(course: Course) -> tuple[Path, Path]:
    """Write the class's submissions and its grade sheet. The last student hands in nothing."""
    packed, folder = io.BytesIO(), course.root / "example-class"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for k, (name, content) in enumerate(example_uploads(course)):
            late = "LATE_" if k in (4, 17) else ""
            owner = student_name(k).replace(" ", "").lower()
            archive.writestr(f"{owner}_{late}{FIRST_ID + k}_{7000 + k}_{name}", content)
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{LESSON} (303)"]]
    rows.append(["    Points Possible", "", "", "", "", "10.00"])
    for k in range(SIZE):
        name = student_name(k)
        rows.append([name, str(FIRST_ID + k), f"{k + 1:05}", f"example{k + 1:02}", "A", ""])
    storage.write(folder / "submissions.zip", packed.getvalue())
    storage.write(folder / "grades.csv", as_csv(rows))
    return folder / "submissions.zip", folder / "grades.csv"


def student_name(k: int) -> str:
    return _("Example Student {number:02}").format(number=k + 1)


def example_uploads(course: Course) -> Iterator[tuple[str, str]]:
    """The name and the content of each student's uploaded file."""
    handout, rng = student_version(course, LESSON), random.Random(0)
    kinds = filter(None, map(kind_answered_in, handout.cells))
    pools = {kind: read_pool(pool_file(course, LESSON, kind)) for kind in kinds}
    for k, answers in enumerate(class_answers()):
        name = f"{LESSON} (1).ipynb" if k % 9 == 5 else f"{LESSON}.ipynb"
        notebook = filled_in(handout, answers)
        # One student has used a classmate's numbers.
        id = str(FIRST_ID + (k - 1 if k == 12 else k))
        answer_problems(notebook, id, pools, partial(typical_number, rng))
        yield name, json.dumps(notebook)
    yield f"{LESSON}.ipynb", json.dumps(filled_in(handout, typical_answers(rng)))[:-900]
    yield f"{LESSON}.pdf", "%PDF-1.4"
    yield f"{ANOTHER_LESSON}.ipynb", json.dumps(editions.notebook(ANOTHER_LESSON, "learner"))


def class_answers() -> list[dict[str, str]]:
    """The answers of each student whose notebook can be graded."""
    rng = random.Random(0)
    works = [typical_answers(rng) for _student in range(SIZE - 4)]
    for work, text in zip(works[AUTHOR::6], example_prose(), strict=True):
        work["written"] = text
    works[COPIER] = works[AUTHOR]
    works[REFERENCE_COPIER] = {name: reference(name) for name in exercises(LESSON)}
    return works


def typical_answers(rng: random.Random) -> dict[str, str]:
    """Mostly right, with a few mistakes that are much commoner than the rest."""
    answers = {}
    for name in exercises(LESSON):
        mistakes, luck = exercise(name).mistakes, rng.random()
        if luck < 0.3:
            (mistake,) = rng.choices(mistakes, [0.4**k for k in range(len(mistakes))])
            answers[name] = mistake.as_answer(name)
        elif luck < 0.94:
            answers[name] = with_body(name, rng.choice(RIGHT_CODE[name]))
    return answers


def with_body(name: str, body: str) -> str:
    lines = textwrap.indent(textwrap.dedent(body), "    ").strip()
    return SOLUTION.sub(lambda _solution: lines, functions()[name].source)


def example_prose() -> list[str]:
    return [
        _(
            "The plain mean likes cutting off one applicant, because one row is always pure. "
            "The Gini index weighs each side by its rows, so it prefers has_job."
        ),
        _("The Gini index is better, because it is the one that CART uses."),
        _("A side with a single person should not count as much as a side with all the others."),
        _("Both give a number between 0 and 1, so I think that either would do."),
        _("Without weights, a tiny pure group halves the score and tells us almost nothing."),
    ]
