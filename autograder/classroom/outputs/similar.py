"""Matching work as the instructor sees it: in marks.csv, and side by side in the report."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from markupsafe import Markup
from scipy.cluster.hierarchy import DisjointSet

from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs import TEMPLATES
from autograder.classroom.similarity.fragments import Fragment
from autograder.classroom.similarity.matches import Known, Match, Pair, Work
from cartlib.i18n import _

MAX_CHARACTERS = 4_000_000
"""A limit on all the answers shown, so that the report opens. The strongest matches go first."""


@dataclass(frozen=True)
class ShownMatch:
    """A match in the report."""

    student: str
    source: str
    parts: list[str]
    rows: list[tuple[str, Markup, Markup]]
    """Each part's title, and the two answers. There are no rows if the report is full."""


def work_of(mark: Mark) -> Work:
    return Work(mark.receipt.id, mark.result.answers, mark.receipt.group)


def name_of(source: Known | str) -> str:
    names = {Known.REFERENCE: _("the public reference"), Known.MODEL: _("the model answer")}
    return names[source] if isinstance(source, Known) else source


def similar_column(matches: list[Match]) -> dict[str, str]:
    found: dict[str, list[str]] = defaultdict(list)
    for match in matches:
        found[match.student] += map(name_of, match.sources)
        if match.unnamed:
            found[match.student].append(_("{count} more").format(count=match.unnamed))
    return {student: "; ".join(names) for student, names in found.items()}


def similar_section(matches: list[Match], marks: list[Mark]) -> Markup:
    names = {mark.receipt.id: mark.who for mark in marks}
    circles = DisjointSet([*names, *Known])
    for match in matches:
        if not isinstance(match.sources[0], Known):
            circles.merge(match.student, match.sources[0])
    sections: dict[Known | str, list[ShownMatch]] = {source: [] for source in Known}
    room, seen = MAX_CHARACTERS, set()
    for match in sorted(matches, key=lambda match: -match.evidence):
        if (both := frozenset([match.student, match.sources[0]])) not in seen:
            seen.add(both)
            room -= sum(len(pair.ours) + len(pair.theirs) for pair in match.pairs)
            sections.setdefault(circles[match.sources[0]], []).append(shown(match, names, room > 0))
    headed = [
        (heading(key, len(found) if isinstance(key, Known) else circles.subset_size(key)), found)
        for key, found in sections.items()
        if found
    ]
    return Markup(TEMPLATES.get_template("similar.html").render(sections=headed))


def heading(source: Known | str, count: int) -> str:
    if isinstance(source, Known):
        return _("Like {source}: {count}").format(source=name_of(source), count=count)
    return _("Like each other: {count} students").format(count=count)


def shown(match: Match, names: Mapping[str, str], has_room: bool) -> ShownMatch:
    source = match.sources[0]
    name = name_of(source) if isinstance(source, Known) else names[source]
    parts = list(dict.fromkeys(pair.blank.part.title for pair in match.pairs))
    rows = [highlighted_pair(pair) for pair in match.pairs if has_room]
    return ShownMatch(names[match.student], name, parts, rows)


def highlighted_pair(pair: Pair) -> tuple[str, Markup, Markup]:
    ours, theirs = pair.blank.fragments(pair.ours), pair.blank.fragments(pair.theirs)
    title = pair.blank.part.title
    return title, highlighted(pair.ours, ours, theirs), highlighted(pair.theirs, theirs, ours)


def highlighted(text: str, fragments: list[Fragment], others: list[Fragment]) -> Markup:
    keys, is_shared = {other.key for other in others}, np.zeros(len(text), dtype=bool)
    for fragment in fragments:
        is_shared[fragment.start : fragment.end] |= fragment.key in keys
    pieces, start = [], 0
    for is_marked, run in groupby(is_shared.tolist()):
        piece = text[start : (start := start + len(list(run)))]
        pieces.append(Markup("<mark>{}</mark>").format(piece) if is_marked else piece)
    return Markup().join(pieces)
