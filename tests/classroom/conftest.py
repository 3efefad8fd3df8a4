import shutil

import pytest

from tests.classroom.school import School


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A course of one lesson, in which the reference's code has been judged already."""
    folder = tmp_path_factory.mktemp("template")
    school = School.founded(folder / "course")
    warm = School(shutil.copytree(school.root, folder / "warm"))
    warm.grade({"first.ipynb": warm.notebook()})
    shutil.copytree(warm.root / "records/03_gini/rulings", school.root / "records/03_gini/rulings")
    return school


@pytest.fixture
def school(template, tmp_path):
    return template.copied(tmp_path)
