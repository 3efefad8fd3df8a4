"""The version of a pickled model, and all that is known of the earlier versions.

A pickle names classes by their modules, so these must stay where they are: the four estimators,
`Schema`, the kinds of column, `ArrayTree`, `Forks`, `Questions`, `PruningPath`, and since format 3
`TreeBatch`, `Bootstrap` and `NumpyBootstrap`.
"""

from typing import Any

import numpy as np

from cartlib.engine.questions import Forks, Questions
from cartlib.engine.tree import ArrayTree
from cartlib.estimators.bootstrap import Bootstrap

FORMAT = 3
AS_IN_FORMAT_1 = {
    "missing": "surrogates",
    "min_weight_fraction_leaf": 0.0,
    "max_leaf_nodes": None,
    "class_weight": None,
    "n_jobs": None,
}
"""The parameters that format 1 lacks, with the values that describe its models."""


class NumpyBootstrap(Bootstrap):
    """The samples of a forest of format 1 or 2, which NumPy drew."""

    def sample(self, seed: int) -> np.ndarray:
        n = len(self.rows)
        return np.sort(self.rows[np.random.default_rng(seed).integers(n, size=n)])


def upgrade_model(model: Any) -> None:
    """Bring a model that has just been unpickled up to FORMAT. A forest's trees have come first."""
    state = vars(model)
    version, has_classes = state.pop("_format", 1), "classes_" in state
    if version > FORMAT:
        raise ValueError("This model was saved by a newer cartlib. Upgrade cartlib to load it.")
    if version == FORMAT:
        return
    for name in AS_IN_FORMAT_1.keys() & model._get_param_names():
        state.setdefault(name, AS_IN_FORMAT_1[name])
    if "_tree" in state:
        model._tree = upgraded_tree(model._tree)
    if "cv_results_" in state:  # Format 1 judged classes by their errors, and did not record so.
        state.setdefault("_cv_loss", "error" if has_classes else "squared_error")
    if members := state.pop("estimators_", None):  # Formats 1 and 2 keep the trees one by one.
        if "_has_weight" in state:
            rows = state.pop("_has_weight").nonzero()[0]
        else:
            rows = np.arange(members[0].tree_.n[0])
        model.estimators_, model._bootstrap = members, NumpyBootstrap(rows)
        model._counts_votes = has_classes


def upgraded_tree(old: ArrayTree) -> ArrayTree:
    """Format 1 has no weights, no neighbours of thresholds, and no questions about gaps."""
    splits, surrogates = (
        part and Questions(**{"asks_gap": np.zeros(len(part.feature), bool)} | vars(part))
        for part in (old.forks.splits, old.forks.surrogates)
    )
    assert splits
    neighbours = vars(old.forks).get("neighbours")
    if neighbours is None:
        neighbours = np.full((len(old.n) // 2, 2), np.nan)
    weight = vars(old).get("weight", old.n.astype(float))
    forks = Forks(splits, surrogates, old.forks.majority, neighbours)
    return ArrayTree(old.n, weight, old.value, old.impurity, old.cost, forks)
