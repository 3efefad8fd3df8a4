"""Listing a download's files, and opening a student's zips."""

import pytest

from autograder.classroom.intake import download
from tests.classroom.school import write_files, zipped


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_in_a_zip_that_does_not_state_its_encoding(tmp_path, encoding):
    name = "张三/作业三.ipynb".encode(encoding)
    stand_in = "x" * len(name)
    write_files(tmp_path, {"a.zip": zipped({stand_in: ""}).replace(stand_in.encode(), name)})
    (file,) = download.list_download(tmp_path / "a.zip", tmp_path)
    assert str(file.name) == "张三/作业三.ipynb"


def test_the_limit_on_a_submission_covers_all_of_its_zips(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 2**20)
    archive = zipped({"x.ipynb": b" " * 600_000})
    folder = write_files(tmp_path / "ann", {"a.zip": archive, "b.zip": archive})
    first, second = download.with_zips_opened(download.files_in_folder(folder), tmp_path)
    assert (str(first.name), first.fault) == ("a.zip/x.ipynb", "")
    assert second.fault.startswith("b.zip is refused") and "more than 1 MB" in second.fault
