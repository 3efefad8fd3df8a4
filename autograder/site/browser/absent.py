"""Letting our modules load without the packages that only some of their functions use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGES = "PIL babel cloudpickle fontTools ipywidgets matplotlib pandas psutil"
STYLE = "cartlib.graphics.style"
"""Our one module that only sets matplotlib up."""


class NotInBrowser(ModuleNotFoundError):
    """A function needs a package that the browser lacks."""


class Absent(ModuleType):
    """A missing module, or any name in such a module. It can be named, but not used."""

    is_loading = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_arguments: Any, **_options: Any) -> Any:
        if Absent.is_loading:
            return self
        package = self.__name__.partition(".")[0]
        raise NotInBrowser(f"No module named {package!r}", name=package)

    def __mro_entries__(self, _bases: tuple) -> tuple[type]:
        return (object,)

    def __or__(self, _other: Any) -> Any:
        return self

    __ror__ = __getitem__ = __or__


class AbsentFinder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_where: Any, **_target: Any) -> ModuleSpec | None:
        is_absent = name.partition(".")[0] in PACKAGES.split() or name == STYLE
        return ModuleSpec(name, self, is_package=True) if is_absent else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """An absent module has no code."""


@contextmanager
def overlooked() -> Iterator[None]:
    """Within the block, the missing packages can be imported. After the block, they cannot."""
    sys.meta_path.insert(0, finder := AbsentFinder())
    Absent.is_loading = True
    yield
    Absent.is_loading = False
    sys.meta_path.remove(finder)
    for name in [name for name, module in sys.modules.items() if isinstance(module, Absent)]:
        del sys.modules[name]
