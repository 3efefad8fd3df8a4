"""Marking one student's answers to a problem, from its pool. None of their code is run.

The notebook's outputs never earn a mark. They can only send the answers to a person.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Notebook, Part, Role
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.given import Given
from autograder.classroom.pictures import as_dict
from autograder.classroom.problem_pools import Pool, read_pool
from autograder.classroom.records import Result, Ruling, clipped
from autograder.judge.bank import Question
from autograder.judge.reading.cells import UNREADABLE, as_python, parse
from autograder.judge.report import Report
from autograder.notebooks.problem_cells import ANSWERS, SHOWS
from autograder.notebooks.saved import SavedCell, dig
from autograder.problems import display, typed, variants
from autograder.problems.marking import Marking, mark
from autograder.problems.problem import Problem
from cartlib.i18n import _

DECIMAL_COMMA = re.compile(r"^.*\d[,，]\d.*", re.MULTILINE)


@dataclass(frozen=True)
class MarkedProblem:
    ruling: Ruling
    work: str
    """The student's id and cells, as code."""
    doubt: str = ""
    """Why a person must look before the ruling's points count."""


@dataclass(frozen=True)
class MarkedBlank:
    letter: str
    answer: str | None
    marking: Marking
    is_sure: bool

    @property
    def verdict(self) -> Report:
        if self.answer is None:
            return Report(_("Your answer could not be read as a number."))
        if not self.answer:
            return Report(_("No answer."), "not_started")
        text = _("You answered `{answer}`. {reply}")
        is_right = self.marking.status == "right"
        reply = _("That is right.") if is_right else self.marking.advice
        look = "passed" if is_right else "failed"
        return Report(text.format(answer=self.answer, reply=reply), look)


def add_problems(
    result: Result,
    notebook: Notebook,
    found: StudentNotebook,
    pools: Mapping[str, Path],
    student: str,
) -> None:
    for part in (part for part in notebook.parts if part.role == Role.PROBLEM):
        pool = read_pool(pools[part.kind])
        marked = mark_problem(pool, part.points or 0, found.cells, storage.from_disk(student))
        result.answers[part.key], result.rulings[part.key] = marked.work, marked.ruling
        result.typed_id = [result.typed_id, *typed_ids(found.cells)][-1]
        if marked.doubt:
            result.doubts[part.key] = marked.doubt
        elif marked.ruling.status == "not_started":
            look_around(result, part, notebook, found.cells)


def look_around(result: Result, part: Part, notebook: Notebook, cells: list[SavedCell]) -> None:
    """An unanswered problem gets 0 only if it is in the notebook, with no number typed nearby."""
    places = [k for k, cell in enumerate(cells) if belongs(cell, part)]
    if not places:
        text = _("The problem is not in the notebook, which may be a public edition or an old one.")
        result.doubts[part.key] = text
        return
    others = {other.id for other in notebook.parts} - {part.id}
    near = sorted({n for k in places for n in (k, k + 1) if n < len(cells)})
    near = [k for k in near if cells[k].label not in others]
    handed_out = {cell["source"] for cell in notebook.cells}
    if changed := [k for k in near if cells[k].text not in handed_out]:
        given = Given(notebook, cells)
        stray = [cells[k].text for k in changed if any(map(str.isdigit, given.typed(k)))]
        if stray:
            result.doubts[part.key] = _("There are numbers beside the blanks, but none in them.")
            texts = dict.fromkeys([result.answers[part.key], *stray])
            result.answers[part.key] = clipped("\n\n".join(texts))


def belongs(cell: SavedCell, part: Part) -> bool:
    """Does the cell show the part's problem, or take its answers?"""
    kinds = SHOWS.findall(cell.text) + ANSWERS.findall(cell.text) if part.kind in cell.text else []
    return cell.label == part.id or part.kind in kinds


def typed_ids(cells: Sequence[SavedCell]) -> list[str]:
    """The different ids that a notebook gives. There should be one."""
    ids = [id for cell in cells if cell.is_code for id in typed.ids_in(cell.text)]
    return list({variants.plain_id(id): id for id in ids}.values())


def mark_problem(
    pool: Pool, points: float, cells: Sequence[SavedCell], student: str
) -> MarkedProblem:
    """Mark a notebook's cells. `student` is the id to try if the notebook has none."""
    ids, shown = typed_ids(cells), list(shown_variants(cells, pool.kind))
    own = [cell.text for cell in cells if pool.kind in ANSWERS.findall(cell.text)]
    readings = [typed.answers_in(text, pool.kind) for text in own]
    tries = [answers for found in readings for answers in found]
    faults = [fault_in(text) for text, found in zip(own, readings, strict=True) if not found]
    is_started = bool(faults) or any(a != "" for answers in tries for a in answers.values())
    work = clipped("\n\n".join([*(f"my_id({id!r})" for id in ids), *own]))
    if not ids and not is_started:
        html = Report(_("No answer."), "not_started")._repr_html_()
        return MarkedProblem(Ruling("not_started", None, "", html, 0), work)
    id = [student, *(id for id, _variant in shown if id), *ids][-1]
    others = [other for other, variant in shown if variant != pool.fingerprint(id)]
    blanks = {each: marked_blanks(pool.problem(each), tries) for each in [id, *others[:1]]}
    best = max(blanks, key=lambda each: share_of(blanks[each]))
    ruling = rule(pool.problem(best), best, blanks[best], points, is_started, faults)
    doubts = [
        doubt_about_id(ids, best),
        faults[0] if faults else doubt_about_answers(tries, blanks[best]),
        doubt_about_numbers(id, others, best) if share_of(blanks[id]) < 1 else "",
    ]
    return MarkedProblem(ruling, work, " ".join(filter(None, doubts)) if is_started else "")


def doubt_about_id(ids: list[str], tried: str) -> str:
    if len(ids) == 1:
        return ""
    missing = _("The notebook has answers but no id, so `{id}` was tried.")
    several = _("The notebook gives several ids, of which `{id}` was tried.")
    return (several if ids else missing).format(id=tried)


def fault_in(cell: str) -> str:
    """The fault that stops a cell with `my_answers` from being read."""
    try:
        parse(as_python(cell[: typed.MAX_CELL_LENGTH]))
    except UNREADABLE as error:
        comma = DECIMAL_COMMA.search(cell[: typed.MAX_CELL_LENGTH])
        line = comma[0] if comma else getattr(error, "text", "") or "my_answers("
        text = _(
            "`my_answers` cannot be read at `{line}`. Each answer needs a comma after it, and a "
            "decimal needs a point, as in `a=0.25,`."
        )
        return text.format(line=line.strip()[:80].replace("`", ""))
    return _("`my_answers` cannot be read. Each answer needs its letter, as in `a=0.25,`.")


def doubt_about_answers(tries: list[typed.Answers], blanks: list[MarkedBlank]) -> str:
    named = {name for answers in tries for name in answers if answers[name] != ""}
    has_strays = bool(named - {blank.letter for blank in blanks})
    if has_strays or not all(blank.is_sure for blank in blanks):
        return _("An answer cannot be read for sure, or is given twice.")
    return ""


def doubt_about_numbers(id: str, shown: list[str], best: str) -> str:
    """The student may have changed their id after working the problem, or have another handout."""
    if not shown:
        return ""
    text = _("The notebook shows numbers, for the id `{shown}`, that are not those of `{id}`.")
    better = _("The answers fit them better, and were marked on them.")
    text = text.format(shown=shown[0], id=id)
    return text if best == id else f"{text} {better}"


def shown_variants(cells: Sequence[SavedCell], kind: str) -> Iterator[tuple[str, str]]:
    """The id and the variant of each saved output that shows this problem."""
    for cell in cells:
        outputs = cell.stored.get("outputs")
        for output in outputs if isinstance(outputs, list) else ():
            stamp = as_dict(as_dict(output).get("metadata")).get(variants.STAMP)
            if dig(stamp, "kind") == kind:
                id = dig(stamp, "id")[: typed.MAX_ID_LENGTH].encode(errors="replace").decode()
                yield id, dig(stamp, "variant")


def marked_blanks(problem: Problem, tries: list[typed.Answers]) -> list[MarkedBlank]:
    return [blank_of(display.letter(k), q, tries) for k, q in enumerate(problem.questions)]


def blank_of(letter: str, question: Question, tries: list[typed.Answers]) -> MarkedBlank:
    """The last answer to a question. The answer is sure if every other try would earn the same."""
    given = [answers[letter] for answers in tries if answers.get(letter, "") != ""] or [""]
    markings = [mark(question, answer) for answer in given]
    is_sure = None not in given and len({m.status == "right" for m in markings}) == 1
    return MarkedBlank(letter, given[-1], markings[-1], is_sure)


def share_of(blanks: list[MarkedBlank]) -> float:
    return sum(blank.marking.status == "right" for blank in blanks) / len(blanks)


def rule(
    problem: Problem,
    id: str,
    blanks: list[MarkedBlank],
    points: float,
    is_started: bool,
    faults: list[str],
) -> Ruling:
    """Each blank earns its share. The student is shown their problem, and its working."""
    markings, share = [blank.marking for blank in blanks], share_of(blanks)
    status = "passed" if share == 1 else "failed" if is_started else "not_started"
    mistakes = sorted({m.advice for m in markings if m.status in ("mistake", "rounding")})
    caption = Report(_("These are the numbers for the id `{id}`.").format(id=id))
    parts = [caption._repr_html_(), display.setting(problem.statement)]
    parts += [Report(fault)._repr_html_() for fault in faults]
    prompts = display.prompts(problem.statement)
    for prompt, blank, question in zip(prompts, blanks, problem.questions, strict=True):
        verdict = "" if faults and blank.answer == "" else blank.verdict._repr_html_()
        parts += [prompt, verdict, display.as_html(question.why)]
    earned = points if share == 1 else min(points, round(points * share, 2))
    return Ruling(status, None, "", "".join(parts), earned, mistakes, id, *for_marker(problem))


def for_marker(problem: Problem) -> tuple[str, str]:
    """The problem and its key, as Markdown."""
    statement = problem.statement
    asked, key = [statement.text, display.grid(statement.table) if statement.table else ""], []
    for k, (prompt, question) in enumerate(zip(statement.prompts, problem.questions, strict=True)):
        asked.append(f"({display.letter(k)}) {prompt}")
        key.append(f"({display.letter(k)}) {question.right:g}. {question.why}")
    return "\n\n".join(filter(None, asked)), "\n\n".join(key)
