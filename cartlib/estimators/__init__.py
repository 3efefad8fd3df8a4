"""Fast CART trees and forests with scikit-learn's interface. docs/library.md is their manual."""

from cartlib.estimators.forests import ForestClassifier, ForestRegressor
from cartlib.estimators.trees import TreeClassifier, TreeRegressor

__all__ = ["ForestClassifier", "ForestRegressor", "TreeClassifier", "TreeRegressor"]
