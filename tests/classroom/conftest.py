import gc
import shutil
from itertools import islice

import jsonschema
import nbgrader.api
import pytest
import sqlalchemy

from autograder import exercise_data
from autograder.classroom.marking import marker
from autograder.judge.reading.student_code import Code
from autograder.judge.running import runner
from autograder.judge.worker.values import encode
from autograder.problems import display
from cartlib.i18n import get_language
from tests.classroom.school import LESSON, PURITY, School


@pytest.fixture(scope="package", autouse=True)
def once_for_all_commands():
    """Hundreds of commands run in this process, and each would work out the same things again."""
    fingerprint, readings, setting = marker.cases_digest, marker.readings, display.setting
    run, known, checked = runner.run, {}, {}

    def remembered(name, seed):
        banks = exercise_data.bank(name), exercise_data.bank(name, seed)
        key = tuple(map(id, banks))
        if key not in known:
            known[key] = fingerprint(name, seed), banks  # While they are held, no id is reused.
        return known[key][0]

    def read(program, bank):
        key = bank.name, get_language(), tuple(line.cell for line in program.lines)
        if key not in known:
            known[key] = list(islice(readings(program, bank), marker.MAX_READINGS + 1))
        return known[key]

    def drawn(statement, image=""):
        key = repr(encode(statement)), image, get_language()
        if key not in known:
            known[key] = setting(statement, image)
        return known[key]

    def run_once_if_empty(code, bank, *options, **named):
        """Every command tries the sandbox, with no code."""
        if code != Code():
            return run(code, bank, *options, **named)
        if (key := (bank.name, *options, *named.items())) not in known:
            known[key] = run(code, bank, *options, **named)
        return known[key]

    def validate(instance, schema):
        """nbgrader has its schema itself checked again for every cell."""
        if repr(schema) not in checked:
            checked[repr(schema)] = jsonschema.validators.validator_for(schema)(schema)
        checked[repr(schema)].validate(instance)

    def create_engine(url, **options):
        """Each open gradebook has an engine, which would compile the same SQL again."""
        engine = sqlalchemy.create_engine(url, execution_options=shared, **options)
        engine.dialect = dialects.setdefault(engine.name, engine.dialect)
        return engine

    shared, dialects = {"compiled_cache": {}}, {}
    gc.freeze()  # Or each collection goes through all that the libraries have loaded.
    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(marker, "cases_digest", remembered)
        patches.setattr(marker, "readings", read)
        patches.setattr(display, "setting", drawn)
        patches.setattr(runner, "run", run_once_if_empty)
        patches.setattr(jsonschema, "validate", validate)
        patches.setattr(nbgrader.api, "create_engine", create_engine)
        yield


def warmed(school):
    """The course, with its pools drawn and the commonest answers judged already."""
    warm = School(shutil.copytree(school.root, school.root.with_name("warm")))
    warm.grade({"a.ipynb": warm.notebook(), "b.ipynb": warm.notebook(gini=PURITY)})
    for kind in ("rulings", "problems"):
        if (kept := warm.root / "records" / LESSON / kind).exists():
            shutil.copytree(kept, school.root / "records" / LESSON / kind, dirs_exist_ok=True)
    return school


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A course of one lesson, without problems for credit."""
    return warmed(School.founded(tmp_path_factory.mktemp("template") / "course"))


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """The same lesson as `cartlib teach` sets it in a new course: with its problems."""
    return warmed(School.founded(tmp_path_factory.mktemp("new") / "course", has_problems=True))


@pytest.fixture
def school(template, tmp_path):
    return template.copied(tmp_path)
