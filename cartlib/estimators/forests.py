"""Random forests: trees on bootstrap samples, each node trying a few columns drawn at random."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.growing import Grower
from cartlib.estimators import parameters
from cartlib.estimators.base import Estimator, as_shares
from cartlib.estimators.progress import with_progress
from cartlib.estimators.trees import BaseTree, TreeClassifier, TreeRegressor


def bootstrap(n: int, seed: int) -> tuple[np.ndarray, np.random.Generator]:
    """A tree's sample of rows, and the generator from which it goes on to draw its columns."""
    rng = np.random.default_rng(seed)
    return np.sort(rng.integers(n, size=n)), rng


def fit_member(tree: BaseTree, grower: Grower) -> tuple[BaseTree, np.ndarray, np.ndarray]:
    """The fitted tree, the rows that its sample left out, and the engine's predictions for them."""
    sample, rng = bootstrap(len(grower.y), tree.random_state)
    grown = tree._keep(grower.grow(sample, rng), tree.alpha).tree_
    left_out = (np.bincount(sample, minlength=len(sample)) == 0).nonzero()[0]
    return tree, left_out, grown.prediction[grown.apply(grower.table.X[left_out])]


class BaseForest(Estimator):
    """What regression and classification forests share.

    Each kind says how its votes are counted: _empty_tally makes room for some rows' votes, _add
    puts in one tree's, and _losses says how wrong the result is.
    """

    # Folds of a bootstrap sample would share rows, so no α is chosen by cross-validation.
    _allowed: ClassVar = parameters.ALLOWED | {"alpha": [parameters.NONE, parameters.AMOUNT]}
    _member: ClassVar[type[BaseTree]]

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the trees, and judge each row by those that have not seen it."""
        grower = self._prepare(X, y)
        n_drawn = parameters.count_features(self.max_features, self.n_features_in_)
        grower, n = replace(grower, max_features=n_drawn), len(grower.y)
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=self.n_estimators)
        jobs = (delayed(fit_member)(self._new_member(seed), grower) for seed in seeds.tolist())
        fitted = Parallel(self.n_jobs, return_as="generator")(jobs)

        trees, tally, judges = [], self._empty_tally(n), np.zeros(n, dtype=int)
        for tree, rows, predictions in with_progress(fitted, len(seeds), self.progress):
            tree._describe(self._schema, getattr(self, "classes_", None))
            trees.append(tree)
            self._add(tally, rows, predictions)
            judges[rows] += 1
        judged = judges > 0
        losses = self._losses(tally[judged], judges[judged], grower.y[judged])
        self.estimators_, self.oob_error_ = trees, float(losses.mean()) if judged.any() else np.nan
        return self

    def _new_member(self, seed: int) -> BaseTree:
        shared = self._member().get_params().keys() & self.get_params().keys()
        return self._member(
            **{name: getattr(self, name) for name in shared} | {"random_state": seed}
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")

    @property
    def estimators_samples_(self) -> list[np.ndarray]:
        """The rows on which each tree was grown."""
        check_is_fitted(self)
        return [bootstrap(tree.tree_.n[0], tree.random_state)[0] for tree in self.estimators_]

    @property
    def feature_importances_(self) -> np.ndarray:
        """The mean of the trees' importances."""
        check_is_fitted(self)
        return as_shares(np.mean([tree.feature_importances_ for tree in self.estimators_], axis=0))

    def apply(self, X: Any) -> np.ndarray:
        """(rows, trees) The number of the leaf that each row reaches in each tree."""
        X = self._encode(X)
        return np.column_stack([tree.tree_.apply(X) for tree in self.estimators_])

    def _mean_vote(self, X: Any) -> np.ndarray:
        X = self._encode(X)
        tally, rows = self._empty_tally(len(X)), np.arange(len(X))
        for tree in (member.tree_ for member in self.estimators_):
            self._add(tally, rows, tree.prediction[tree.apply(X)])
        return tally / len(self.estimators_)


class ForestRegressor(RegressorMixin, BaseForest):
    """The mean of n_estimators regression trees. oob_error_ is a mean squared error.

    Each node tries max_features columns: a count, a share, "sqrt", "log2", or None for all.
    n_jobs is joblib's, and does not change the forest. A long fit shows a bar if progress is true.
    The other parameters are those of TreeRegressor.
    """

    _member = TreeRegressor

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: float | str | None = 1 / 3,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity: float = 0.0,
        alpha: float | None = None,
        threshold: str = "observed",
        categorical_split: str = "subset",
        prune_cost: str = "impurity",
        n_jobs: int | None = None,
        progress: bool = True,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def predict(self, X: Any) -> np.ndarray:
        """The mean of the trees' predictions."""
        return self._mean_vote(X)

    def _empty_tally(self, n: int) -> np.ndarray:
        return np.zeros(n)

    def _add(self, tally: np.ndarray, rows: np.ndarray, predictions: np.ndarray) -> None:
        tally[rows] += predictions

    def _losses(self, tally: np.ndarray, judges: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (tally / judges - y) ** 2


class ForestClassifier(ClassifierMixin, BaseForest):
    """The majority vote of n_estimators classification trees. oob_error_ is an error rate.

    Its parameters are those of ForestRegressor and TreeClassifier.
    """

    _member = TreeClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: float | str | None = "sqrt",
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity: float = 0.0,
        alpha: float | None = None,
        threshold: str = "observed",
        categorical_split: str = "subset",
        prune_cost: str = "impurity",
        n_jobs: int | None = None,
        progress: bool = True,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def predict(self, X: Any) -> np.ndarray:
        """The class with the most votes. A tie goes to the smallest label."""
        winners = self._mean_vote(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the votes."""
        return self._mean_vote(X)

    def _empty_tally(self, n: int) -> np.ndarray:
        return np.zeros((n, len(self.classes_)))

    def _add(self, tally: np.ndarray, rows: np.ndarray, predictions: np.ndarray) -> None:
        tally[rows, predictions] += 1

    def _losses(self, tally: np.ndarray, judges: np.ndarray, y: np.ndarray) -> np.ndarray:
        return tally.argmax(axis=1) != y
