"""Which work is pointed out as copied, and how long that takes.

    python -m benchmarks.similarity [--size 1000]

Run it from the project's root: the answers are those of the test suite.
"""

import random
import time
from difflib import SequenceMatcher
from itertools import combinations

import typer

from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs.similar import similar_section
from autograder.classroom.records import Receipt
from autograder.classroom.similarity.matches import Known, Work, find_matches
from autograder.syllabus import LESSONS
from tests.classroom.copying import (
    DISGUISES,
    PLAIN_LESSONS,
    blanks,
    disguised,
    independent,
    mixed,
    plain_work,
    worked,
)


def sources(lesson: str, answers: list[dict[str, str]]) -> list[list]:
    """What each student's work is said to match."""
    found: list[list] = [[] for _work in answers]
    works = [Work(str(k), work) for k, work in enumerate(answers)]
    for match in find_matches(blanks(lesson), works):
        found[int(match.student)] += match.sources
    return found


def show(what: str, found: list) -> None:
    print(f"{what}: {sum(map(bool, found))} of {len(found)} pointed out", flush=True)


def honest_work() -> None:
    show("independent answers", [s for n in LESSONS for s in sources(n, independent(n))])
    threes = [(n, list(three)) for n in PLAIN_LESSONS for three in combinations(plain_work(n), 3)]
    show("plain answers, in classes of 3", [s for three in threes for s in sources(*three)])
    for size in (30, 300):
        found = [s for n in PLAIN_LESSONS for s in sources(n, mixed(n, size))]
        show(f"four plain ways to each answer, classes of {size}", found)


def copies(how: str) -> None:
    def is_found(lesson: str, honest: list, work: dict, source: object) -> bool:
        return source in sources(lesson, [*honest, disguised(work, how)])[-1]

    found = [is_found(n, independent(n)[:2], worked(n), Known.REFERENCE) for n in LESSONS]
    show(f"{how}, of the reference", found)
    kinds = [("an independent", independent, LESSONS), ("a plain", plain_work, PLAIN_LESSONS)]
    for kind, work, lessons in kinds:
        found = [is_found(n, work(n)[:2], work(n)[k], str(k)) for n in lessons for k in (0, 1)]
        show(f"{how}, of {kind} answer", found)


def half_the_class(size: int, disguises: list[str]) -> None:
    """The source is an independent answer, and the other half write plain ones."""
    found = []
    for lesson in PLAIN_LESSONS:
        source = independent(lesson)[0]
        hows = random.Random(0).choices(disguises, k=size // 2)
        copied = [disguised(source, how, seed) for seed, how in enumerate(hows)]
        found += sources(lesson, copied + mixed(lesson, size // 2))[: size // 2]
    show(f"copies by half of a class of {size}, up to {disguises[-1]}", found)


def speed(size: int, lesson: str = "06_pruning") -> None:
    """Everyone has copied one of two sources, so the report is as full as it gets."""
    rng, words = random.Random(0), blanks(lesson)[-1].models[0].split()
    copied = [disguised(independent(lesson)[k % 2], "padded", k) for k in range(size)]
    written = [{"written": " ".join(rng.choices(words, k=120))} for _work in copied]
    works = [Work(str(k), copied[k] | written[k]) for k in range(size)]
    marks = [Mark(Receipt(work.student, ""), 1) for work in works]
    blanks.cache_clear()
    start = time.process_time()
    matches = find_matches(blanks(lesson), works)
    megabytes = len(similar_section(matches, marks).encode()) / 1e6
    seconds = time.process_time() - start
    print(f"{size} students: {seconds:.1f} s of CPU; {len(matches)} matches in {megabytes:.1f} MB")
    texts, start = ["\n".join(work.answers.values()) for work in works[:15]], time.process_time()
    sample = [SequenceMatcher(None, a, b).ratio() for a, b in combinations(texts, 2)]
    peer = (time.process_time() - start) / len(sample) * size * (size - 1) / 2
    print(f"  ours / difflib on every pair, projected from {len(sample)}: {seconds / peer:.4f}")


def main(size: int = 1000) -> None:
    honest_work()
    for how in DISGUISES:
        copies(how)
    for count in (30, 300):
        half_the_class(count, list(DISGUISES)[:-1])
        half_the_class(count, list(DISGUISES))
    speed(size)


if __name__ == "__main__":
    typer.run(main)
