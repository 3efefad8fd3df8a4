"""cartlib's CPU time divided by scikit-learn's, on one core, and its memory.

python benchmarks/trees.py              every row
python benchmarks/trees.py fit digits   the rows whose names hold any of these words
"""

import argparse
import platform
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import sklearn
from sklearn.datasets import load_digits, make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from cartlib import datasets
from cartlib.estimators import ForestClassifier, TreeClassifier, TreeRegressor

Work: TypeAlias = Callable[[], object]
Result: TypeAlias = tuple[float, float, str]
"""A measurement, the one that it is divided by, and their unit."""

FEATURES = 20
TASKS = {"regression": 0, "2 classes": 2, "5 classes": 5}
TURN = 1.0
"""Quick work is repeated for this many seconds, and timed by its mean."""
RACE = 6.0
"""The two sides take turns until this many seconds have passed."""


def table(n: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Noisy data in which every value is distinct. With 0 classes, y is a number."""
    if not classes:
        return make_friedman1(n, FEATURES, noise=1.0, random_state=0)
    return make_classification(n, FEATURES, n_informative=10, n_classes=classes, random_state=0)


def trees(classes: int) -> tuple[Any, Any]:
    """Our full tree and scikit-learn's."""
    if classes:
        return TreeClassifier(), DecisionTreeClassifier(random_state=0)
    return TreeRegressor(), DecisionTreeRegressor(random_state=0)


def seconds(work: Work) -> float:
    start, runs = process_time(), 0
    while (elapsed := process_time() - start) < TURN:
        work()
        runs += 1
    return elapsed / runs


def race(first: Work, second: Work) -> Result:
    """The best turn of each. They alternate, so that a busy spell slows both."""
    start, times = process_time(), []
    while process_time() - start < RACE:
        times.append((seconds(first), seconds(second)))
    best = np.min(times, axis=0)
    return best[0], best[1], "s"


def race_fits(ours: Any, theirs: Any, X: np.ndarray, y: np.ndarray) -> Result:
    return race(lambda: ours.fit(X, y), lambda: theirs.fit(X, y))


def fit(n: int, classes: int) -> Result:
    return race_fits(*trees(classes), *table(n, classes))


def gaps() -> Result:
    X, y = table(10_000, 2)
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    return race_fits(*trees(2), X, y)


def digits() -> Result:
    return race_fits(*trees(10), *load_digits(return_X_y=True))


def predict(classes: int) -> Result:
    X, y = table(200_000, classes)
    ours, theirs = (tree.fit(X[:100_000], y[:100_000]) for tree in trees(classes))
    return race(lambda: ours.predict(X[100_000:]), lambda: theirs.predict(X[100_000:]))


def pruning_path() -> Result:
    (X, y), (ours, theirs) = table(100_000, 0), trees(0)
    return race(
        lambda: ours.fit(X, y).pruning_path(), lambda: theirs.cost_complexity_pruning_path(X, y)
    )


def cross_validation() -> Result:
    abalone, folds = datasets.abalone(), KFold(10, shuffle=True, random_state=0)
    X, y, theirs = abalone.frame[abalone.features], abalone.y, trees(0)[1]
    encoded = pd.get_dummies(X).to_numpy(dtype=float)
    alphas = np.quantile(
        theirs.cost_complexity_pruning_path(encoded, y).ccp_alphas.clip(0), np.linspace(0, 1, 50)
    )
    grid = GridSearchCV(theirs, {"ccp_alpha": alphas}, cv=folds, scoring="neg_mean_squared_error")
    return race(lambda: TreeRegressor(alpha="cv", cv=folds).fit(X, y), lambda: grid.fit(encoded, y))


def forest() -> Result:
    ours = ForestClassifier(100, random_state=0, progress=False)
    return race_fits(ours, RandomForestClassifier(100, random_state=0), *table(10_000, 2))


def scaling(classes: int) -> Result:
    tree, large, small = trees(classes)[0], table(1_000_000, classes), table(100_000, classes)
    return race(lambda: tree.fit(*large), lambda: tree.fit(*small))


def memory(classes: int) -> Result:
    """The most that is allocated at once during a fit, with X itself, against the size of X."""
    X, y = table(1_000_000, classes)
    tracemalloc.start()
    trees(classes)[0].fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak + X.nbytes) / 1e6, X.nbytes / 1e6, "MB"


def rows() -> Iterator[tuple[str, Callable[[], Result], float | None]]:
    """Each row's name, its measurement, and the ratio that it should stay within, if any."""
    for task, classes in TASKS.items():
        for n in 10_000, 100_000:
            yield f"fit, {task}, {n:,} rows", partial(fit, n, classes), 0.7 if classes > 2 else 0.4
    yield "fit, digits", digits, 1.5
    yield "fit, 2 classes, 10,000 rows, 5% of cells missing", gaps, None
    for task, classes in TASKS.items():
        yield f"predict, {task}, 100,000 rows", partial(predict, classes), 2
    yield "pruning path and growth, regression, 100,000 rows", pruning_path, 0.05
    yield "cross-validation on abalone, against a grid of 50 α", cross_validation, 0.05
    yield "forest of 100 trees, 2 classes, 10,000 rows", forest, 1.5
    for task, classes in TASKS.items():
        yield f"scaling, {task}: 1,000,000 rows against our 100,000", partial(scaling, classes), 20
    for task, classes in TASKS.items():
        yield f"peak memory, {task}: 1,000,000 rows against X", partial(memory, classes), 5


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    words = parser.parse_args().words
    chosen = [row for row in rows() if not words or any(word in row[0] for word in words)]
    if not chosen:
        parser.error("no row has such a name. The rows are:\n" + "\n".join(r[0] for r in rows()))
    print(f"Python {platform.python_version()}, NumPy {np.__version__}, ", end="")
    print(f"scikit-learn {sklearn.__version__}, {platform.machine()}\n")
    print("| Work | cartlib | Against | Ratio | Target |\n|---|--:|--:|--:|--:|")
    with threadpool_limits(1):
        for name, measure, target in chosen:
            ours, other, unit = measure()
            ratio = ours / other
            goal = "" if target is None else f"{target}{'' if ratio <= target else ', missed'}"
            print(
                f"| {name} | {ours:.3g} {unit} | {other:.3g} {unit} | {ratio:#.3g} | {goal} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
