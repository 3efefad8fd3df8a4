import pytest
from filelock import FileLock

from autograder.site.course import write_course_site
from cartlib import set_language
from tests.site.reader import Reader, served


@pytest.fixture(scope="session")
def course_address(tmp_path_factory, worker_id):
    """The whole English site, built once for all of pytest's processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "site"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "index.html").exists():
            set_language("en")
            write_course_site(folder, pool_size=3)
    with served(folder) as address:
        yield address


@pytest.fixture
def visit(page):
    """From a site's address to a reader of it, who can open more tabs."""
    readers = []

    def reader_of(address):
        readers.append(Reader(page.context.browser.new_context().new_page(), address))
        return readers[-1]

    yield reader_of
    assert [fault for reader in readers for fault in reader.faults] == []


@pytest.fixture
def reader(visit, course_address):
    return visit(course_address)
