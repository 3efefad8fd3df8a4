"""A fitted tree or forest from JSON.

The compiled loops check no index, so every index is checked here.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from cartlib.engine.batch import TreeBatch
from cartlib.engine.pruning import PruningPath
from cartlib.engine.questions import LEFT, NO_FEATURE, RIGHT, SURROGATES, UNKNOWN, Forks, Questions
from cartlib.engine.tree import ArrayTree
from cartlib.estimators import parameters
from cartlib.estimators.base import Estimator
from cartlib.estimators.columns import EMPTY, Categories, Column
from cartlib.estimators.export.json_values import read_column, read_value
from cartlib.estimators.export.json_writing import (
    FOREST,
    TREE,
    VERSION,
    write_nodes,
    write_table_facts,
)
from cartlib.estimators.export.questions import SIDES
from cartlib.estimators.inputs import Schema, check_distinct
from cartlib.i18n import _

Record = dict[str, Any]


def load_tree(model: Estimator, text: str | bytes) -> None:
    """Make a new estimator the tree that the text describes."""
    with opened_document(model, TREE, text) as document:
        model._tree = read_nodes(document["nodes"], model, document["classes"])
        model._target = str(document.get("target", ""))
        read_pruning(model, document)


def load_forest(model: Estimator, text: str | bytes) -> None:
    """Make a new estimator the forest that the text describes."""
    with opened_document(model, FOREST, text) as document:
        require(document["trees"] and isinstance(document["votes"], bool), "trees")
        trees = [read_nodes(t["nodes"], model, document["classes"]) for t in document["trees"]]
        seeds = [int(tree["seed"]) for tree in document["trees"]]
        model._keep_trees([TreeBatch.joined(trees)], seeds, [None] * len(trees))
        model._counts_votes = document["votes"]
        model.oob_error_ = float(read_value(document["oob_error"]))


@contextmanager
def opened_document(model: Estimator, name: str, text: str | bytes) -> Iterator[Record]:
    """The document, with its columns and parameters put into the model.

    An error in the `with` block is reported as damage to the document.
    """
    document = parse_document(text)
    is_regressor = (
        document["classes"] is None if "classes" in document else not is_classifier(model)
    )
    if document["format"] != name or is_regressor == is_classifier(model):
        other = "Tree" if document["format"] == TREE else "Forest"
        other += "Regressor" if is_regressor else "Classifier"
        raise ValueError(_("This is a {other}. Use {other}.from_json.").format(other=other))
    try:
        read_table_facts(model, document)
        read_parameters(model, document["parameters"])
        yield document
        for part, written in write_table_facts(model).items():
            require(written == document[part], part)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        message = _("This model's JSON is damaged ({cause}). Write it again with to_json.")
        cause = f"{type(error).__name__}: {error}"[:200]
        raise ValueError(message.format(cause=cause)) from None


def parse_document(text: str | bytes) -> Record:
    try:
        document = json.loads(text)
    except (ValueError, TypeError, RecursionError) as error:
        message = _(
            "from_json takes the whole text that to_json gave, but this is no JSON: {cause}"
        )
        raise ValueError(message.format(cause=error)) from None
    match document:
        case {"format": name, "version": int(version)} if name in (TREE, FOREST) and version >= 1:
            if version > VERSION:
                raise ValueError(_("This model was saved by a newer cartlib. Upgrade to load it."))
            return document
    raise ValueError(_("This JSON is not a cartlib model. from_json takes what to_json gave."))


def require(holds: Any, part: str) -> None:
    if not holds:
        raise ValueError(part)


def read_table_facts(model: Estimator, document: Record) -> None:
    labels = [read_value(record["name"]) for record in document["columns"]]
    check_distinct(labels)
    columns = [read_column(record) for record in document["columns"]]
    classes = np.array(read_value(document["classes"])) if is_classifier(model) else None
    model._describe(Schema(labels, bool(document["named"]), columns), classes)


def read_nodes(nodes: list[Record], model: Estimator, classes: list[Any] | None) -> ArrayTree:
    names = "prediction" if classes is None else "class_weights", "weight", "impurity", "cost"
    value, *amounts = (np.array([node[name] for node in nodes], dtype=float) for name in names)
    shape = (len(nodes),) if classes is None else (len(nodes), len(classes))
    require(value.shape == shape and np.isfinite(value).all(), names[0])
    n = np.array([node["rows"] for node in nodes], dtype=np.int64)
    require(np.isfinite([n, *amounts]).all() and (n > 0).all() and (amounts[0] > 0).all(), "weight")
    weight, impurity, cost = amounts
    forks = read_forks(nodes, model._schema.columns)
    tree = ArrayTree(n, weight, value, impurity, cost, forks)
    inner = tree.is_inner.nonzero()[0]
    require(len(nodes) == 2 * len(inner) + 1 and (tree.left[inner] > inner).all(), "nodes")
    # Values that were converted, ignored or derived on the way in must agree with the file.
    require(write_nodes(tree, classes) == nodes, "nodes")
    return tree


def read_forks(nodes: list[Record], columns: list[Column]) -> Forks:
    asked = [(node.get("questions", []) + [None] * (1 + SURROGATES)) for node in nodes]
    splits = read_questions([records[0] for records in asked], columns)
    spare = [record for records in asked for record in records[1 : 1 + SURROGATES]]
    surrogates = read_questions(spare, columns) if any(spare) else None
    require(not splits.flipped.any(), "questions")
    require(not (surrogates and surrogates.asks_gap.any()), "questions")
    majority = [RIGHT if node.get("default") == SIDES[RIGHT] else LEFT for node in nodes]
    pairs = [node.get("neighbours", [np.nan] * 2) for node in nodes if "questions" in node]
    neighbours = np.array([[float(low), float(high)] for low, high in pairs]).reshape(-1, 2)
    return Forks(splits, surrogates, np.array(majority, dtype=np.int8), neighbours)


def read_questions(records: list[Record | None], columns: list[Column]) -> Questions:
    n, listed = len(records), []
    feature, threshold = np.full(n, NO_FEATURE, dtype=np.int64), np.full(n, np.nan)
    flipped, unlisted, asks_gap = np.zeros(n, bool), np.full(n, UNKNOWN, np.int8), np.zeros(n, bool)
    for q, record in enumerate(records):
        if record is None:
            continue
        require(record["column"] in range(len(columns)), "column")
        feature[q], column = record["column"], columns[record["column"]]
        require(column is not EMPTY, "column")
        if "missing" in record:
            asks_gap[q] = True
        elif isinstance(column, Categories) and not column.ordered:
            sides = {code: side for side, name in SIDES.items() for code in record[name]}
            require(sides and all(code in range(len(column.values)) for code in sides), "left")
            listed += [(q << 32) + 2 * code + side for code, side in sides.items()]
            unlisted[q] = RIGHT if record["rest"] else UNKNOWN
        else:
            threshold[q], flipped[q] = float(record["threshold"]), record["flipped"]
            require(threshold[q] < np.inf, "threshold")
            if isinstance(column, Categories):
                require(0 <= threshold[q] < len(column.values) - 1, "threshold")
    entries = np.array(sorted(listed), dtype=np.int64)
    return Questions(feature, threshold, flipped, unlisted, entries, asks_gap)


def read_parameters(model: Estimator, written: Record) -> None:
    given = {name: read_value(value) for name, value in written.items()}
    if isinstance(given.get("class_weight"), tuple):
        given["class_weight"] = dict(given["class_weight"])
    parameters.check_values(given, model._allowed)
    model.set_params(**given)


def read_pruning(model: Estimator, document: Record) -> None:
    model.alpha_, model._path = read_value(document["alpha"]), None
    require(model.alpha_ is None or model.alpha_ >= 0, "alpha")
    if path := document["pruning_path"]:
        model._path = PruningPath(**read_arrays(path, "alphas", "costs", "leaves"))
    if results := document["cv_results"]:
        model.cv_results_ = read_arrays(results, "alpha", "leaves", "loss", "se")
        # The loss of a document that names none.
        model._cv_loss = "error" if is_classifier(model) else "squared_error"
    if loss := document["cv_loss"]:
        require(loss in ("error", "gini", "entropy", "squared_error"), "cv_loss")
        model._cv_loss = loss


def read_arrays(table: Record, *names: str) -> dict[str, np.ndarray]:
    arrays = {
        name: np.array(read_value(table[name]), dtype=int if name == "leaves" else float)
        for name in names
    }
    require(all(array.shape == (len(table["leaves"]),) for array in arrays.values()), "leaves")
    return arrays
