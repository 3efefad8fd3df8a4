"""A fitted tree or forest as a JSON document."""

import json
from collections.abc import Mapping
from math import isnan
from numbers import Real
from typing import Any

from sklearn.utils.validation import check_is_fitted

from cartlib.engine.tree import ArrayTree
from cartlib.estimators.base import Estimator
from cartlib.estimators.export.json_values import write_column, write_float, write_value
from cartlib.estimators.export.questions import SIDES, NodeQuestion, questions_of

TREE, FOREST, VERSION = "cartlib-tree", "cartlib-forest", 1


def tree_json(model: Estimator) -> str:
    table = write_table_facts(model)
    nodes = write_nodes(model.tree_, table["classes"])
    history = {
        "target": model._target,
        "parameters": write_parameters(model),
        "alpha": write_value(model.alpha_),
        "pruning_path": write_arrays(model._path and vars(model._path)),
        "cv_results": write_arrays(getattr(model, "cv_results_", None)),
        "cv_loss": getattr(model, "_cv_loss", None),
    }
    return document_text(TREE, table | {"nodes": nodes} | history)


def forest_json(model: Estimator) -> str:
    table = write_table_facts(model)
    trees = [
        {"seed": member.random_state, "nodes": write_nodes(member.tree_, table["classes"])}
        for member in model.estimators_
    ]
    history = {"parameters": write_parameters(model), "oob_error": write_value(model.oob_error_)}
    return document_text(FOREST, table | {"votes": model._counts_votes, "trees": trees} | history)


def document_text(name: str, parts: dict[str, Any]) -> str:
    document = {"format": name, "version": VERSION} | parts
    return json.dumps(document, allow_nan=False, check_circular=False, separators=(",", ":"))


def write_table_facts(model: Estimator) -> dict[str, Any]:
    """The training table's columns and classes."""
    check_is_fitted(model)
    schema = model._schema
    classes = write_value(tuple(model.classes_)) if hasattr(model, "classes_") else None
    columns = [
        {"name": write_value(label)} | write_column(column)
        for label, column in zip(schema.labels, schema.columns, strict=True)
    ]
    return {"named": schema.named, "columns": columns, "classes": classes}


def write_nodes(tree: ArrayTree, classes: list[Any] | None) -> list[dict[str, Any]]:
    facts = {
        "prediction": [classes[k] if classes else k for k in tree.prediction.tolist()],
        "rows": tree.n.tolist(),
        "weight": tree.weight.tolist(),
        "impurity": tree.impurity.tolist(),
        "cost": tree.cost.astype(float).tolist(),
    } | ({"class_weights": tree.value.astype(float).tolist()} if classes else {})
    nodes = [dict(zip(facts, row, strict=True)) for row in zip(*facts.values(), strict=True)]
    majority, pairs = tree.forks.majority.tolist(), tree.forks.neighbours.tolist()
    for k, (t, questions) in enumerate(questions_of(tree.forks).items()):
        nodes[t] |= {
            "questions": [write_question(question) for question in questions],
            "default": SIDES[majority[t]],
            "left": 2 * k + 1,
            "right": 2 * k + 2,
        }
        if questions[0].threshold is not None and not isnan(pairs[k][0]):
            nodes[t]["neighbours"] = [write_float(x) for x in pairs[k]]
    return nodes


def write_question(question: NodeQuestion) -> dict[str, Any]:
    asked: dict[str, Any] = {"left": question.left, "right": question.right, "rest": question.rest}
    if question.missing:
        asked = {"missing": True}
    elif question.threshold is not None:
        asked = {"threshold": write_float(question.threshold), "flipped": question.flipped}
    return {"column": question.column} | asked


def write_parameters(model: Estimator) -> dict[str, Any]:
    """A splitter or a RandomState is code, and is left out."""
    return {
        name: write_value(tuple(value.items()) if isinstance(value, Mapping) else value)
        for name, value in model.get_params(deep=False).items()
        if value is None or isinstance(value, str | Real | Mapping)
    }


def write_arrays(table: Any) -> dict[str, list[Any]] | None:
    return table and {name: write_value(tuple(values)) for name, values in table.items()}
