"""Single trees, pruned at a given α or at one that cross-validation chooses."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold, check_cv
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.growing import Grower
from cartlib.engine.pruning import PruningPath, weakest_links
from cartlib.engine.tree import ArrayTree
from cartlib.engine.validation import choose, cross_validate
from cartlib.estimators import parameters
from cartlib.estimators.base import Estimator, as_shares
from cartlib.estimators.reading import Reader
from cartlib.tree import Node

if TYPE_CHECKING:
    from cartlib.draw.picture import Picture

FOLDS = 10


class BaseTree(Estimator):
    """What regression and classification trees share."""

    _path: PruningPath | None
    """The unpruned tree's path, kept if the tree has been pruned."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree on a DataFrame or an array, and prune it as `alpha` says."""
        grower = self._prepare(X, y)
        folds = self._folds(grower) if isinstance(self.alpha, str) else None
        tree = grower.grow(np.arange(len(grower.y)))
        if folds is None:
            return self._keep(tree, self.alpha)
        path, steps = weakest_links(tree)
        loss, se = cross_validate(grower, path.alphas, folds)
        self.cv_results_ = {"alpha": path.alphas, "leaves": path.leaves, "loss": loss, "se": se}
        step = choose(loss, se, one_se=self.alpha == "1se")
        self._tree, self._path, self.alpha_ = tree.pruned(steps > step), path, path.alphas[step]
        return self

    def _keep(self, tree: ArrayTree, alpha: float | None) -> Self:
        """Finish a fit with this tree, pruned at α."""
        self._path = None
        if alpha is not None:
            self._path, steps = weakest_links(tree)
            tree = tree.pruned(steps > self._path.step_at(alpha))
        self._tree, self.alpha_ = tree, alpha
        return self

    def _folds(self, grower: Grower) -> list[tuple[np.ndarray, np.ndarray]]:
        """The training and held-out rows of each fold. A number of folds is dealt at random."""
        cv, y = FOLDS if self.cv is None else self.cv, grower.y
        if isinstance(cv, Integral):
            if len(y) < int(cv):
                raise ValueError(f"cv asks for {cv} folds, but X has only {len(y)} sample(s).")
            stratify = is_classifier(self) and np.bincount(y).min() >= cv
            splitter = StratifiedKFold if stratify else KFold
            cv = splitter(cv, shuffle=True, random_state=self.random_state)
        rows = np.arange(len(y))
        try:
            folds = [(rows[a], rows[b]) for a, b in check_cv(cv).split(grower.table.X, y)]
        except (TypeError, ValueError, IndexError) as error:
            raise ValueError(f"cv must give pairs of (train, test) rows of X: {error}") from None
        if not folds or not all(len(train) and len(held) for train, held in folds):
            raise ValueError("cv must give at least one fold, with rows on both of its sides.")
        return folds

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "alpha_")

    @property
    def tree_(self) -> ArrayTree:
        """The fitted tree as the engine's arrays."""
        check_is_fitted(self)
        return self._tree

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the impurity that the splits remove."""
        return as_shares(self.tree_.importances(self.n_features_in_))

    def apply(self, X: Any) -> np.ndarray:
        """The number of the leaf that each row reaches."""
        return self.tree_.apply(self._encode(X))

    def get_n_leaves(self) -> int:
        """How many leaves the tree has."""
        return (len(self.tree_.n) + 1) // 2

    def get_depth(self) -> int:
        """How many questions the longest path asks."""
        return len(list(self.tree_.levels())) - 1

    def pruning_path(self) -> PruningPath:
        """The weakest-link sequence of the tree as it was grown, before any pruning."""
        tree = self.tree_
        return self._path or weakest_links(tree)[0]

    def to_node(self) -> Node:
        """The tree as the lessons' Node, without its surrogates."""
        return self._reader(self.tree_).node()

    def rules(self) -> str:
        """One line for each leaf: what its rows have in common, and what it predicts."""
        return self._reader(self.tree_).rules()

    def explain(self, row: Any) -> str:
        """The questions that one row meets, and its answers. It may be a Series, dict or list."""
        if isinstance(row, pd.Series | dict):
            row = pd.DataFrame([dict(row)])
        frame = self._select(row if np.ndim(row) == 2 else [list(row)])
        if len(frame) != 1:
            raise ValueError(f"explain takes one row, but was given {len(frame)}.")
        values = frame.astype(object).iloc[0].tolist()
        return self._reader(self.tree_).explain(values, self._schema.encode(frame))

    def draw(self, max_depth: int | None = None) -> Picture:
        """A picture of the tree, down to max_depth or as deep as stays readable."""
        from cartlib.draw.trees import MOST_NODES, tree

        parameters.check({"max_depth": max_depth}, self._allowed)
        # A large tree is slow to convert, so it is cut just below the nodes that can be shown.
        full, shown = self.tree_, MOST_NODES
        if max_depth is not None:
            shown = list(full.levels())[: max_depth + 1][-1].stop
        reader = self._reader(full.pruned(full.is_inner & (np.arange(len(full.n)) < shown)))
        return tree(reader.node(), reader.names, max_depth=max_depth, classes=reader.classes)

    def plot_cv(self) -> Picture:
        """A picture of each subtree's cross-validated loss, with the chosen one marked."""
        from cartlib.draw.validation import cv_curve

        chosen = self.get_n_leaves()
        if not hasattr(self, "cv_results_"):
            raise ValueError('There is nothing to plot. Fit with alpha="cv" or alpha="1se".')
        leaves, loss, se = (self.cv_results_[name] for name in ("leaves", "loss", "se"))
        best = choose(loss, se, one_se=False)
        return cv_curve(leaves, loss, se, best, chosen, is_classifier(self))

    def _reader(self, tree: ArrayTree) -> Reader:
        return Reader(tree, self._schema, self.classes_ if is_classifier(self) else None)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if self.__sklearn_is_fitted__():
            return self.draw()._repr_mimebundle_()
        return super()._repr_mimebundle_(**options)


class TreeRegressor(RegressorMixin, BaseTree):
    """A least-squares regression tree. By default it is grown in full and not pruned.

    max_depth, min_samples_split, min_samples_leaf and min_impurity stop growth, as in Limits.
    alpha is the price of a leaf, in summed squared error; or "cv" for the subtree with the lowest
    cross-validated loss, or "1se" for the smallest within one standard error of that.
    cv is a number of folds, dealt by random_state, or a scikit-learn splitter.
    threshold is "observed" or "midpoint", and categorical_split is "subset" or "one_vs_rest".
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity: float = 0.0,
        alpha: float | str | None = None,
        cv: Any = FOLDS,
        threshold: str = "observed",
        categorical_split: str = "subset",
        prune_cost: str = "impurity",
        random_state: Any = 0,
    ) -> None:
        self._store(locals())

    def predict(self, X: Any) -> np.ndarray:
        """The mean target of each row's leaf."""
        return self.tree_.prediction[self.apply(X)]


class TreeClassifier(ClassifierMixin, BaseTree):
    """A classification tree, by "gini" or "entropy". Its parameters are those of TreeRegressor.

    With prune_cost="impurity" a leaf costs its rows × its impurity; with "error", its wrong rows.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_impurity: float = 0.0,
        alpha: float | str | None = None,
        cv: Any = FOLDS,
        threshold: str = "observed",
        categorical_split: str = "subset",
        prune_cost: str = "impurity",
        random_state: Any = 0,
    ) -> None:
        self._store(locals())

    def predict(self, X: Any) -> np.ndarray:
        """The majority class of each row's leaf. A tie goes to the smallest label."""
        labels = self.tree_.prediction[self.apply(X)]
        return self.classes_[labels]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The share of each class in each row's leaf."""
        return as_shares(self.tree_.value[self.apply(X)])
