"""The script that loads every module a request may need. The page keeps a snapshot of the result.

Our modules import packages that the browser lacks and that only some of their functions use. While
our modules load, each such package is an `Absent`.
"""

import gc
import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ABSENT = "PIL babel cloudpickle fontTools ipywidgets matplotlib pandas psutil"
STYLE = "cartlib.graphics.style"
"""Our one module that only sets matplotlib up."""


class Absent(ModuleType):
    """A missing module, or any name in such a module. After loading, calling one raises."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_arguments: Any, **_options: Any) -> Any:
        if FINDER in sys.meta_path:
            return self
        package = self.__name__.partition(".")[0]
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)

    def __mro_entries__(self, _bases: tuple) -> tuple[type]:
        return (object,)

    def __or__(self, _other: Any) -> Any:
        return self

    __ror__ = __getitem__ = __or__


class AbsentFinder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_where: Any, **_target: Any) -> ModuleSpec | None:
        is_absent = name.partition(".")[0] in ABSENT.split() or name == STYLE
        return ModuleSpec(name, self, is_package=True) if is_absent else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """An absent module has no code."""


sys.meta_path.insert(0, FINDER := AbsentFinder())
import_module("cartlib.draw").lesson_figures()
import_module("cartlib.datasets")
handle_request = import_module("autograder.site.browser.requests").handle_request  # For worker.js.
sys.meta_path.remove(FINDER)
for name in [name for name, module in sys.modules.items() if isinstance(module, Absent)]:
    del sys.modules[name]

import_module("IPython.core.inputtransformer2")
import_module("autograder.site.browser.adapting").adapt()
import_module("autograder.syllabus").functions()
gc.freeze()
