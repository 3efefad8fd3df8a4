"""The stand-in for `IPython.display`. It keeps displayed values as a notebook's outputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

DISPLAYED: list[dict[str, Any]] = []


@dataclass(frozen=True)
class HTML:
    html: str

    def _repr_html_(self) -> str:
        return self.html


def display(value: Any, metadata: dict[str, Any] | None = None) -> None:
    data = {"text/html": value._repr_html_()}
    DISPLAYED.append({"output_type": "display_data", "data": data, "metadata": metadata or {}})


def displayed_by(function: Callable[..., None], *arguments: str) -> list[dict[str, Any]]:
    DISPLAYED.clear()
    function(*arguments)
    return list(DISPLAYED)
