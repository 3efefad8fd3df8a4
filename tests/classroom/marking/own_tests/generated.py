"""Random assignments, and untidy answers to them."""

import json
from dataclasses import dataclass, field

from autograder.notebooks import editions
from tests.classroom.own import answer, checks, given, prose
from tests.classroom.school import cell_of, new_cell

SHARED_NAMES = ["result", "total", "values", "n", "score", "expected"]
"""Both the instructor and the students like these."""
POINTS = 4
FILES = {"data/numbers.txt": "1 2 3", "tools.py": "def zero():\n    return 0"}

SCRATCH = "Scratch work costs nothing"
ORDER = "The order of the cells"
OUTPUT = "A student's own warnings"
ERRORS = "A statement that fails"
EARLIER = "One slip costs marks once"
CELLS = "A test cell that was deleted"
TRIES = "The best definition"
REASONS = [SCRATCH, ORDER, OUTPUT, ERRORS, EARLIER, CELLS, TRIES]
"""Why we may be fairer than nbgrader, in the manual's words."""
MAGIC = "%%writefile"
"""An answer that needs it is left to a person."""


@dataclass
class Question:
    id: str
    is_function: bool
    formula: str
    builds_on: str
    """The id of an earlier question whose answer the formula uses."""
    if_wrong: float
    """The most that a wrong answer earns."""
    cells: list

    def code(self, extra="0", inside="", annotation=""):
        if not self.is_function:
            return f"{inside}\n{self.id}{annotation} = {self.formula} + {extra}".strip()
        body = [*inside.splitlines(), f"return {self.formula} + {extra}"]
        return "\n    ".join([f"def {self.id}(x{annotation}):", *body])


def question(rng, k, earlier):
    id, is_function, numbers = f"q{k}", rng.random() < 0.6, rng.sample(range(1, 30), 3)
    locked = {"metadata": editions.grading(f"given{k}", locked=True)} if rng.random() < 0.5 else {}
    data = given(f"data{k} = {numbers}", id=f"given{k}", **locked)
    formula, value = f"sum(data{k})" + (" * x" if is_function else ""), sum(numbers)
    base = rng.choice(earlier) if earlier and rng.random() < 0.3 else None
    if base:
        formula += f" + {base.id}(1) * 0" if base.is_function else f" + {base.id} * 0"
    got, right = (f"{id}(2)", 2 * value) if is_function else (id, value)
    name, other = rng.sample(SHARED_NAMES, 2)
    graded = f"{name} = 1\nif {got} == {right}:\n    {name} += 3\n"
    visible, hidden, if_wrong = rng.choice(
        [
            (f"assert abs({got} - {right}) < 1e-9", "", 0),
            (f"{name} = {got}\nassert {name} > 0", f"assert {name} == {right}", 0),
            ("", f"{name}, {other} = {got}, {right}\nassert {name} == {other}", 0),
            (f"log.append({k})", f"assert log[-1] == {k} and {got} == {right}", 0),
            (f"import math as {name}\nassert {name}.isclose({got}, {right})", "", 0),
            (f"np.testing.assert_equal({got}, {right})\nprint('Good')", "", 0),
            (f"if {got} != {right}:\n    print('Wrong', file=sys.stderr)", "", 0),
            (f"assert {got} == {right}\n'Well done'", "", 0),
            (f"assert {got} == {right}\n0.5;  # Not a result", "", 0),
            (f"assert {got} == {right}\nnp.float64(0.5)", "", 0),
            (f"{graded}{name}", "", 1),
            ("", f"{graded}{name} / 1.0", 1),
            (f"{got} == {right}", "", POINTS),
        ]
    )
    model = (f"return {formula}", f"def {id}(x):") if is_function else (f"{id} = {formula}",)
    cells = [prose(f"Question {k}."), data, answer(id, *model)]
    cells.append(checks(f"test{k}", POINTS, visible, hidden))
    return Question(id, is_function, formula, base.id if base else "", if_wrong, cells)


def assignment(rng, size):
    """The source's cells, and its questions."""
    questions = []
    for k in range(size):
        questions.append(question(rng, k, questions))
    first = given("import sys\nimport numpy as np\n\nlog = []", id="first")
    return [first, *(cell for each in questions for cell in each.cells)], questions


@dataclass
class Habit:
    """One way to write an answer. In each text NAME is a shared name and OWN is a fresh one."""

    zero: str = "0"
    """Is added to the answer, and is 0 if the habit has worked."""
    above: list[str] = field(default_factory=list)
    """Cells that are added above the answer's."""
    first: str = ""
    """Lines at the top of the answer's cell."""
    inside: str = ""
    annotation: str = ""
    last: str = ""
    below: list[str] = field(default_factory=list)
    at_the_end: list[str] = field(default_factory=list)
    in_given: str = ""
    """Lines that are added to the cell of the question's data."""
    files: dict[str, str] = field(default_factory=dict)
    """Files that are handed in beside the notebook."""
    mishap: str = ""
    reason: str = ""
    """Why we may give more than nbgrader, if we may."""


FUTURE = "from __future__ import annotations"
DEEP = "def OWN(k):\n    return k and OWN(k - 1)"
HABITS = {
    "tidy": Habit(),
    "a shared name": Habit("NAME", above=["NAME = 0"]),
    "a shared name, built up": Habit("OWN", above=["NAME = 5", "NAME -= 5", "OWN = NAME"]),
    "a shared name for a helper": Habit("NAME()", above=["def NAME():\n    return 0"]),
    "a shared name for a module": Habit("NAME.floor(0.5)", above=["import math as NAME"]),
    "a shared name in a loop": Habit("NAME", above=["for NAME in (2, 1, 0):\n    pass"]),
    "a shared name deleted": Habit(above=["NAME = 1\ndel NAME"]),
    "a star import": Habit("trunc(0.5)", above=["from math import *"], reason=SCRATCH),
    "a handed-out module": Habit("zero()", above=["from tools import zero"]),
    "an import that may fail": Habit(
        "OWN", above=["try:\n    import nonesuch as OWN\nexcept ImportError:\n    OWN = 0"]
    ),
    "a list changed by a call": Habit("len(OWN)", above=["OWN = [1]", "OWN.pop()"]),
    "a global set by a call": Habit(
        "OWN", above=["OWN = 1\ndef reset():\n    global OWN\n    OWN = 0", "reset()"]
    ),
    "a seed": Habit(
        "OWN",
        above=["np.random.seed(3)"],
        first="OWN = int(np.random.rand() != np.random.RandomState(3).rand())",
    ),
    "a file of their own": Habit(
        "int(open('OWN.txt').read())", above=["with open('OWN.txt', 'w') as f:\n    f.write('0')"]
    ),
    "a handed-out file overwritten": Habit(
        "int(open('data/numbers.txt').read())",
        above=["with open('data/numbers.txt', 'w') as f:\n    f.write('0')"],
    ),
    "a module handed in": Habit("OWN.z", above=["import OWN"], files={"OWN.py": "z = 0"}),
    "a package handed in": Habit(
        "OWN", above=["from OWN.a import OWN"], files={"OWN/a.py": "OWN = 0"}
    ),
    "data handed in": Habit("int(open('data/OWN.txt').read())", files={"data/OWN.txt": "0"}),
    "a handed-out module changed": Habit(
        "zero()", above=["from tools import zero"], files={"tools.py": "zero = lambda: 1"}
    ),
    "a file named like a standard module": Habit(
        "colorsys.ONE_THIRD * 0", above=["import colorsys"], files={"colorsys.py": "1 / 0"}
    ),
    "a module of their own": Habit(
        "OWN.z", above=[f"{MAGIC} OWN.py\nz = 0", "import OWN"], reason=MAGIC
    ),
    "the last result": Habit("OWN", above=["5 - 5"], first="OWN = _"),
    "future annotations": Habit(first=FUTURE, annotation=": Unknown"),
    "future annotations, above": Habit(above=[FUTURE], annotation=": Unknown"),
    "future annotations, second": Habit(first=f"import os\n{FUTURE}", annotation=": Unknown"),
    "a pickled dataclass": Habit(
        "pickle.loads(pickle.dumps(OWN())).z",
        above=["import dataclasses, pickle\n@dataclasses.dataclass\nclass OWN:\n    z: int = 0"],
    ),
    "deep recursion": Habit("OWN(900)", above=[DEEP]),
    "magics": Habit("OWN", above=["%%time\nOWN = 1", "%time OWN -= 1", "!echo x", "OWN?"]),
    "prints": Habit(inside="print('thinking')\ndisplay(1)"),
    "a cell that stops part-way": Habit("OWN", above=["OWN = 0\n1 / 0\nOWN = 1"]),
    "a cell with a syntax error": Habit("OWN", above=["OWN = 0", "OWN = 1\nprint(OWN"]),
    "a stub left below": Habit(last="raise NotImplementedError()"),
    "a changed constant": Habit("OWN", above=["OWN = 0"], at_the_end=["OWN = 1"]),
    "an edited test": Habit(mishap="edit"),
    "a copied test": Habit(mishap="copy"),
    "a cell of another type": Habit(mishap="retype"),
    "a line in a given cell": Habit("OWN", in_given="OWN = 0", reason=SCRATCH),
    "a shadowed builtin": Habit(below=["abs = 3"], at_the_end=["del abs"], reason=SCRATCH),
    "a spoilt list": Habit(below=["log = None"], reason=SCRATCH),
    "a helper at the end": Habit("OWN()", at_the_end=["def OWN():\n    return 0"], reason=ORDER),
    "an import at the end": Habit("OWN.floor(0)", at_the_end=["import math as OWN"], reason=ORDER),
    "stderr": Habit(inside="print('hm', file=sys.stderr)", reason=OUTPUT),
    "a warning": Habit(inside="np.float64(1) / 0", reason=OUTPUT),
    "a stub left above": Habit(first="raise NotImplementedError()", reason=ERRORS),
    "a deleted test": Habit(mishap="delete", reason=CELLS),
    "an old try below": Habit(mishap="old try", reason=TRIES),
}


@dataclass
class Answer:
    habit: str
    is_right: bool


def submission(rng, handout, questions):
    """A notebook, and how each question is answered in it."""
    notebook, answers = json.loads(json.dumps(handout)), {}
    for k, asked in enumerate(questions):
        answers[asked.id] = Answer(rng.choice(list(HABITS)), rng.random() < 0.8)
        if answers[asked.id].is_right or rng.random() < 0.7:
            write(rng, notebook, k, asked, answers[asked.id])
        else:
            answers[asked.id].habit = "tidy"  # It is left blank.
    for k, cell in enumerate(notebook["cells"]):
        cell["id"] = f"cell-{k}"
    return notebook, answers


def other_files(answers):
    """The files that a student with these answers hands in beside the notebook."""
    return {
        name.replace("OWN", f"mine{k}"): text.replace("OWN", f"mine{k}")
        for k, answer in enumerate(answers.values())
        for name, text in HABITS[answer.habit].files.items()
    }


def write(rng, notebook, k, asked, answer):
    habit, cells, name = HABITS[answer.habit], notebook["cells"], rng.choice(SHARED_NAMES)

    def filled(text):
        return text.replace("NAME", name).replace("OWN", f"mine{k}")

    def add(place, texts):
        cells[place:place] = [new_cell(filled(text)) for text in texts]

    own, test = cell_of(notebook, asked.id), cell_of(notebook, f"test{k}")
    extra = habit.zero if answer.is_right else f"{habit.zero} + 1000"
    code = asked.code(extra, habit.inside, habit.annotation)
    own["source"] = filled("\n".join([habit.first, code, habit.last]).strip())
    cell_of(notebook, f"given{k}")["source"] += filled(f"\n{habit.in_given}").rstrip()
    add(cells.index(own), habit.above)
    add(cells.index(test), habit.below)
    add(len(cells), habit.at_the_end)
    match habit.mishap:
        case "edit":
            test["source"] = "assert True"
        case "copy":
            add(cells.index(test) + 1, [test["source"]])
        case "retype":
            own["cell_type"] = "raw"
            del own["outputs"], own["execution_count"]
        case "delete":
            cells.remove(test)
        case "old try" if asked.is_function:
            add(cells.index(test), [asked.code("1000")])
