"""Fast CART trees and forests with scikit-learn's interface. docs/library.md is their manual.

`Estimator._prepare`, in base.py, turns the arguments of `fit` into the engine's `Recipe`, with:

parameters  the values that each parameter may take
frames      X, from any library, as a DataFrame
inputs      the DataFrame as an array of floats, and a `Schema` by which to read later tables
encoding      one column of the DataFrame as floats
columns       the kinds of column: numbers, times, periods and categories
suspects    warnings of columns that look like row numbers or dates
targets     y as numbers or classes
weights     each row's weight and count

trees.py then grows one tree, with folds.py, and forests.py grows many, with bootstrap.py and
progress.py. showing/ and export/ present a fitted model, and migration.py opens old pickles.
"""

from cartlib.estimators.forests import ForestClassifier, ForestRegressor
from cartlib.estimators.trees import TreeClassifier, TreeRegressor

__all__ = ["ForestClassifier", "ForestRegressor", "TreeClassifier", "TreeRegressor"]
