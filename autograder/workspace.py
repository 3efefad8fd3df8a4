"""A learner's folder: the lessons with blanks, and the learner's own package."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from autograder import own_package, storage
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import _, set_language

RECORD = ".cartlib-workspace.json"
DEFAULT = Path("cartlib-workspace")


@dataclass
class Record:
    """What a workspace stores about itself. Progress is not here: it is what my_cartlib holds."""

    languages: list[str] = field(default_factory=list)
    """The editions that it holds. The first has plain file names, and the others a suffix."""
    language: str = "en"
    """The edition in use."""
    digests: dict[str, str] = field(default_factory=dict)
    """Each notebook as we wrote it, to tell whether the learner has touched it since."""


class Workspace:
    def __init__(self, folder: Path | None = None) -> None:
        """The workspace in a folder. By default, the one that we are in, or ./cartlib-workspace."""
        package = own_package.find(Path.cwd())
        self.folder = folder or (package.parent if package else DEFAULT)
        self.package = self.folder / own_package.NAME
        advice = _("{path} is damaged. Delete it and run `cartlib learn`; your work is kept.")
        self.record = storage.load(self.folder / RECORD, Record, advice) or Record()

    def fill(self, language: str | None = None) -> None:
        """Add what is missing and refresh what is untouched. The learner's work is left alone."""
        import nbformat

        from autograder import editions

        self.record.language = language or self.record.language
        self.record.languages = list(dict.fromkeys([*self.record.languages, self.record.language]))
        set_language(self.record.language)
        self.offer(self.package / "__init__.py", own_package.INIT)
        for lesson in LESSONS:
            self.offer(self.notebook(lesson), nbformat.writes(editions.notebook(lesson, "learner")))
        storage.save(self.folder / RECORD, self.record)

    def offer(self, path: Path, text: str) -> None:
        digests = self.record.digests
        if not path.exists() or storage.digest(path.read_bytes()) == digests.get(path.name):
            storage.write(path, text)
            digests[path.name] = storage.digest(text.encode())

    def notebook(self, lesson: str) -> Path:
        is_first = self.record.languages[:1] in ([], [self.record.language])
        return self.folder / f"{lesson}{'' if is_first else f'.{self.record.language}'}.ipynb"

    def has_passed(self, exercise: str) -> bool:
        return own_package.file_of(self.package, exercise).exists()

    def next_exercise(self) -> str | None:
        return next((name for name in exercises() if not self.has_passed(name)), None)

    def next_lesson(self) -> str:
        """The first unfinished lesson or, when all are done, the last."""
        unfinished = (lesson for lesson in LESSONS if self.next_exercise() in exercises(lesson))
        return next(unfinished, list(LESSONS)[-1])

    def launch(self) -> None:
        """Run JupyterLab here, on the next lesson, until it is stopped."""
        from jupyterlab.labapp import LabApp

        os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # The kernel must be this Python.
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={self.folder.resolve()}",
                f"--LabApp.default_url=/lab/tree/{self.notebook(self.next_lesson()).name}",
                "--allow-root",  # In a container, the learner often is root.
            ]
        )
