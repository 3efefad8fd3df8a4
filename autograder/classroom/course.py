"""A course: an nbgrader folder, with a secret seed and cartlib's store in it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, cast

from filelock import FileLock, Timeout
from traitlets.config.loader import Config, PyFileConfigLoader

from autograder import storage
from autograder.classroom.store import STORE, Store
from autograder.errors import UserError
from autograder.judge.running.sandboxes import Sandbox, best_at_hand
from autograder.syllabus import LESSONS
from cartlib.i18n import _, set_language

if TYPE_CHECKING:  # nbgrader takes a second to load. A run with nothing to do is spared the wait.
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

SETTINGS = "cartlib-course.json"
CONFIG = "nbgrader_config.py"

Step = Literal["source", "release", "submitted", "autograded", "feedback"]


@dataclass
class Settings:
    language: str
    seed: int
    """Draws the hidden cases, and the numbers of the problems."""
    digests: dict[str, str] = field(default_factory=dict)
    """A digest of each source notebook as we wrote it, to detect the instructor's edits."""


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        """Open a course, and switch to its language. nbgrader passes the config it has loaded."""
        if not ((root / SETTINGS).exists() and (root / CONFIG).exists()):
            text = _("{folder} is not a course. Go to one, or make one with `cartlib teach DIR`.")
            raise UserError(text.format(folder=root))
        self.root = root.resolve()
        self.config, self.store = config or read_config(self.root), Store(self.root / STORE)
        if storage.is_older(root / SETTINGS, Settings):
            from autograder.classroom.migrate import migrate

            with self.lock():
                migrate(self.root / SETTINGS, self.directory)
        advice = _("{path} is damaged. It holds the secret seed, so restore it from a backup.")
        self.settings = cast(Settings, storage.load(root / SETTINGS, Settings, advice))
        set_language(self.settings.language)

    @cached_property
    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config, root=str(self.root))

    @classmethod
    def here(cls) -> Self:
        """The course that holds the working directory."""
        folders = [Path.cwd(), *Path.cwd().parents]
        return cls(next((folder for folder in folders if (folder / SETTINGS).exists()), Path.cwd()))

    @property
    def sandbox(self) -> Sandbox:
        match self.config.Cartlib.get("sandbox", True):
            case True:
                return best_at_hand()
            case False:
                return Sandbox.NONE
            case "wasm":
                return Sandbox.WASM
        raise UserError(_('`c.Cartlib.sandbox` must be True, "wasm" or False.'))

    def assignment(self, name: str) -> str:
        """The assignment that a name means. A shell may have completed the name to a path."""
        found, known = Path(name).name, self.assignment_names()
        if found in LESSONS and not self.notebook("source", found).exists():
            text = _("{path} is missing. Run `cartlib teach` on this course to add it.")
            raise UserError(text.format(path=self.notebook("source", found)))
        if found in known:
            return found
        if found and self.folder("source", found).is_dir():
            text = _("{folder} has no notebook. Put the assignment's notebooks directly in it.")
            raise UserError(text.format(folder=self.folder("source", found)))
        nearest = get_close_matches(found, [*known, *LESSONS], n=1, cutoff=0)[0]
        text = _("There is no assignment called {name}. Did you mean {nearest}?")
        raise UserError(text.format(name=name, nearest=nearest))

    def assignment_names(self) -> list[str]:
        """The name of each folder in source/ that has a notebook."""
        folders = self.folder("source", ".").glob("[!.]*")
        return sorted(folder.name for folder in folders if self.notebook_names(folder.name))

    def folder(self, step: Step, assignment: str, student: str = ".") -> Path:
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, storage.on_disk(student), assignment))

    def notebook(self, step: Step, assignment: str, student: str = ".", name: str = "") -> Path:
        """One of an assignment's notebooks: by default, the one named like the assignment."""
        return self.folder(step, assignment, student) / f"{name or assignment}.ipynb"

    def notebook_names(self, assignment: str) -> list[str]:
        """The notebooks in an assignment's source, starting with any of the same name."""
        stems = [path.stem for path in self.folder("source", assignment).glob("[!.]*.ipynb")]
        return sorted(stems, key=lambda stem: (stem != assignment, stem))

    def feedback(self, assignment: str, student: str) -> Path:
        return self.notebook("feedback", assignment, student).with_suffix(".html")

    def grades(self, assignment: str) -> Path:
        return self.root / "grades" / assignment

    def superseded(self, assignment: str, student: str) -> Path:
        return self.root / "superseded" / storage.on_disk(student) / assignment

    def withdrawn(self, assignment: str, student: str, number: int) -> Path:
        return self.root / "withdrawn" / assignment / storage.on_disk(student) / f"{number:03}"

    def records(self, assignment: str) -> Path:
        """The folder of an assignment's problem pools, and of caches that may be deleted."""
        return self.root / "records" / assignment

    def resources(self, assignment: str, notebook: str, **more: str) -> dict[str, dict[str, str]]:
        """The resources that nbgrader's preprocessors need for a notebook."""
        about = {"assignment": assignment, "notebook": notebook, "db_url": self.directory.db_url}
        return {"nbgrader": about | more}

    def gradebook(self) -> AbstractContextManager["Gradebook"]:
        from autograder.classroom.gradebook.entries import open_gradebook

        return open_gradebook(self.directory)

    def lock(self) -> AbstractContextManager[Any]:
        """Lock the course against other writers, at most until this process ends."""
        try:
            return FileLock(self.root / ".lock").acquire(timeout=0)
        except Timeout as error:
            text = _("Another run is already at work in {folder}. Wait for it to finish.")
            raise UserError(text.format(folder=self.root)) from error
        except OSError as error:
            text = _("{folder} cannot be written to ({error}). Work in a copy that can.")
            raise UserError(text.format(folder=self.root, error=error.strerror)) from error

    @contextmanager
    def locked(self) -> Iterator["Gradebook"]:
        """Hold the lock, with the gradebook open and known to take changes."""
        from autograder.classroom.gradebook.entries import check_writable

        with self.lock(), self.gradebook() as gradebook:
            check_writable(gradebook)
            yield gradebook


def read_config(root: Path) -> Config:
    try:
        return PyFileConfigLoader(CONFIG, path=str(root)).load_config()
    except Exception as error:
        text = _("{path} has an error: {error}")
        raise UserError(text.format(path=root / CONFIG, error=error)) from error
