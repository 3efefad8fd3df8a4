"""What trees and forests share: their checks, and the way from a user's table to the engine."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from cartlib.engine.criteria import Criterion, Entropy, Gini, SquaredError
from cartlib.engine.growing import Grower
from cartlib.estimators import parameters
from cartlib.estimators.inputs import Schema, as_classes, as_frame, as_numbers, as_targets
from cartlib.tree import Limits

CLASS_CRITERIA: dict[str, type[Gini | Entropy]] = {"gini": Gini, "entropy": Entropy}


class Estimator(BaseEstimator):
    """A model made of CART trees."""

    _allowed: ClassVar = parameters.ALLOWED

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep each argument of __init__ under its own name, as scikit-learn requires."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _prepare(self, X: Any, y: Any) -> Grower:
        """Check everything, learn the table's columns and classes, and set the engine up."""
        criteria = CLASS_CRITERIA if is_classifier(self) else ["squared_error"]
        allowed = self._allowed | {"criterion": [parameters.word(name) for name in criteria]}
        parameters.check(self.get_params(deep=False), allowed)
        frame = as_frame(X)
        y = as_targets(y, len(frame))
        schema = Schema(frame, named=isinstance(X, pd.DataFrame))
        classes, y = as_classes(y) if is_classifier(self) else (None, as_numbers(y))
        table = schema.table(frame)
        for name in [name for name in vars(self) if name.endswith("_")]:  # Of an earlier fit.
            delattr(self, name)
        self._describe(schema, classes)
        criterion: Criterion = (
            SquaredError() if classes is None else CLASS_CRITERIA[self.criterion](len(classes))
        )
        return Grower(
            table,
            y,
            criterion,
            Limits(
                self.max_depth, self.min_samples_split, self.min_samples_leaf, self.min_impurity
            ),
            midpoint=self.threshold == "midpoint",
            one_vs_rest=self.categorical_split == "one_vs_rest",
            prune_by_errors=self.prune_cost == "error" and classes is not None,
        )

    def _describe(self, schema: Schema, classes: np.ndarray | None) -> None:
        """Keep the training table's columns and classes."""
        self._schema, self.n_features_in_ = schema, len(schema.columns)
        if all(isinstance(label, str) for label in schema.labels):
            self.feature_names_in_ = np.array(schema.labels, dtype=object)
        if classes is not None:
            self.classes_ = classes

    def _select(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._schema.select(X, type(self).__name__)

    def _encode(self, X: Any) -> np.ndarray:
        frame = self._select(X)
        return self._schema.encode(frame)


def as_shares(amounts: np.ndarray) -> np.ndarray:
    """The amounts scaled to add up to 1 along the last axis, unless they are all 0."""
    totals = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)
