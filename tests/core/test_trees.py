"""Nodes and their text, the data sets, and the refusal of bad input."""

import copy
import dataclasses

import numpy as np
import pandas as pd
import pytest

import cartlib
from cartlib import Limits, MultiNode, Node, Split, as_text, datasets

LEAF = Node(1, 0.0, 0.0)


def stump(split, value=0.0):
    return Node(2, value, 1.0, split, Node(1, value, 0.0), LEAF)


def test_a_tree_prints_as_an_outline():
    tree = Node(3, 1.0, 2.5, Split(0, 1700000030.0), stump(Split(1, categories={"b", "a"})), LEAF)
    assert as_text(tree, ["time", "kind"]).splitlines() == [
        "time ≤ 1700000030?  (n = 3, cost = 2.5)",
        "├─ yes: kind ∈ {a, b}?  (n = 2, cost = 1)",
        "│  ├─ yes: → 0  (n = 1, cost = 0)",
        "│  └─ no: → 0  (n = 1, cost = 0)",
        "└─ no: → 0  (n = 1, cost = 0)",
    ]


def very_deep_tree():
    tree = LEAF
    for depth in range(1500):
        tree = Node(depth + 2, 0.0, 1.0, Split(0, depth), LEAF, tree)
    return tree


def test_a_very_deep_tree_compares_and_prints():
    tree = very_deep_tree()
    assert tree == copy.copy(tree) != tree.right
    assert len(str(tree).splitlines()) == 3001


def test_nodes_cannot_be_changed():
    many = MultiNode(2, "a", 1.0, 0, {"u": MultiNode(2, "a", 1.0)})
    assert copy.deepcopy(many) == many
    with pytest.raises(dataclasses.FrozenInstanceError):
        LEAF.value = 1
    with pytest.raises(TypeError):
        many.children["v"] = many


@pytest.mark.parametrize(
    ("load", "shape", "credit"),
    [
        (datasets.loan, (15, 4), "Li Hang"),
        (datasets.regression_split, (6, 2), "第二十课"),
        (datasets.pruning_t0, (20, 2), "第二十课"),
        (datasets.boosting_example, (10, 1), "Li Hang"),
        (datasets.penguins, (333, 7), "Gorman"),
        (datasets.abalone, (4177, 8), "CC BY 4.0"),
        (datasets.breast_cancer, (569, 30), "Wolberg"),
        (datasets.wine, (178, 13), "Forina"),
    ],
)
def test_a_data_set_has_its_rows_and_its_credit(load, shape, credit):
    assert load().X.shape == shape
    assert credit in load().credit


def test_the_loan_table_speaks_chinese():
    cartlib.set_language("zh")
    loan = datasets.loan()
    assert loan.features == ["年龄", "有工作", "有自己的房子", "信贷情况"]
    assert loan.X[0].tolist() == ["青年", "是", "是", "一般"]


def test_credits_agree_with_the_notice_that_ships_with_the_data():
    rows = (datasets.DATA / "CREDITS.md").read_text(encoding="utf-8").splitlines()[4:]
    cells = [row.removeprefix("| ").split(" | ") for row in rows]
    assert {c[0].removesuffix(".csv"): f"{c[3]} ({c[2]})" for c in cells} == datasets.CREDITS


@pytest.mark.parametrize(
    "load", [datasets.penguins, datasets.abalone, datasets.breast_cancer, datasets.wine]
)
def test_a_translated_table_differs_only_in_its_words(load):
    cartlib.set_language("zh")
    english, chinese = load(), load().translated()
    assert chinese.frame.columns.is_unique
    assert chinese.target == chinese.frame.columns[english.frame.columns.get_loc(english.target)]
    for old, new in zip(english.frame, chinese.frame, strict=True):
        assert old.isascii() and not new.isascii()
        before, after = english.frame[old], chinese.frame[new]
        assert before.factorize()[0].tolist() == after.factorize()[0].tolist()
        assert not any(isinstance(cell, str) and cell.isascii() for cell in after)


def test_a_translated_table_keeps_its_gaps():
    cartlib.set_language("zh")
    penguins = datasets.penguins(complete=False).select("sex").translated()
    assert penguins.frame["性别"].isna().sum() == 11
    assert penguins.frame.iloc[0].tolist() == ["雄性", "阿德利企鹅"]


def test_a_list_of_text_and_numbers_keeps_its_numbers():
    tree = cartlib.grow_tree([["u", 9], ["u", 10]], [0, 1], categorical=[0])
    assert tree.split == Split(1, threshold=9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cartlib.gini([]), "y is empty"),
        (lambda: cartlib.gini([1, "1"]), "mixes text and numbers"),
        (lambda: cartlib.gini(pd.Series(["a", pd.NA], dtype="string")), "y has a missing value"),
        (lambda: cartlib.leaf_value([1, np.nan]), "y has a missing value"),
        (lambda: cartlib.leaf_value(["a"]), "y must hold finite numbers"),
        (lambda: cartlib.split_loss([1, 2], [1], 1), r"len\(x\) = 2, len\(y\) = 1"),
        (lambda: cartlib.find_split([1, 2], [1, 2]), "X must be a 2-D array"),
        (lambda: cartlib.find_split([[1], [None]], [1, 2]), "X has a missing value"),
        (lambda: cartlib.grow_tree([["u"], ["v"]], [1, 2]), "Column 0 of X holds text"),
        (lambda: cartlib.grow_tree([[1], [2]], [1, 2], categorical=[True]), "column numbers"),
        (lambda: cartlib.predict_one(LEAF, [np.nan]), "row has a missing value"),
        (lambda: cartlib.tree_cost(LEAF, -1), "alpha must be at least 0"),
        (lambda: cartlib.link_strength(LEAF), "leaf"),
        (lambda: Limits(max_depth=-1), "max_depth must be at least 0"),
        (lambda: Split(0), "threshold= or categories="),
        (lambda: Node(1, 0, 0, Split(0, 1)), "all of split, left and right"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
