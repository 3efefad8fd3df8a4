"""Is the id that picked a student's numbers their own? That depends on the whole class."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.classroom.platforms.sheet import Sheet, loose
from autograder.classroom.records import Submission
from autograder.classroom.text import first_few
from autograder.problems.variants import plain_id
from cartlib.i18n import _


@dataclass(frozen=True)
class Identity:
    ids: Collection[str] = ()
    """Every id that is the student's own or their group's, as `plain_id` gives it."""
    doubt: str = ""
    """Why the id that the student typed cannot be taken as theirs."""

    def owns(self, id: str) -> bool:
        return plain_id(id) in self.ids


def identities(submissions: Collection[Submission], sheet: Sheet | None) -> dict[str, Identity]:
    """By student. The members of a group hand in one notebook, with any member's id."""
    teams = {s.student: s.receipt.group or s.student for s in submissions}
    typed = {s.student: s.result.typed_id if s.result else "" for s in submissions}
    own, users = defaultdict[str, set[str]](set), defaultdict(list)
    for submission in submissions:
        own[teams[submission.student]] |= set(map(plain_id, ids_of(submission.receipt.id, sheet)))
        users[plain_id(typed[submission.student])].append(submission)

    def reasons(id: str, team: str) -> Iterator[str]:
        if plain_id(id) not in own[team]:
            on_sheet = _("The id `{id}` is not this student's on the sheet.")
            filed = _(
                "The id `{id}` is not the one that the work is filed under. "
                "If students go by other ids, give a --sheet that has them."
            )
            yield (on_sheet if sheet else filed).format(id=id)
        if others := [s.receipt.id for s in users[plain_id(id)] if teams[s.student] != team]:
            text = _("The id `{id}` is also in the notebook of {others}.")
            yield text.format(id=id, others=first_few(sorted(others)))

    return {
        student: Identity(own[team], typed[student] and " ".join(reasons(typed[student], team)))
        for student, team in teams.items()
    }


def ids_of(filed: str, sheet: Sheet | None) -> set[str]:
    """A student's id in the download, and each id, login, address and name in their row."""
    if sheet is None:
        return {filed}
    rows, columns = sheet.rows_of(filed), [sheet.ids[sheet.id_column], *sheet.aliases]
    cells = {column.cells[k] for column in columns for k in rows if k in column.cells}
    return {filed, *cells, *map(loose, cells)}
