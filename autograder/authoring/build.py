"""Running the worked edition of a lesson, and storing it with its outputs."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from autograder.notebooks import editions
from cartlib.draw.sliders import SPARE_STYLE, WIDGET_VIEW
from cartlib.i18n import get_language


def worked_path(lesson: str) -> Path:
    folder = editions.SOURCES.parent
    return (folder if get_language() == "en" else folder / get_language()) / f"{lesson}.ipynb"


def build(lesson: str) -> Path:
    """Write a worked notebook in the current language. The same source gives the same file."""
    import cartlib.engine.loops  # noqa: F401 - compile now, or the notice of compiling would be stored

    path, notebook = worked_path(lesson), editions.notebook(lesson, "worked")
    path.parent.mkdir(exist_ok=True)
    metadata = notebook.metadata.copy()
    client = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.execute(cwd=str(path.parent))
    notebook.metadata = metadata
    for cell in notebook.cells:
        drop_widgets(cell)
    nbformat.write(notebook, path)
    return path


def drop_widgets(cell: NotebookNode) -> None:
    """A stored slider has no kernel behind it, so only its still picture stays."""
    for output in list(cell.get("outputs", [])):
        data = output.get("data", {})
        data.pop(WIDGET_VIEW, None)
        if data.get("text/html", "").startswith(SPARE_STYLE):
            cell.outputs.remove(output)
