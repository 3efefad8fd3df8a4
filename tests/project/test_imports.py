"""What using the library loads, and what it exports."""

import subprocess
import sys
from types import ModuleType

import cartlib
from autograder.syllabus import functions

USE_A_TREE = """
import sys
from cartlib import draw
from cartlib.estimators import TreeClassifier

tree = TreeClassifier(alpha="cv", cv=2).fit([[k] for k in range(12)], list("aaaaaabbbbbb"))
tree.draw(), tree.plot_cv(), tree.rules(), tree.explain([1]), draw.tree(tree.to_node())
hasattr(draw, "__wrapped__")
heavy = {"cartlib.draw.growing", "ipywidgets"}
print(sorted(heavy & set(sys.modules)))
from cartlib.draw import slider
print(sorted(heavy & set(sys.modules)), "class_bars" in dir(draw), hasattr(draw, "class_bar"))
"""


def test_using_a_tree_loads_no_lesson_figure_and_no_widget():
    printed = subprocess.check_output([sys.executable, "-c", USE_A_TREE], text=True)
    assert printed.splitlines()[-2:] == ["[]", "['cartlib.draw.growing', 'ipywidgets'] True False"]


def test_cartlib_exports_every_textbook_function_and_nothing_foreign():
    assert set(functions()) - set(vars(cartlib)) == set(), "Import these in cartlib/__init__.py."
    modules = [value for value in vars(cartlib).values() if isinstance(value, ModuleType)]
    assert all(module.__name__.startswith("cartlib.") for module in modules)
