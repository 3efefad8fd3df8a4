"""A student's feedback: each question, their answer, the verdict and the marker's comment."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from autograder import storage
from autograder.classroom.assignment import Assignment, Part, Role
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outline import OutlineQuestion
from autograder.classroom.outputs import TEMPLATES
from autograder.classroom.platforms.platform import TIMESTAMP
from autograder.classroom.text import points
from autograder.rendering import markup
from cartlib.i18n import _

SECRET = "submission_secret.txt"


@dataclass(frozen=True)
class FeedbackBlock:
    """An answer, a verdict or a comment, as it is shown below a question."""

    style: str
    content: str
    label: str = ""
    score: str = ""


@dataclass(frozen=True)
class Section:
    question: OutlineQuestion
    score: str
    blocks: list[FeedbackBlock]


def feedback(assignment: Assignment, questions: list[OutlineQuestion], mark: Mark) -> str:
    sections = [section(question, mark) for question in questions]
    shown = [found for found in sections if found.score or found.blocks]
    return TEMPLATES.get_template("feedback.html").render(
        assignment=assignment, mark=mark, remarks=list(remarks(mark)), sections=shown
    )


def write_feedback(course: Course, assignment: Assignment, mark: Mark, page: str) -> None:
    """Lay a page out as `nbgrader release_feedback` needs it: under each notebook's name too."""
    name, student, time = assignment.name, mark.student, mark.receipt.time
    folder = course.folder("feedback", name, student)
    for stem in {name, *(notebook.name for notebook in assignment.notebooks)}:
        storage.write(folder / f"{stem}.html", page)
    sent = course.folder("submitted", name, student) / SECRET
    unguessable = storage.digest(course.settings.seed, name, student)
    secret = sent.read_bytes() if sent.is_file() else unguessable
    # `nbgrader generate_feedback` empties the folder, and copies these two files from autograded/.
    for place in (folder, course.folder("autograded", name, student)):
        storage.write(place / TIMESTAMP, f"{time} UTC" if time else "")
        storage.write(place / SECRET, secret)


def section(question: OutlineQuestion, mark: Mark) -> Section:
    comments = [
        FeedbackBlock("remark", markup.markdown(text), _("Your instructor's comment"))
        for part in question.parts
        if (text := mark.entry(part).manual_comment)
    ]
    if mark.score is None:  # Any answers and verdicts may be those of an earlier notebook.
        return Section(question, "", comments)
    blocks = [block for part in question.parts for block in blocks_of(question, part, mark)]
    return Section(question, score(question.graded, mark), blocks + comments)


def blocks_of(question: OutlineQuestion, part: Part, mark: Mark) -> Iterator[FeedbackBlock]:
    """A part's answer or visible tests, and the verdict on it."""
    own_score = score([part], mark) if len(question.graded) > 1 else ""
    answer, ruling = mark.result.answers.get(part.title), mark.result.rulings.get(part.title)
    if part.key in question.prefaces:
        yield FeedbackBlock("prose", question.prefaces[part.key])
    if part.role == Role.TEST:
        visible = part.cell["source"].strip()
        yield FeedbackBlock("code", visible and markup.code(visible), _("Tests"), own_score)
    elif answer and part.is_manual:
        shown = markup.markdown(answer, mark.result.pictures)
        yield FeedbackBlock("answer", shown, _("Your answer"), own_score)
    elif answer and part.role not in (Role.CHECK, Role.PROBLEM):  # Their rulings show the answers.
        yield FeedbackBlock("code", markup.code(answer), _("Your answer"))
    elif answer == "" and not ruling and part.key not in mark.result.doubts:
        yield FeedbackBlock("quiet", _("No answer."), score=own_score)
    if ruling and part.points is not None:
        if mark.may_see(part, ruling):
            yield FeedbackBlock("verdict", Markup(ruling.html))
        else:
            text = _("The working is not shown, because it is not certain that `{id}` is your id.")
            yield FeedbackBlock("quiet", markup.line(text.format(id=ruling.id.replace("`", ""))))
        if mark.is_by_hand(part):
            yield FeedbackBlock("quiet", _("Your instructor set this mark by hand."))


def score(parts: list[Part], mark: Mark) -> str:
    graded = [part for part in parts if part.points is not None]
    scores = [mark.parts.get(part.key) for part in graded]
    if None in scores:
        return _("not marked yet")
    out_of = sum(part.points or 0 for part in graded)
    return f"{points(sum(filter(None, scores)))} / {points(out_of)}" if graded else ""


def remarks(mark: Mark) -> Iterator[str]:
    """The remarks for a student on the mark as a whole."""
    if mark.score is None:
        text = _("This has no mark yet, because it could not be graded. {cause}")
        yield text.format(cause=mark.receipt.fault or mark.result.fault)
    if mark.is_pending:
        yield _("This is not your final mark: your instructor has more to read.")
    if mark.is_late:
        yield _("Late.")
    if mark.penalty:
        text = _("The penalty of {points} is taken off the total.")
        yield text.format(points=points(mark.penalty))
    yield from mark.receipt.notes
