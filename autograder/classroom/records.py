"""The records in cartlib.db. To change a field here is to change the format of a course."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

PLAIN = "plain"
"""Stands for a platform's name where the work came from no platform."""
MAX_TEXT = 20_000
"""The most characters of an answer that the formgrader and the feedback show."""


@dataclass(frozen=True)
class Arrival:
    """The place in time of the files that a student handed in together."""

    fingerprint: str
    clock: Literal["uploads", "nbgrader", "download", "files", "restored"]
    """Only moments on one clock can be compared: a platform's count of uploads, timestamp.txt, the
    times in a platform's download, or the times of other files. A restored notebook has none."""
    moment: float = 0
    """The time or the count on that clock, or 0 if there is none."""
    tick: float = 0
    """How much too low the moment may be."""
    others: str = ""
    """A digest of the modules, data and pictures, which `fingerprint` knows by name alone."""

    def has_files_of(self, other: "Arrival") -> bool:
        is_known = self.others and other.others
        return self.fingerprint == other.fingerprint and (
            not is_known or self.others == other.others
        )

    def is_before(self, other: "Arrival") -> bool:
        return self.clock == other.clock and 0 < self.moment < other.moment - self.tick

    def is_surely_after(self, other: "Arrival") -> bool:
        """A file's own time is no proof, because copying the file renews it."""
        return self.clock != "files" and other.is_before(self)


@dataclass
class Receipt:
    """What the downloads have said of one student's work."""

    id: str
    feedback: str = ""
    """The path under which the platform takes the student's feedback."""
    platform: str = PLAIN
    name: str = ""
    group: str = ""
    """The same for all members of a group that handed the work in, and otherwise empty."""
    is_late: bool = False
    """Did the platform flag the work that counts as late?"""
    time: str = ""
    """When the work that counts came in, by its timestamp.txt, in UTC and ISO format."""
    times: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """By the digest of each notebook that ever came: its `time` and `is_late`."""
    fault: str = ""
    """Why the latest arrival cannot be graded."""
    notes: list[str] = field(default_factory=list)
    """Notes for the student."""
    concerns: list[str] = field(default_factory=list)
    """Notes for the instructor alone. They stop no mark."""
    refused: list[str] = field(default_factory=list)
    """The fingerprints of the arrivals that could not be graded."""
    history: list[Arrival] = field(default_factory=list)
    """Each arrival that has counted. The last one counts now."""
    doubt: str = ""
    """A warning for the instructor, if the work that counts may not be the latest."""
    origins: dict[str, Arrival] = field(default_factory=dict)
    """By the name of each module, data file and picture: the arrival that last changed the file."""
    companions: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the digest of each notebook: the digests of the files that it first came with, by name."""

    def __post_init__(self) -> None:
        self.history = [Arrival(**a) if isinstance(a, dict) else a for a in self.history]
        self.origins = {
            n: Arrival(**a) if isinstance(a, dict) else a for n, a in self.origins.items()
        }

    def has_seen(self, arrival: Arrival) -> bool:
        return any(map(arrival.has_files_of, self.history))

    def is_current(self, arrival: Arrival) -> bool:
        return bool(self.history) and arrival.has_files_of(self.history[-1])

    def is_past(self, arrival: Arrival) -> bool:
        """Has other work come since this arrival?"""
        if self.is_current(arrival):
            return False
        if any(arrival.is_before(seen) for seen in self.history):
            return True
        return self.has_seen(arrival) and not self.history[-1].is_before(arrival)

    def is_new_upload(self, arrival: Arrival) -> bool:
        """Was this arrival handed in after all the others? A later download is no proof."""
        earlier = [seen for seen in self.history if seen.clock == arrival.clock]
        is_counted = arrival.clock in ("uploads", "nbgrader")
        return is_counted and bool(earlier) and all(seen.is_before(arrival) for seen in earlier)


@dataclass(frozen=True)
class Ruling:
    """The stored part of a verdict on an exercise, or of a run of the instructor's tests."""

    status: str
    mistake: str | None
    explanation: str
    html: str
    """The feedback that the student is shown. It is safe to put in a page."""
    points: float | None = None
    """Partial credit, where a test cell gives it."""
    replies: list[str] = field(default_factory=list)
    """For a problem: the reply to each known mistake that was made in it."""
    id: str = ""
    """For a problem: the id whose numbers were marked, and whose working `html` shows."""
    question: str = ""
    key: str = ""
    """For a problem: the student's variant and its answers, as Markdown for a marker."""


@dataclass
class Result:
    """All that is stored of marking one submission."""

    digest: str
    """A fingerprint of the notebooks and of all that their marks depend on."""
    fault: str = ""
    """Why there can be no mark until a person has looked."""
    answers: dict[str, str] = field(default_factory=dict)
    """By the title of a part: plain code for an exercise or an autograded answer, and Markdown
    for what a person marks."""
    rulings: dict[str, Ruling] = field(default_factory=dict)
    """Each part's ruling, by the part's title."""
    changed: list[str] = field(default_factory=list)
    """The keys of the marks that were given by hand before the answer or its points changed."""
    pictures: dict[str, str] = field(default_factory=dict)
    """The data URI of each picture that an answer shows as `![](attachment:NAME)`."""
    concerns: list[str] = field(default_factory=list)
    """Notes for the instructor, which stop no mark."""
    waiting: dict[str, str] = field(default_factory=dict)
    """By the key of a part that got no ruling: a note for the instructor, until it has a mark."""
    notes: dict[str, str] = field(default_factory=dict)
    """By notebook, as Markdown: the student's writing that belongs to no question."""
    doubts: dict[str, str] = field(default_factory=dict)
    """By the key of a problem, or of a part with no answer: why a person must look at it."""
    cells: dict[str, list[str]] = field(default_factory=dict)
    """By notebook: a digest of each of the student's cells."""
    origins: dict[str, list[str]] = field(default_factory=dict)
    """By the key of a part that a person marks: the digests of the cells that its answer is in."""
    out_of: dict[str, float] = field(default_factory=dict)
    """By the key of a part: the points that a manual mark was, or will be, given out of."""
    typed_id: str = ""
    """The id that picked the numbers of the student's problems."""
    traceback: str = ""
    """Where cartlib failed, if the notebooks brought out an error of ours."""

    def __post_init__(self) -> None:
        self.rulings = {
            n: Ruling(**r) if isinstance(r, dict) else r for n, r in self.rulings.items()
        }


def clipped(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}\n…"


@dataclass
class Entry:
    """The gradebook's fields for one part of one student's work, under nbgrader's names."""

    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_manual_grade: bool = False
    manual_comment: str | None = None

    @property
    def is_by_hand(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit or self.manual_comment)


@dataclass
class Entries:
    """The gradebook's fields for all of one student's work."""

    parts: dict[str, Entry] = field(default_factory=dict)
    """Each part's entry, by `Part.row`."""
    flagged: list[str] = field(default_factory=list)
    """The notebooks that a marker has flagged."""
    extension: float = 0
    """The extension of the deadline, in seconds."""
    penalties: dict[str, float] = field(default_factory=dict)
    """The penalty for lateness, by notebook."""
    time: str = ""
    name: str = ""

    def __post_init__(self) -> None:
        self.parts = {k: Entry(**e) if isinstance(e, dict) else e for k, e in self.parts.items()}

    def with_manual(self, other: "Entries") -> "Entries":
        """These entries, overlaid with everything that a person put in the other entries."""
        parts = self.parts | {row: e for row, e in other.parts.items() if e.is_by_hand}
        flagged = sorted({*self.flagged, *other.flagged})
        extension = other.extension or self.extension
        return replace(self, parts=parts, flagged=flagged, extension=extension)


@dataclass
class Submission:
    """One student's work on one assignment. A resubmission stays in the same row."""

    assignment: str
    student: str
    """The id in the gradebook and in the course's folders."""
    number: int
    """Work that comes after a withdrawal starts a row with the next number."""
    receipt: Receipt
    result: Result | None = None
    state: Literal["current", "withdrawn", "restored", "merged"] = "current"
    """A row is merged if it was restored after newer work came, which took over its marks."""
    is_moved: bool = True
    """Have the files and the gradebook caught up with the state?"""
    set_aside: Entries = field(default_factory=Entries)
    """Manual marks with no row in the gradebook: of withdrawn work, or of a removed question."""

    @property
    def counts(self) -> bool:
        return self.state in ("current", "restored")


@dataclass
class KeptSheet:
    """The sheet that an assignment was last given. Every later run fills a fresh copy."""

    source: str = ""
    """Where the instructor had the file. Empty if there is no sheet."""
    text: str = ""
    separator: str = ","
    encoding: str = "utf-8"
    column: str | None = None
    """The heading of the marks, or None until that column has been found."""
    id_column: int | None = None
    """The position of the ids, or None until that column has been found."""
    told_ids: str | None = None
    """The --id-column, if one was given."""
    out_of: float | None = None
    platform: str = PLAIN
    """The platform whose download the sheet was matched with."""


@dataclass
class Sent:
    """The marks that have gone out on filled sheets."""

    values: dict[str, list[float]] = field(default_factory=dict)
    """The marks that we have put in each student's cell. Any other value there is a person's."""
    name: str = ""
    digest: str = ""
    """The name and the digest of the last filled sheet."""


@dataclass
class Ledger:
    """The answers that have gone out in written.csv, and the rows that have come back."""

    versions: dict[str, list[str]] = field(default_factory=dict)
    """By an answer's id: each version of it that has been listed."""
    taken: list[str] = field(default_factory=list)
    """A digest of each row that has been entered in the gradebook."""
    files: list[str] = field(default_factory=list)
    """A digest of each written.csv as we wrote it."""
    read: list[str] = field(default_factory=list)
    """A digest of each file that has been given to --marks."""


@dataclass
class Standings:
    """The marks at the end of the last run, with which the next run compares its own."""

    students: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The fields of each student's `Standing`."""
    log: list[list[str]] = field(default_factory=list)
    """The rows of changes.csv."""


@dataclass
class GivenTexts:
    """The text of every cell that an assignment's handout has ever had."""

    texts: list[str] = field(default_factory=list)


Lines = list[tuple[str, str]]
"""Lines for the terminal: the text and the style of each."""


@dataclass
class LastRun:
    """The summary that `cartlib grade` repeats while nothing changes. Any other write erases it."""

    watched: list[str] = field(default_factory=list)
    """The files and folders that the run read or wrote."""
    stamp: str = ""
    """A digest of the watched files."""
    summaries: dict[str, Lines] = field(default_factory=dict)
    """By a digest of the command's inputs."""
