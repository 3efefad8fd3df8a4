"""The learners' site: every lesson, with its hints, its solutions and problems for practice."""

from collections import ChainMap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder import exercise_data
from autograder.exercises import kinds
from autograder.judge.worker.values import decode, encode
from autograder.notebooks import editions
from autograder.site.bundle import make_bundle, our_packages
from autograder.site.cache import cached_map
from autograder.site.folder import SiteFiles, earlier_files
from autograder.site.pages import Site, make_pages
from autograder.site.sketches import add_sketches
from autograder.storage import gzipped_json
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import _

POOL_SIZE = 30
"""How many problems of each kind. Most have a picture, which has to be drawn in advance."""


def write_course_site(
    folder: Path, lessons: Sequence[str] = (), pool_size: int = POOL_SIZE, other: str = ""
) -> None:
    """Write the site in the current language: by default, with all the lessons.

    `other` is the address of the site in the other language.
    """
    earlier_files(folder)  # Refuses a wrong folder before the long wait.
    lessons, files = lessons or list(LESSONS), SiteFiles()
    pages = make_pages({lesson: editions.notebook(lesson, "learner") for lesson in lessons}, {})
    calls = [(kind, pool_size) for kind in kinds(*lessons)]
    drawn = cached_map(practice_pool, calls, _("Setting problems"))
    pools = dict(zip(kinds(*lessons), drawn, strict=True))
    for page in pages:
        page.pools = {kind: files.add_data(pools[kind]) for kind in kinds(page.name)}
    questions = dict(ChainMap(*map(exercise_data.questions, lessons)))
    statements = (decode(problem).statement for pool in drawn for problem in pool)
    bundle = make_bundle(
        our_packages(None),
        {},
        banks=add_banks(lessons, files),
        questions=encode(questions),
        sketches=add_sketches(statements, files),
    )
    Site(pages, bundle, files, other=other).finished().write(folder)


def add_banks(lessons: Sequence[str], files: SiteFiles) -> dict[str, str]:
    """Add the bank of each exercise up to the last of these lessons. Returns the banks' paths."""
    last = max(map(list(LESSONS).index, lessons))
    names = [name for lesson in list(LESSONS)[: last + 1] for name in exercises(lesson)]
    banks = cached_map(gzipped_bank, [(name,) for name in names], _("Making the exercises' cases"))
    return {n: files.add("data", bank, ".json.gz") for n, bank in zip(names, banks, strict=True)}


def gzipped_bank(name: str) -> bytes:
    return gzipped_json(encode(exercise_data.bank(name).in_full()))


def practice_pool(kind: str, size: int) -> list[Any]:
    return [encode(kinds()[kind].problem(f"site:{k}")) for k in range(size)]
