"""The script that loads every module a request may need.

The page keeps a snapshot of the result.
"""

import gc
import sys
from importlib import import_module
from pathlib import Path

# Importing this module would first load the autograder, which needs the module.
absent = sys.modules["autograder.site.browser.absent"] = type(sys)("autograder.site.browser.absent")
exec(Path("/course/autograder/site/browser/absent.py").read_bytes(), vars(absent))

with absent.overlooked():
    import_module("cartlib.draw").lesson_figures()
    import_module("cartlib.datasets")
    from autograder.site.browser.adapting import adapt
    from autograder.site.browser.requests import handle  # noqa: F401 - worker.js calls it
    from autograder.syllabus import functions

import_module("IPython.core.inputtransformer2")
adapt()
functions()
gc.freeze()
