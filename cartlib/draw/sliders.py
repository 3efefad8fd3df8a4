"""A slider over pictures, which leaves a still picture for readers without a kernel."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import ipywidgets
from IPython.display import display

from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

__all__ = ["slider"]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# A widget ends with its kernel. JupyterLab then shows "model not found" in its place, and never
# the still in the same output. So the next output holds a hidden spare, and these rules show
# the spare instead of a slider that has no picture.
SPARE_STYLE = """<style>
.jp-OutputArea-child:not(:has(img)):has(+ * .cartlib-spare) { display: none }
.jp-OutputArea-child:not(:has(img)) + * .cartlib-spare { display: block !important }
</style>"""


@dataclass(frozen=True)
class WidgetWithStill:
    """A widget and a still picture in one output. A viewer without a kernel shows the still."""

    widget: ipywidgets.Widget
    still: Any
    """A Picture, or a page that holds a picture."""
    note: str
    """The note above the still, once the widget has ended."""

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = self.still._repr_mimebundle_()
        # Under ipywidgets 7, which Colab has, the widget cannot be asked for its view.
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        return bundle | {WIDGET_VIEW: view}, metadata

    def _ipython_display_(self) -> None:
        bundle, metadata = self._repr_mimebundle_()
        display(bundle, metadata=metadata, raw=True)
        display({"text/html": self.spare()}, raw=True)

    def spare(self) -> str:
        content = f"<p>{self.note}</p>{self.still.html}"
        return f'{SPARE_STYLE}<div class="cartlib-spare" style="display:none">{content}</div>'


def slider(
    draw: Callable[[Any], Picture],
    values: Iterable[Any],
    label: str,
    start: int = 0,
    describe: Callable[[Any], str] = number,
) -> WidgetWithStill:
    """Show draw(value) under a slider over the values. The still picture is of values[start]."""
    stops = list(values)
    picture_at = cache(lambda k: draw(stops[k]))
    options = [(describe(value), k) for k, value in enumerate(stops)]
    handle = ipywidgets.SelectionSlider(
        options=options, index=start % len(stops), description=label
    )
    handle.style.description_width = "initial"
    handle.layout.width = "36em"
    view = ipywidgets.HTML(picture_at(handle.value).html)
    handle.observe(lambda change: view.set_trait("value", picture_at(change.new).html), "value")
    note = _("Run this cell to bring back its slider.")
    return WidgetWithStill(ipywidgets.VBox([handle, view]), picture_at(handle.value), note)
