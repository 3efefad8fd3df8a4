"""Single trees, pruned at a given α or at an α that cross-validation chooses."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.growing import grow_on_all_rows
from cartlib.engine.pruning import PruningPath, pruned_at, weakest_links
from cartlib.engine.recipe import Recipe
from cartlib.engine.tree import ArrayTree
from cartlib.engine.validation import choose_subtree, held_out_losses
from cartlib.estimators import parameters
from cartlib.estimators.base import Estimator, as_shares
from cartlib.estimators.export.json_reading import load_tree
from cartlib.estimators.export.json_writing import tree_json
from cartlib.estimators.export.sql import tree_sql
from cartlib.estimators.folds import FOLDS, deal_folds
from cartlib.estimators.frames import as_one_row, first_row
from cartlib.estimators.showing.explaining import path_in_words
from cartlib.estimators.showing.rules import leaves_table, rules_text
from cartlib.estimators.showing.view import MAX_CATEGORIES, TreeView
from cartlib.i18n import _
from cartlib.tree import Node

if TYPE_CHECKING:
    from cartlib.graphics.picture import Picture


@dataclass(kw_only=True, repr=False, eq=False)
class BaseTree(Estimator):
    """The base of regression and classification trees.

    A fitted tree is `_tree`. If it has been pruned, `_path` is the pruning path from before that.
    """

    alpha: float | str | None = None
    cv: Any = FOLDS
    random_state: Any = 0

    _target = ""
    """The name of y, if it had one, for the picture's legend."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Grow the tree on a table or an array, and prune it as `alpha` says.

        Cross-validation keeps the rows of each of the `groups` in one fold.
        """
        recipe = self._prepare(X, y, sample_weight, fits_all_rows=self.alpha is None)
        self._target = name if isinstance(name := getattr(y, "name", None), str) else ""
        if not isinstance(self.alpha, str):
            recipe = replace(recipe, only_once=True)
            self._tree, self._path = pruned_at(grow_on_all_rows(recipe), self.alpha)
            self.alpha_ = self.alpha
            return self
        folds = deal_folds(self.cv, recipe, groups, self.random_state)
        tree = grow_on_all_rows(recipe)
        path, steps = weakest_links(tree)
        loss, se = held_out_losses(recipe, path.alphas, folds, self._each)
        self.cv_results_ = {"alpha": path.alphas, "leaves": path.leaves, "loss": loss, "se": se}
        self._cv_loss = "error" if recipe.prune_by_errors else self.criterion
        step = choose_subtree(loss, se, one_se=self.alpha == "1se")
        self._tree, self._path, self.alpha_ = tree.pruned(steps > step), path, path.alphas[step]
        if self.get_n_leaves() == 1 and len(tree.n) > 1:
            warnings.warn(self._why_the_root(recipe), stacklevel=2)
        return self

    def _why_the_root(self, recipe: Recipe) -> str:
        """Advice for when cross-validation leaves only the root."""
        loss, se = self.cv_results_["loss"], self.cv_results_["se"]
        tries = []
        if choose_subtree(loss, se, one_se=False) < len(loss) - 1:
            tries.append('alpha="cv"')
        if is_classifier(self) and self.prune_cost == "error":
            tries.append('prune_cost="impurity"')
        if is_classifier(self) and self.class_weight is None:
            tries.append(_('class_weight="balanced", if a class is rare'))
        if recipe.count.max() > 1 and not recipe.settings.counts_cases:
            tries.append(
                _("a row for each case, if the weights count cases: a fold takes whole rows")
            )
        tries += [_("a larger min_samples_leaf"), _("a forest")]
        text = _(
            "Cross-validation chose the root alone, so every row gets the same prediction: no "
            "larger tree did clearly better on held-out rows. Things to try: {tries}."
        )
        return text.format(tries=_("; ").join(tries))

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
        return self.tree_.leaves_of(self._encode(X))[0].astype(np.int64)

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
        return self._view().node()

    def rules(self, max_categories: int | None = MAX_CATEGORIES) -> str:
        """One line for each leaf: its rule, prediction and rows, and their shares or spread.

        A condition names at most max_categories, and counts the others. None names them all.
        """
        allowed = {"max_categories": [parameters.NONE, parameters.integer(1)]}
        parameters.check_values({"max_categories": max_categories}, allowed)
        return rules_text(self._view(), max_categories)

    def leaves(self) -> pd.DataFrame:
        """The same as `rules`, as a table whose index is the leaf that `apply` gives."""
        return leaves_table(self._view())

    def explain(self, row: Any) -> str:
        """The questions that a row meets, and its answers. The row is a Series, dict or list."""
        view, frame = self._view(), self._select(as_one_row(row))
        if len(frame) != 1:
            raise ValueError(f"explain takes one row, but was given {len(frame)}.")
        return path_in_words(view, first_row(frame), self._schema.encode(frame)[0])

    def draw(self, max_depth: int | None = None) -> Picture:
        """A picture of the tree, down to max_depth or as deep as stays readable."""
        from cartlib.estimators.showing.drawing import picture_of_levels

        parameters.check_values({"max_depth": max_depth}, self._allowed)
        return picture_of_levels(self._view(), self._target, max_depth)

    def plot_cv(self) -> Picture:
        """A picture of each subtree's cross-validated loss, with the chosen subtree marked."""
        from cartlib.graphics.validation import cv_curve

        chosen = self.get_n_leaves()
        if not hasattr(self, "cv_results_"):
            raise ValueError('There is nothing to plot. Fit with alpha="cv" or alpha="1se".')
        leaves, loss, se = (self.cv_results_[name] for name in ("leaves", "loss", "se"))
        best = choose_subtree(loss, se, one_se=False)
        return cv_curve(leaves, loss, se, best, chosen, self._cv_loss)

    def to_sql(self, dialect: str, column: str = "prediction") -> str:
        """One SQL expression, for "sqlite", "postgres" or another, that gives what `predict` does.

        `column` may instead be "leaf", or any column of `leaves()`, such as "share_1".
        """
        return tree_sql(self._view(), dialect, column)

    def to_json(self) -> str:
        """The fitted tree as text, which `from_json` or a program in any language can read."""
        return tree_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The fitted tree that `to_json` wrote."""
        load_tree(model := cls(), text)
        return model

    def _view(self) -> TreeView:
        return TreeView(self.tree_, self._schema, self.classes_ if is_classifier(self) else None)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if self.__sklearn_is_fitted__():
            return self.draw()._repr_mimebundle_()
        return super()._repr_mimebundle_(**options)


@dataclass(kw_only=True, repr=False, eq=False)
class TreeRegressor(RegressorMixin, BaseTree):
    """A least-squares regression tree. By default it is grown in full and not pruned.

    max_depth, min_samples_split, min_samples_leaf and min_impurity stop growth, as in Limits.
    Each leaf has at least min_weight_fraction_leaf of the weight of all rows.
    With max_leaf_nodes, the leaves that gain most are split first, until there are so many.
    alpha is the price of a leaf, in summed squared error; or "cv" for the subtree with the lowest
    cross-validated loss, or "1se" for the smallest within one standard error of that.
    cv is a number of folds, dealt by random_state, or a scikit-learn splitter. They are grown on
    n_jobs threads.
    threshold is "observed" or "midpoint".
    categorical_split is "subset", as in rpart; "auto", which also judges a column of many
    categories by what it would gain on new rows; or "one_vs_rest".
    With missing="split" a node may ask whether a value is missing; with "surrogates" it may not.
    """

    def predict(self, X: Any) -> np.ndarray:
        """The mean target of each row's leaf."""
        return self.tree_.prediction[self.apply(X)]


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(ClassifierMixin, BaseTree):
    """A classification tree, by "gini" or "entropy". TreeRegressor describes most parameters.

    With prune_cost="impurity" a leaf costs its rows × its impurity; with "error", its wrong rows.
    class_weight is a dict of what a row of each class weighs, or "balanced" for equal classes.
    """

    criterion: str = "gini"
    class_weight: dict[Any, float] | str | None = None

    def predict(self, X: Any) -> np.ndarray:
        """The majority class of each row's leaf. A tie goes to the smallest label."""
        labels = self.tree_.prediction[self.apply(X)]
        return self.classes_[labels]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The share of each class in each row's leaf."""
        return as_shares(self.tree_.value[self.apply(X)])
