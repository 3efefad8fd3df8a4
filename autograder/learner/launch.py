"""Starting JupyterLab as a learner should see it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder import storage

LOCALES = {"en": "en", "zh": "zh_CN"}


def run_jupyterlab(notebook: Path, language: str) -> None:
    """Run JupyterLab in the notebook's folder, with the notebook open, until it is stopped."""
    from jupyterlab.labapp import LabApp

    compile_in_background()
    # The settings are for this run alone: an instructor's `jupyter lab` needs nbgrader's menus.
    with TemporaryDirectory(prefix="cartlib-jupyter-") as config:
        write_settings(Path(config), language)
        paths = [config, os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
        os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # The kernel must be this Python.
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={notebook.parent.resolve()}",
                f"--LabApp.default_url=/lab/tree/{notebook.name}",
                "--allow-root",  # In a container, the learner often is root.
            ]
        )


def compile_in_background() -> None:
    """Have the tree library ready by the time that a lesson needs it."""
    command, quiet = [sys.executable, "-P", "-c", "import cartlib.engine.loops"], subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


def write_settings(config: Path, language: str) -> None:
    """Hide nbgrader's buttons and menus, and put JupyterLab in the lessons' language."""
    page = {"disabledExtensions": {"@jupyter/nbgrader": True}}
    defaults = {"@jupyterlab/translation-extension:plugin": {"locale": LOCALES[language]}}
    storage.write(config / "labconfig" / "page_config.json", json.dumps(page))
    storage.write(config / "labconfig" / "default_setting_overrides.json", json.dumps(defaults))
