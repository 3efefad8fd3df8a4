"""Telling one version of cartlib from another by its code, which a version number may not."""

from functools import cache

from autograder import storage
from autograder.syllabus import AUTOGRADER, LIBRARY

CODE = (".py", ".mjs", ".js", ".po", ".html", ".csv")


@cache
def code_digest() -> str:
    """A digest of both packages' code, translations and data.

    Under another digest, work is marked again and a site's lessons are run again.
    No module is left out, so that nobody has to know which modules can decide a mark.
    """
    paths = [path for package in (AUTOGRADER, LIBRARY) for path in package.rglob("*")]
    code = sorted(path for path in paths if path.suffix in CODE)
    return storage.digest(*(path.read_bytes() for path in code))
