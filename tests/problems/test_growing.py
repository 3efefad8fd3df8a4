"""Lesson 4's problems, solved again from nothing but what the student is shown."""

import operator
import re
from fractions import Fraction
from itertools import product

from autograder.exercises import kinds


def cost(rows):
    """Rows times the chance that two draws differ in class."""
    return Fraction(sum(a[-1] != b[-1] for a, b in product(rows, rows)), len(rows))


def losses(rows, j, asks):
    for value in {row[j] for row in rows}:
        sides = [[row for row in rows if asks(row[j], value) == yes] for yes in (True, False)]
        if all(sides):
            yield sum(map(cost, sides))


def test_best_question():
    wins_by_threshold = 0
    for seed in range(200):
        problem = kinds()["best_question"].problem(seed)
        heading, *rows = problem.statement.table
        assert all(heading[j] in problem.statement.prompts[j - 1] for j in (1, 2))
        threshold, category = min(losses(rows, 1, operator.le)), min(losses(rows, 2, operator.eq))
        expected = threshold, category, cost(rows) - min(threshold, category)
        assert [question.right for question in problem.questions] == [*map(float, expected)]
        assert "Gini index" in problem.questions[0].wrong[float(threshold / len(rows))]
        assert "costliest" in problem.questions[1].wrong[float(max(losses(rows, 2, operator.eq)))]
        wins_by_threshold += threshold < category
    assert 60 < wins_by_threshold < 140


def cost_left(root, may_split):
    """The root's cost, less the saving of every split that is reached and allowed."""
    left, waiting = root.cost, [(root, 0)]
    for node, depth in waiting:
        if node.split and may_split(node, depth):
            assert node.n == node.left.n + node.right.n
            assert (saving := node.cost - node.left.cost - node.right.cost) > 0
            left -= saving
            waiting += [(node.left, depth + 1), (node.right, depth + 1)]
    return left


def check_stopping_rules(problem):
    root, _names = problem.statement.sketch.arguments
    limits = {
        k: int(v) for k, v in re.findall(r"`(\w+)=(\d+)`", "".join(problem.statement.prompts))
    }
    deepest, fewest, purest = (
        limits["max_depth"],
        limits["min_samples_split"],
        limits["min_impurity"],
    )
    depth, rows, impurity = problem.questions
    assert depth.right == cost_left(root, lambda t, d: d < deepest)
    assert rows.right == cost_left(root, lambda t, d: t.n >= fewest)
    assert impurity.right == cost_left(root, lambda t, d: Fraction(t.cost, t.n) >= purest)
    assert "too far" in depth.wrong[cost_left(root, lambda t, d: d <= deepest)]
    assert "exactly" in rows.wrong[cost_left(root, lambda t, d: t.n > fewest)]
    assert "full tree" in impurity.wrong[cost_left(root, lambda t, d: True)]


def test_stopping_rules():
    for seed in range(200):
        check_stopping_rules(kinds()["stopping_rules"].problem(seed))
