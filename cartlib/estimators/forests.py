"""Random forests: trees on bootstrap samples, each node trying a few columns drawn at random."""

from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.batch import TreeBatch
from cartlib.engine.growing import grow_batch, in_batches
from cartlib.engine.packing import pack_batch, unpack_batch
from cartlib.engine.pruning import PruningPath, pruned_at
from cartlib.engine.recipe import Recipe
from cartlib.engine.tree import trees_in
from cartlib.estimators import parameters
from cartlib.estimators.base import Estimator, as_shares
from cartlib.estimators.bootstrap import plan_samples
from cartlib.estimators.export.json_reading import load_forest
from cartlib.estimators.export.json_writing import forest_json
from cartlib.estimators.export.sql import forest_sql
from cartlib.estimators.progress import with_progress
from cartlib.estimators.trees import BaseTree, TreeClassifier, TreeRegressor
from cartlib.estimators.weights import as_weights
from cartlib.ties import TOLERANCE

LEAVES_AT_A_TIME = 2**22
"""This many (tree, row) pairs are predicted at once, which bounds the memory."""

Paths = list[PruningPath | None]


@dataclass(kw_only=True, repr=False, eq=False)
class BaseForest(Estimator):
    """The base of regression and classification forests. The trees are kept in `_batches_`."""

    n_estimators: int = field(default=100, kw_only=False)
    alpha: float | None = None
    progress: bool = True
    random_state: Any = None

    # Folds of a bootstrap sample would share rows, so no α is chosen by cross-validation.
    _allowed: ClassVar = parameters.ALLOWED | {"alpha": [parameters.NONE, parameters.AMOUNT]}
    _tree_class: ClassVar[type[BaseTree]]
    _counts_votes = False
    """Does each tree give one vote, in place of its leaf's shares? Only a stored model may."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow the trees, and judge each row by the trees that have not seen it.

        A forest has no folds, so it ignores `groups`.
        """
        recipe = self._prepare(
            X,
            y,
            sample_weight,
            least_belief=0.0,  # The mean over the trees evens out the small categories.
            learns_side_of_gaps=self.missing == "split",  # Surrogates would read every column.
        )
        self._bootstrap, recipe = plan_samples(recipe)
        self._counts_votes = False
        rng = check_random_state(self.random_state)
        seeds = rng.randint(2**31 - 1, size=self.n_estimators).tolist()
        jobs = list(in_batches(seeds, recipe))
        grown = self._each(partial(self._grow, recipe), jobs)

        batches, paths, n = [], [], len(recipe.y)
        totals, judges = np.zeros((recipe.settings.n_classes or 1, n)), np.zeros(n)
        for batch, more_paths, leaves in with_progress(grown, len(jobs), self.progress):
            batches.append(batch)
            paths += more_paths
            self._add_answers(batch, leaves, totals)
            judges += (leaves >= 0).sum(axis=0)
        self._keep_trees(batches, seeds, paths)
        losses = self._keep_out_of_bag((totals / np.where(judges, judges, np.nan)).T, recipe.y)
        self.oob_error_ = np.nan
        if (judged := judges > 0).any():
            weights = as_weights(sample_weight, n)[judged]
            self.oob_error_ = float(np.average(losses[judged], weights=weights))
        return self

    def _grow(self, recipe: Recipe, seeds: list[int]) -> tuple[TreeBatch, Paths, np.ndarray]:
        """Some trees, their pruning paths if they are pruned, and the out-of-bag rows' leaves."""
        counts, is_out = self._bootstrap.counts(seeds, recipe.count)
        batch, paths = grow_batch(recipe, counts, seeds), Paths([None] * len(seeds))
        if self.alpha is not None:
            pruned = [pruned_at(tree, self.alpha) for tree in trees_in(batch)]
            batch = TreeBatch.joined([tree for tree, _path in pruned])
            paths = [path for _tree, path in pruned]
        return batch, paths, batch.leaves_of(recipe.table.doubles, is_out)

    def _keep_trees(self, batches: list[TreeBatch], seeds: list[int], paths: Paths) -> None:
        """Keep the trees, with the parameters that they were grown by."""
        self._batches_, self._seeds, self._paths = batches, seeds, paths
        names = self._tree_class._get_param_names()
        self._tree_parameters = {name: getattr(self, name) for name in names if hasattr(self, name)}

    def _answers(self, batch: TreeBatch) -> np.ndarray:
        """(nodes, classes or 1) Each node's contribution to the forest's mean."""
        if self._counts_votes:
            return np.eye(batch.value.shape[1])[batch.prediction]
        return batch.answers

    def _add_answers(self, batch: TreeBatch, leaves: np.ndarray, totals: np.ndarray) -> None:
        """Add the answers of the leaves from `leaves_of` to the (classes or 1, rows) totals."""
        from cartlib.engine.loops.routing import add_answers

        add_answers(leaves, self._answers(batch), totals)

    @property
    def estimators_(self) -> list[BaseTree]:
        """The trees, each as a fitted estimator. They are made when they are first asked for."""
        check_is_fitted(self)
        if "_members_" not in vars(self):
            shared = self._tree_class(**self._tree_parameters)
            shared._describe(self._schema, getattr(self, "classes_", None))
            shared.alpha_, members = self._tree_parameters["alpha"], []
            trees = [tree for batch in self._batches_ for tree in trees_in(batch)]
            for tree, path, seed in zip(trees, self._paths, self._seeds, strict=True):
                members.append(member := copy(shared))
                member._tree, member._path, member.random_state = tree, path, seed
            self._members_ = members
        return self._members_

    @estimators_.setter
    def estimators_(self, members: list[BaseTree]) -> None:
        batch = TreeBatch.joined([member.tree_ for member in members])
        self._keep_trees([batch], [m.random_state for m in members], [m._path for m in members])
        self._tree_parameters, self._members_ = members[0].get_params(deep=False), members

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state.pop("_members_", None)
        if batches := state.pop("_batches_", None):
            state["_packed"] = [pack_batch(batch) for batch in batches]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # First, since it refuses a newer format.
        if hasattr(self, "_packed"):
            self._batches_ = [unpack_batch(batch) for batch in self._packed]
            del self._packed

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_batches_")

    @property
    def estimators_samples_(self) -> list[np.ndarray]:
        """The rows on which each tree was grown."""
        check_is_fitted(self)
        if not hasattr(self, "_bootstrap"):
            raise AttributeError("A forest from JSON does not know its samples. Use a pickle.")
        return [self._bootstrap.sample(seed) for seed in self._seeds]

    @property
    def feature_importances_(self) -> np.ndarray:
        """The mean of the trees' importances."""
        return as_shares(np.mean([tree.feature_importances_ for tree in self.estimators_], axis=0))

    def apply(self, X: Any) -> np.ndarray:
        """(rows, trees) The number of the leaf that each row reaches in each tree."""
        X = self._encode(X)
        leaves = self._each(lambda batch: batch.leaves_of(X) - batch.roots[:, None], self._batches_)
        return np.concatenate(list(leaves)).T

    def to_sql(self, dialect: str, column: str = "prediction") -> str:
        """One SQL expression that gives what `predict` does, or a class's share, as "share_1"."""
        trees = [member.tree_ for member in self.estimators_]
        classes = self.classes_.tolist() if hasattr(self, "classes_") else None
        return forest_sql(trees, self._answers, self._schema, classes, dialect, column)

    def to_json(self) -> str:
        """The fitted forest as text, which `from_json` or a program in any language can read."""
        return forest_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The fitted forest that `to_json` wrote."""
        load_forest(model := cls(), text)
        return model

    def _mean_answer(self, X: Any) -> np.ndarray:
        """(rows, classes or 1) The trees are added in order, however many threads there are."""
        X, batches = self._encode(X), self._batches_
        step, means = max(1, LEAVES_AT_A_TIME // len(batches[0].roots)), []
        for start in range(0, len(X), step):
            rows = np.asfortranarray(X[start : start + step])
            totals = np.zeros((len(self.classes_) if hasattr(self, "classes_") else 1, len(rows)))
            reached = self._each(partial(TreeBatch.leaves_of, X=rows), batches)
            for batch, leaves in zip(batches, reached, strict=True):
                self._add_answers(batch, leaves, totals)
            means.append(totals.T / len(self._seeds))
        return np.concatenate(means)


@dataclass(kw_only=True, repr=False, eq=False)
class ForestRegressor(RegressorMixin, BaseForest):
    """The mean of n_estimators regression trees. oob_error_ is a mean squared error.

    Each node tries max_features columns: a count, a share, "sqrt", "log2", or None for all.
    n_jobs threads do the work, with the same result for any number. A long fit shows a bar if
    progress is true. TreeRegressor describes the other parameters.
    """

    max_features: float | str | None = 1 / 3

    _tree_class = TreeRegressor

    def predict(self, X: Any) -> np.ndarray:
        """The mean of the trees' predictions."""
        return self._mean_answer(X)[:, 0]

    def _keep_out_of_bag(self, means: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Keep each row's out-of-bag prediction, and return its loss."""
        self.oob_prediction_ = means[:, 0]
        return (self.oob_prediction_ - y) ** 2


@dataclass(kw_only=True, repr=False, eq=False)
class ForestClassifier(ClassifierMixin, BaseForest):
    """The mean of the class shares of n_estimators trees. oob_error_ is an error rate.

    ForestRegressor and TreeClassifier describe the parameters.
    """

    criterion: str = "gini"
    class_weight: dict[Any, float] | str | None = None
    max_features: float | str | None = "sqrt"

    _tree_class = TreeClassifier

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest mean share. A tie goes to the smallest label."""
        winners = first_highest(self._mean_answer(X))
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the leaf that a row reaches, averaged over the trees."""
        return self._mean_answer(X)

    def _keep_out_of_bag(self, means: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Keep each row's out-of-bag shares, and return whether they predict a wrong class."""
        self.oob_decision_function_ = means
        return first_highest(means) != y


def first_highest(shares: np.ndarray) -> np.ndarray:
    """Each row's first class whose share is highest, give or take rounding."""
    return (shares >= shares.max(axis=1, keepdims=True) - TOLERANCE).argmax(axis=1)
