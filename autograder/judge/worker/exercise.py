"""The surroundings of a student's function in an exercise, and the calls on its cases."""

import io
import json
import pickle
import sys
from base64 import b64decode
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import cartlib
from autograder.judge.worker import case_functions
from autograder.judge.worker.calls import Call, Forbidden, Sink, call, quietly
from autograder.judge.worker.notebook import ANNOTATIONS, ImitationNotebook
from autograder.judge.worker.values import Raised, encode

PACKAGES = ("numpy", "pandas", "dateutil", "pytz", "tzdata", "six")
"""What an exercise may import besides the standard library: NumPy, pandas and its needs."""
TEXTBOOK = [module for name, module in sys.modules.items() if name.startswith("cartlib.textbook.")]
TEXTBOOK_USERS = [vars(module) for module in (cartlib, case_functions, *TEXTBOOK)]
"""The namespaces that may hold a textbook function."""


class Gate(MetaPathFinder):
    """Refuses imports beyond PACKAGES. All of cartlib that students may use is loaded by now."""

    def find_spec(self, name: str, *_where: Any, **_target: Any) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_standard = top in sys.stdlib_module_names or top.startswith("_sysconfigdata")
        if is_standard or top in (*PACKAGES, "cloudpickle"):
            return None
        raise Forbidden(f"No module named {name!r}", name=name)


class Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return getattr(sys.modules["my_cartlib"], name)


def exercise_notebook(task: Mapping[str, Any]) -> ImitationNotebook:
    """Annotations are left unread, so that an unknown name in an annotation does no harm."""
    fill_in_textbook(task["textbook"])
    provide_own_package(task["package"])
    provide_blank_drawing()
    sys.meta_path.insert(0, Gate())
    return ImitationNotebook({"__name__": "__main__"}, ANNOTATIONS, lambda: quietly(Sink()))


def fill_in_textbook(sources: Mapping[str, str]) -> None:
    """A worker's textbook is all blank. Its job brings the functions that precede the exercise."""
    for name, source in sources.items():
        blank = getattr(cartlib, name)
        home = vars(sys.modules[blank.__module__])
        exec(compile(source, home["__file__"], "exec"), home)
        for namespace in TEXTBOOK_USERS:
            if namespace.get(name) is blank:
                namespace[name] = home[name]


def provide_own_package(sources: Mapping[str, str]) -> None:
    """A `my_cartlib` that has these functions in place of cartlib's."""

    @cache
    def load(name: str) -> Any:
        if name not in sources:
            return getattr(cartlib, name)
        module = sys.modules[f"my_cartlib.my_{name}"] = ModuleType(f"my_cartlib.my_{name}")
        exec(compile(sources[name], f"my_{name}.py", "exec", ANNOTATIONS), vars(module))
        return getattr(module, name)

    sys.modules["my_cartlib"] = ModuleType("my_cartlib")
    vars(sys.modules["my_cartlib"]).update(__getattr__=load)


def provide_blank_drawing() -> None:
    """A function may draw as it goes. Nobody sees a drawing here, so each comes out empty."""

    def load(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_arguments, **_options: ""

    sys.modules["cartlib.draw"] = vars(cartlib)["draw"] = ModuleType("cartlib.draw")
    vars(sys.modules["cartlib.draw"]).update(__getattr__=load)


def load_snapshot(snapshot: Mapping[str, Any], notebook: ImitationNotebook) -> bool:
    """Load a kernel's objects. Returns False if they need something that a worker lacks."""
    try:
        notebook.namespace |= Unpickler(io.BytesIO(b64decode(snapshot["pickled"]))).load()
    except Exception:
        return False
    notebook.files |= snapshot["files"]
    return True


def answers(task: Mapping[str, Any], notebook: ImitationNotebook) -> Iterator[list[Any]]:
    """The `Call` on each case, as JSON data."""
    for name in notebook.namespace.keys() & task["own"]:
        # The cases pass this function as an argument, and in a handout cartlib's is blank.
        setattr(sys.modules[getattr(cartlib, name).__module__], name, notebook.namespace[name])
    # The name is looked up at each call, so that a missing name is reported like any other error.
    function = eval(f"lambda *arguments: {task['name']}(*arguments)", notebook.namespace)
    for number, inputs in enumerate(task["cases"], start=1):
        one_pass = task["one_pass"] and number == len(task["cases"])
        done = call(function, json.loads(inputs), task["calls"], notebook.files, one_pass)
        if isinstance(done.answer, Raised):
            done = Call(notebook.cause_of(done.answer))
        yield [encode(done.answer), done.printed, done.changed]
