"""A learner's folder: the lessons with blanks, and the learner's own package."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder import own_package, storage
from autograder.judge.reading.statements import statements
from autograder.syllabus import LESSONS, exercises, functions
from cartlib.i18n import _, set_language

RECORD = ".cartlib-workspace.json"
DEFAULT = Path("cartlib-workspace")


@dataclass
class WorkspaceRecord:
    """A workspace's stored settings. Progress is not a setting: it is the files in my_cartlib."""

    languages: list[str] = field(default_factory=list)
    """The languages of the notebooks. The first has plain file names, and the others a suffix."""
    language: str = "en"
    """The edition in use."""
    digests: dict[str, str] = field(default_factory=dict)
    """A digest of each notebook as we wrote it, to tell whether the learner has changed it."""


class Workspace:
    def __init__(self, folder: Path | None = None) -> None:
        """By default, the workspace around the current folder, or else ./cartlib-workspace."""
        package = own_package.find(Path.cwd())
        self.folder = folder or (package.parent if package else DEFAULT)
        self.package = self.folder / own_package.NAME
        advice = _("{path} is damaged. Delete it and run this command again; your work is kept.")
        self.record = (
            storage.load(self.folder / RECORD, WorkspaceRecord, advice) or WorkspaceRecord()
        )

    def fill(self, language: str | None = None, is_portable: bool = False) -> None:
        """Add missing files and refresh untouched files. The learner's work is left alone."""
        import nbformat

        from autograder.notebooks import editions

        self.record.language = language or self.record.language
        self.record.languages = list(dict.fromkeys([*self.record.languages, self.record.language]))
        set_language(self.record.language)
        self.offer(self.package / "__init__.py", own_package.INIT)
        for lesson in LESSONS:
            notebook = editions.notebook(lesson, "learner", is_portable=is_portable)
            self.offer(self.notebook(lesson), nbformat.writes(notebook))
        storage.save(self.folder / RECORD, self.record)

    def offer(self, path: Path, text: str) -> None:
        storage.offer(path, text, self.record.digests, path.name)

    def notebook(self, lesson: str) -> Path:
        is_first = self.record.languages[:1] in ([], [self.record.language])
        return self.folder / f"{lesson}{'' if is_first else f'.{self.record.language}'}.ipynb"

    def has_passed(self, exercise: str) -> bool:
        return own_package.file_of(self.package, exercise).exists() and not self.damage(exercise)

    def damage(self, exercise: str) -> str:
        """Why later lessons cannot load a saved function, and what to do. Empty if they can."""
        path = own_package.file_of(self.package, exercise)
        if not path.exists() or not (cause := why_unusable(path, exercise)):
            return ""
        notebook = self.notebook(functions()[exercise].lesson).name
        text = _('Mend the file, or run your `{name}` and `check("{name}")` again in {notebook}.')
        return f"{cause} {text.format(name=exercise, notebook=notebook)}"

    def next_exercise(self) -> str | None:
        return next((name for name in exercises() if not self.has_passed(name)), None)

    def next_lesson(self) -> str:
        """The first unfinished lesson or, when all are done, the last."""
        unfinished = (lesson for lesson in LESSONS if self.next_exercise() in exercises(lesson))
        return next(unfinished, list(LESSONS)[-1])


def why_unusable(path: Path, name: str) -> str:
    """The fault of a file that should define this name, or "". The file is not run."""
    try:
        source = path.read_text(encoding="utf-8")
        compile(source, path.name, "exec")
    except UnicodeError:
        return _("{path} is not saved as UTF-8.").format(path=path)
    except (SyntaxError, ValueError) as error:  # Python 3.11 gives ValueError for a null byte.
        return _("{path} has a syntax error: {error}.").format(path=path, error=error)
    is_defined = any(name in statement.binds for statement in statements(source))
    text = _("{path} no longer defines `{name}`.")
    return "" if is_defined else text.format(path=path, name=name)
