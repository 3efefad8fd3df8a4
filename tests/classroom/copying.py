"""Honest work on a lesson, and the ways in which a copy is disguised."""

import ast
import random
from functools import cache

from nbformat import from_dict

from autograder.classroom.assignment import Assignment, Notebook
from autograder.classroom.example import reference
from autograder.classroom.similarity.blanks import blanks_of
from autograder.exercises.mistakes import as_answer
from autograder.notebooks import editions
from autograder.syllabus import exercises
from tests.answers import answers, plain

PLAIN_LESSONS = ("02_regression_split", "03_gini", "04_growing", "06_pruning")
PADDING = (
    "assert {0} is not None",
    "unused_{1} = [{1}, str({0})]",
    "if False:\n    print({0}, {1})",
    "spare_{1} = {1} * 2 + 1",
)


@cache
def blanks(lesson):
    """The compared blanks of a lesson, without the cost of a course."""
    whole = editions.notebook(lesson, "graded", has_problems=False)
    stubs = [c.source for c in editions.notebook(lesson, "learner").cells]
    handout = []
    for cell in whole.cells:
        about = cell.metadata.get("nbgrader", {})
        head = f"def {about.get('grade_id')}("
        stub = next((text for text in stubs if text.startswith(head)), "YOUR ANSWER HERE")
        handout.append(cell | {"source": stub} if about.get("solution") else cell)
    return blanks_of(Assignment(lesson, [Notebook(lesson, whole, from_dict({"cells": handout}))]))


def worked(lesson):
    return {name: reference(name) for name in exercises(lesson)}


@cache
def independent(lesson):
    """Three students' work. Where an exercise has only two right answers, the third has none."""
    right = {name: list(answers(name, "right").values()) for name in exercises(lesson)}
    return [{name: found[k] for name, found in right.items() if found[k:]} for k in range(3)]


@cache
def plain_work(lesson):
    return [
        {name: as_answer(getattr(plain, f"{name}__plain_{k}"), name) for name in exercises(lesson)}
        for k in range(1, 5)
    ]


def renamed(tree, rng):
    """New names for all variables, parameters and helpers, and new docstrings."""
    nodes = list(ast.walk(tree))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)} | {f.name for f in functions}
    new = {name: f"v{rng.randrange(10**6)}" for name in sorted(own - set(exercises()))}
    for node in nodes:
        field = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}.get(type(node))
        if field:
            setattr(node, field, new.get(getattr(node, field), getattr(node, field)))
    for function in functions:
        function.body[: bool(ast.get_docstring(function))] = [ast.Expr(ast.Constant("My own."))]


def reordered(tree, rng):
    """More than a student could do: the code need not work afterwards."""
    for node in ast.walk(tree):
        if isinstance(getattr(node, "body", None), list):
            rng.shuffle(node.body)


def padded(tree, rng):
    for function in [node for node in tree.body if isinstance(node, ast.FunctionDef)]:
        for line in rng.sample(PADDING, 3):
            text = line.format(function.name, rng.randrange(1000))
            function.body.insert(rng.randrange(len(function.body)), ast.parse(text).body[0])


def rewritten(tree, rng):
    """In each function, one call's result gets a variable of its own."""
    for function in [node for node in tree.body if isinstance(node, ast.FunctionDef)]:
        calls = [n for line in function.body for n in ast.walk(line) if isinstance(n, ast.Call)]
        for call in rng.sample(calls, min(1, len(calls))):
            function.body.insert(0, ast.parse(f"step = {ast.unparse(call)}").body[0])
            call.__class__, call.id, call.ctx = ast.Name, "step", ast.Load()


DISGUISES = {
    "unchanged": None,
    "renamed": (renamed,),
    "reordered": (renamed, reordered),
    "padded": (renamed, reordered, padded),
    "rewritten": (rewritten, renamed),
}


def disguised(work, how, seed=0):
    """All but "unchanged" also drop the comments and lay the code out afresh."""
    if DISGUISES[how] is None:
        return dict(work)
    rng, trees = random.Random(seed), {name: ast.parse(code) for name, code in work.items()}
    for tree in trees.values():
        for step in DISGUISES[how]:
            step(tree, rng)
    return {name: ast.unparse(tree) for name, tree in trees.items()}


def mixed(lesson, size):
    """Honest students who know only four ways to answer each exercise, and choose by chance."""
    rng, ways = random.Random(0), plain_work(lesson)
    works = [{name: rng.choice(ways)[name] for name in ways[0]} for _student in range(size)]
    return [disguised(work, "renamed", seed) for seed, work in enumerate(works)]
