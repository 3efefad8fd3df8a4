"""The base of trees and forests: their checks, and the way from a user's table to the engine."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.recipe import Recipe
from cartlib.engine.settings import CRITERIA, GrowthSettings
from cartlib.engine.table import RankedTable
from cartlib.estimators import migration, parameters
from cartlib.estimators.frames import as_frame
from cartlib.estimators.inputs import Schema, read_training
from cartlib.estimators.suspects import warn_of_suspects
from cartlib.estimators.targets import as_targets, class_targets, regression_targets
from cartlib.estimators.weights import (
    as_weights,
    class_factors,
    is_table_of_counts,
    weights_and_counts,
)


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(BaseEstimator):
    """A model made of CART trees. TreeRegressor describes the parameters.

    scikit-learn reads a model's parameters from the signature of `__init__`, which `dataclass`
    writes from the fields of the model's class and of its bases. scikit-learn supplies the repr.
    """

    criterion: str = "squared_error"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    min_impurity: float = 0.0
    max_leaf_nodes: int | None = None
    threshold: str = "observed"
    categorical_split: str = "auto"
    missing: str = "split"
    prune_cost: str = "impurity"
    n_jobs: int | None = None

    _allowed: ClassVar = parameters.ALLOWED

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_format": migration.FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        migration.upgrade_model(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _prepare(self, X: Any, y: Any, sample_weight: Any, **more_settings: Any) -> Recipe:
        """Check the parameters and the data, and keep the table's columns and classes."""
        criteria = ["gini", "entropy"] if is_classifier(self) else ["squared_error"]
        allowed = self._allowed | {"criterion": [parameters.the_text(name) for name in criteria]}
        parameters.check_values(self.get_params(deep=False), allowed)
        frame, named = as_frame(X)
        y = as_targets(y, len(frame))
        schema, numbers = read_training(frame, named)
        if named:
            warn_of_suspects(schema, numbers)
        classes, y = class_targets(y) if is_classifier(self) else (None, regression_targets(y))
        given, factors = as_weights(sample_weight, len(y)), np.ones(1)
        if classes is not None and self.class_weight is not None:
            factors = class_factors(self.class_weight, classes.tolist(), np.bincount(y, given))[y]
        weight, count = weights_and_counts(given, factors)

        n_rows, n_columns = numbers.shape
        depths = [n_rows, self.max_depth, self.max_leaf_nodes and self.max_leaf_nodes - 1]
        settings = GrowthSettings(
            criterion=CRITERIA.index(self.criterion),
            n_classes=0 if classes is None else len(classes),
            max_depth=int(min(depth for depth in depths if depth is not None)),
            min_split=float(max(self.min_samples_split, 2 * self.min_samples_leaf)),
            min_leaf=float(self.min_samples_leaf),
            min_impurity=float(self.min_impurity),
            max_features=parameters.count_features(getattr(self, "max_features", None), n_columns),
            one_vs_rest=self.categorical_split == "one_vs_rest",
            asks_about_gaps=self.missing == "split",
            counts_cases=is_table_of_counts(numbers, y, count),
            **more_settings,
        )
        table = RankedTable(numbers, schema.unordered, settings.max_features / n_columns)
        for name in [name for name in vars(self) if name.endswith("_")]:  # Forget an earlier fit.
            delattr(self, name)
        self._describe(schema, classes)
        return Recipe(
            table,
            y.astype(float, copy=False),
            weight,
            count,
            settings,
            min_share=float(self.min_weight_fraction_leaf),
            max_leaves=self.max_leaf_nodes,
            midpoint=self.threshold == "midpoint",
            widens=schema.plain,
            shrinks=self.categorical_split == "auto",
            prune_by_errors=self.prune_cost == "error" and classes is not None,
        )

    def _each(self, function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        """Like `map`, on n_jobs threads."""
        if effective_n_jobs(self.n_jobs) == 1:
            return map(function, jobs)
        threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        return threads(map(delayed(function), jobs))

    def _describe(self, schema: Schema, classes: np.ndarray | None) -> None:
        """Keep the training table's columns and classes."""
        self._schema, self.n_features_in_ = schema, len(schema.columns)
        if all(isinstance(label, str) for label in schema.labels):
            self.feature_names_in_ = np.array(schema.labels, dtype=object)
        if classes is not None:
            self.classes_ = classes

    def _select(self, X: Any) -> pd.DataFrame:
        """The training columns of a table for which predictions are wanted."""
        check_is_fitted(self)
        return self._schema.select(X, type(self).__name__)

    def _encode(self, X: Any) -> np.ndarray:
        """(rows, columns) The same table as the engine's numbers."""
        frame = self._select(X)
        return self._schema.encode(frame)


def as_shares(amounts: np.ndarray) -> np.ndarray:
    """The amounts scaled to add up to 1 along the last axis, unless they are all 0."""
    totals = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)
