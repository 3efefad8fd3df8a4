"""Runs once inside Pyodide. Every worker starts from a snapshot of the memory after that."""

import importlib
import sys
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

MODULES = """
    numpy numpy.fft numpy.linalg numpy.ma numpy.random numpy.typing
    __future__ ast base64 bisect collections contextvars copy csv dataclasses decimal
    fractions functools gettext heapq inspect itertools json linecache math numbers operator pickle
    pkgutil random runpy statistics string textwrap traceback typing unicodedata zipfile
    encodings.cp437 importlib.abc
"""
"""What workers and most students import. Any other module is compiled when it is asked for."""


class Extensions(MetaPathFinder):
    """Finds NumPy's compiled modules, which `start.mjs` has linked."""

    def find_spec(self, name: str, *_where: object, **_target: object) -> ModuleSpec | None:
        path = Path("/extensions", f"{name}.so")
        return spec_from_file_location(name, path) if path.exists() else None


sys.dont_write_bytecode = True
sys.meta_path.insert(0, Extensions())
sys.path.append("/site-packages/numpy.zip")
for module in MODULES.split():
    importlib.import_module(module)
