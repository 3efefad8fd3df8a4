"""How strongly the fragments that two answers share suggest a copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from autograder.classroom.similarity.blanks import ComparedBlank

SAME_CODE, SAME_PROSE = 0.85, 0.4
"""Two pieces of work count as one, in judging what is rare, if the longer has this much of the
shorter, and is not more than `MAX_PADDING` times as long."""
MAX_PADDING = 3
BATCH = 250
SMALL_CLASS = 10
FEW = 0.02
CODE_PENALTY = 2
"""The evidence lost for a fragment that the other answer lacks. Honest answers to one exercise are
much alike, so code is evidence only where nearly all of it is shared."""
PROSE_PENALTY = 0.05
"""The same penalty for prose. Wordings vary far more than code, so a shared paragraph is enough."""

Rows = np.ndarray


@dataclass(frozen=True)
class FragmentTable:
    """The answers in one blank, a row each: the class's, and then the known answers."""

    blank: ComparedBlank
    texts: list[str]
    has: sparse.csr_array
    """(answers, fragments): 1 where the answer has the fragment."""
    sizes: np.ndarray
    is_wording: np.ndarray

    @classmethod
    def of(cls, blank: ComparedBlank, answers: list[str]) -> Self:
        """scikit-learn's DictVectorizer would do, but takes longer to load than this to run."""
        texts = [*answers, *blank.references, *blank.models]
        held = {
            text: {(f.key, f.size, f.is_wording) for f in blank.fragments(text)}
            for text in set(texts)
        }
        # The fragment of size 0 keeps the table from being empty.
        kinds = sorted({("", 0.0, False)}.union(*held.values()))
        column = {kind: k for k, kind in enumerate(kinds)}
        columns = [column[kind] for text in texts for kind in sorted(held[text])]
        starts = np.cumsum([0, *(len(held[text]) for text in texts)])
        ones = np.ones(len(columns), dtype=np.float32)
        has = sparse.csr_array((ones, columns, starts), shape=(len(texts), len(kinds)))
        _keys, sizes, is_wording = zip(*kinds, strict=True)
        return cls(blank, texts, has, np.array(sizes), np.array(is_wording))

    @property
    def shapes(self) -> sparse.csr_array:
        return self.has[:, ~self.is_wording]

    def weights(self, votes: np.ndarray) -> np.ndarray:
        """Each fragment's size times its rarity among the class's different pieces of work.

        Rarity is the square of the inverse document frequency, scaled so that 1 is the most.
        """
        holders = np.maximum(votes @ self.has[: len(votes)], 1)
        total = max(votes.sum(), 1)
        return self.sizes * (np.log1p(total / holders) / np.log1p(total)) ** 2

    def evidence(self, weights: np.ndarray, copies: Rows, sources: Rows) -> np.ndarray:
        """(copies, sources): the weight of the source's fragments in the copy, less the missing.

        A copy's other fragments cost nothing, so padding does not hide the copying.
        """
        shapes, wording = weights * ~self.is_wording, weights * self.is_wording
        ours, theirs = self.has[copies], self.has[sources]
        shared = ((ours * shapes) @ theirs.T).toarray()
        penalty = CODE_PENALTY if self.blank.is_code else PROSE_PENALTY
        found = shared - penalty * (theirs @ shapes - shared)
        return np.where(found > 0, found + ((ours * wording) @ theirs.T).toarray(), 0)


def batches(students: int) -> list[slice]:
    """The rows in batches. One batch at a time is compared with the class, to bound the memory."""
    return [slice(start, start + BATCH) for start in range(0, students, BATCH)]


def votes_in(tables: Sequence[FragmentTable], students: int) -> np.ndarray:
    """Each student's say in what is common. Students whose work is the same share one vote.

    Otherwise a source that half the class had copied would pass for the natural answer.
    """
    work = sparse.hstack([table.shapes[:students] for table in tables], format="csr")
    is_code = tables[0].blank.is_code
    if is_code and students >= SMALL_CLASS:
        # Rare fragments are set aside, or each copier's own padding would set the copiers apart.
        work = work[:, work.sum(axis=0) > max(1, FEW * students)]
    share = SAME_CODE if is_code else SAME_PROSE
    sizes, alike = work.sum(axis=1), np.zeros(students)
    for rows in batches(students):
        shorter, longer = np.minimum.outer(sizes[rows], sizes), np.maximum.outer(sizes[rows], sizes)
        is_same = (work[rows] @ work.T).toarray() >= shorter * share
        alike[rows] = (is_same & (longer <= MAX_PADDING * shorter)).sum(axis=1)
    return 1 / alike
