"""Finding whose work matches which source, with the evidence added up over a whole submission."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from autograder.classroom.similarity.blanks import ComparedBlank
from autograder.classroom.similarity.evidence import FragmentTable, batches, votes_in

ENOUGH = 20
"""The evidence for a match: as much as this many words, or nodes of code, that nobody else has."""
MAX_NAMED = 3

Known = Enum("Known", "REFERENCE MODEL")


@dataclass(frozen=True)
class Work:
    student: str
    answers: Mapping[str, str]
    group: str = ""


@dataclass(frozen=True)
class Pair:
    """Two answers to show side by side."""

    blank: ComparedBlank
    ours: str
    theirs: str


@dataclass(frozen=True)
class Match:
    student: str
    sources: list[Known] | list[str]
    """One known answer, or the closest few classmates, closest first. Either may be the copier."""
    unnamed: int
    """How many more classmates there are."""
    evidence: float
    pairs: list[Pair]
    """The answers to show beside the first source's."""


def find_matches(blanks: Sequence[ComparedBlank], works: Sequence[Work]) -> list[Match]:
    """A student has at most three matches: with the reference, the model and classmates."""
    if not (blanks and works):
        return []
    comparison = Comparison(blanks, works)
    known = [match for source in Known for match in comparison.with_known(source)]
    return [*known, *comparison.with_classmates()]


class Comparison:
    def __init__(self, blanks: Sequence[ComparedBlank], works: Sequence[Work]) -> None:
        self.works, self.rows = works, np.arange(len(works))
        self.tables = [FragmentTable.of(b, [b.text_in(w.answers) for w in works]) for b in blanks]
        self.weights = [table.weights(votes_in([table], len(works))) for table in self.tables]
        self.is_explained = np.zeros((len(blanks), len(works)), dtype=bool)
        """(blanks, students): is the answer part of a match with the reference or the model?"""

    def with_known(self, source: Known) -> Iterator[Match]:
        found = np.zeros(self.is_explained.shape)
        closest = np.zeros(found.shape, dtype=int)
        for k, table in enumerate(self.tables):
            if len(known := self.known_rows(table, source)):
                evidence = table.evidence(self.weights[k], self.rows, known)
                found[k], closest[k] = evidence.max(axis=1), known[evidence.argmax(axis=1)]
        found[self.is_explained] = 0  # A lesson's model code is its reference, unless it is edited.
        is_match = found.sum(axis=0) >= ENOUGH
        if source == Known.REFERENCE:
            is_match |= self.has_whole_reference()
        self.is_explained |= is_match & (found > 0)
        for row in self.rows[is_match]:
            pairs = self.pairs(row, closest[:, row], found[:, row])
            yield Match(self.works[row].student, [source], 0, found[:, row].sum(), pairs)

    def known_rows(self, table: FragmentTable, source: Known) -> np.ndarray:
        first_model = len(self.works) + len(table.blank.references)
        if source == Known.REFERENCE:
            return np.arange(len(self.works), first_model)
        return np.arange(first_model, len(table.texts))

    def has_whole_reference(self) -> np.ndarray:
        """Who has every shape of the reference? An early lesson is too short for other evidence."""
        shapes = [table.shapes for table in self.tables if table.blank.references]
        if len(shapes) < 2:
            return np.zeros(len(self.works), dtype=bool)
        shared = np.sum([has @ has[[len(self.works)]].toarray()[0] for has in shapes], axis=0)
        return shared[self.rows] == shared[len(self.works)]

    def with_classmates(self) -> Iterator[Match]:
        weights = self.weights_among_classmates()
        groups = np.array([f"{w.group}/" if w.group else w.student for w in self.works])
        for batch in batches(len(self.works)):
            rows = self.rows[batch]
            found = np.array([self.between(k, weights[k], rows) for k in range(len(self.tables))])
            totals = found.sum(axis=0) * (groups[rows, None] != groups)
            for k in np.flatnonzero(totals.max(axis=1) >= ENOUGH):
                count = int((totals[k] >= ENOUGH).sum())
                named = np.argsort(-totals[k], kind="stable")[: min(count, MAX_NAMED)]
                pairs = self.pairs(rows[k], np.full(len(found), named[0]), found[:, k, named[0]])
                student, others = self.works[rows[k]].student, [self.works[j] for j in named]
                sources = [other.student for other in others]
                yield Match(student, sources, count - len(named), totals[k].max(), pairs)

    def weights_among_classmates(self) -> list[np.ndarray]:
        """Code is common if many have it whose other answers differ: then it came naturally."""
        votes = votes_in([table for table in self.tables if table.blank.is_code], len(self.works))
        return [
            table.weights(votes) if table.blank.is_code else own
            for table, own in zip(self.tables, self.weights, strict=True)
        ]

    def between(self, k: int, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(rows, students): the evidence in one blank. Copies of a known answer give none."""
        table, is_explained = self.tables[k], self.is_explained[k]
        as_copies = table.evidence(weights, rows, self.rows)
        as_sources = table.evidence(weights, self.rows, rows).T
        return np.maximum(as_copies, as_sources) * ~np.outer(is_explained[rows], is_explained)

    def pairs(self, row: int, sources: np.ndarray, evidence: np.ndarray) -> list[Pair]:
        found = zip(self.tables, sources, evidence, strict=True)
        return [Pair(t.blank, t.texts[row], t.texts[source]) for t, source, e in found if e > 0]
