"""Which work is pointed out. benchmarks/similarity.py measures it on every lesson."""

from itertools import combinations

import pytest

from autograder.classroom.outputs import similar
from autograder.classroom.similarity.fragments import code_fragments
from autograder.classroom.similarity.matches import Known, Work, find_matches
from tests.answers.written import CHINESE, ENGLISH
from tests.classroom.copying import blanks, disguised, independent, mixed, plain_work, worked

GINI, GROWING = "03_gini", "04_growing"
HOWS = ["unchanged", "renamed", "reordered", "padded"]


def matches(lesson, *answers):
    return find_matches(blanks(lesson), [Work(str(k), work) for k, work in enumerate(answers)])


def found(lesson, *answers):
    return {int(match.student): match.sources for match in matches(lesson, *answers)}


def written(*texts):
    return [{"written": text} for text in texts]


@pytest.mark.parametrize("lesson", [GINI, GROWING])
def test_honest_work_is_not_pointed_out(lesson):
    assert found(lesson, *independent(lesson), *plain_work(lesson)) == {}
    assert not any(found(lesson, *three) for three in combinations(plain_work(lesson), 3))


def test_what_comes_naturally_to_a_class_is_no_match():
    works = mixed(GINI, 40)
    shapes = [
        [f.key for f in code_fragments("\n".join(w.values())) if not f.is_wording] for w in works
    ]
    assert len(set(map(tuple, shapes))) < len(works)  # Some differ only in their names.
    assert found(GINI, *works) == {}


@pytest.mark.parametrize("how", HOWS)
def test_a_disguised_copy_is_pointed_out_in_a_class_of_three(how):
    first, second, *_others = plain_work(GINI)
    assert found(GINI, first, second, disguised(first, how)) == {0: ["2"], 2: ["0"]}
    assert found(GINI, first, second, disguised(worked(GINI), how)) == {2: [Known.REFERENCE]}


def test_the_shortest_reference_is_pointed_out_in_a_class_of_one():
    assert found("01_reading_a_tree", worked("01_reading_a_tree")) == {0: [Known.REFERENCE]}


def test_one_long_copied_function_is_enough():
    first, second, _third = independent(GROWING)
    copier = plain_work(GROWING)[0] | {"grow_tree": disguised(second, "renamed")["grow_tree"]}
    to_copier, _from_copier = matches(GROWING, first, second, copier)
    assert (to_copier.student, to_copier.sources) == ("1", ["2"])
    assert [pair.blank.part.title for pair in to_copier.pairs] == ["grow_tree"]


def test_a_source_that_half_the_class_copied_does_not_hide():
    copies = [disguised(independent(GINI)[0], HOWS[k % 4], k) for k in range(20)]
    pointed = matches(GINI, *copies, *mixed(GINI, 20))
    assert [int(match.student) for match in pointed] == list(range(20))
    assert similar.similar_column(pointed)["0"].endswith("; 16 more")


def test_a_source_does_not_hide_when_every_copy_is_padded():
    copies = [disguised(independent(GINI)[0], "padded", k) for k in range(300)]
    assert len(found(GINI, *copies)) == 300


def test_copies_of_the_reference_are_not_copies_of_each_other():
    copies = [disguised(worked(GINI), HOWS[k % 4], k) for k in range(20)]
    pointed = matches(GINI, *copies, *mixed(GINI, 20))
    assert [(m.student, m.sources) for m in pointed] == [
        (str(k), [Known.REFERENCE]) for k in range(20)
    ]


def test_blanks_and_the_question_are_no_match():
    untouched = {blank.part.title: blank.part.cell["source"] for blank in blanks(GINI)}
    quoted = untouched | {"written": blanks(GINI)[-1].part.question}
    assert found(GINI, untouched, untouched, quoted, quoted, {}, {}) == {}


def test_members_of_a_group_match_only_outsiders():
    work = independent(GINI)[0]
    works = [Work("a", work, "team"), Work("b", work, "team"), Work("c", work, "other")]
    assert find_matches(blanks(GINI), works[:2]) == []
    assert [match.sources for match in find_matches(blanks(GINI), works)] == [
        ["c"],
        ["c"],
        ["a", "b"],
    ]


@pytest.mark.parametrize(("texts", "language"), [(ENGLISH, 0), (CHINESE, 1)])
def test_written_answers(texts, language):
    assert found(GINI, *written(*texts)) == {}
    assert not any(found(GINI, *written(*three)) for three in combinations(texts, 3))
    copy = texts[1].upper().replace("，", ", ").replace("0.23", "23%").replace("偏向", "喜欢")
    assert found(GINI, *written(*texts[:2], f"I think so.\n{copy}")) == {1: ["2"], 2: ["1"]}
    paragraph = blanks(GINI)[-1].models[language].split("\n\n")[2]
    assert found(GINI, *written(*texts[1:], texts[0] + paragraph)) == {3: [Known.MODEL]}
    assert set(found(GINI, *written(*texts[1:], *[texts[0]] * 30))) == set(range(3, 33))


def test_code_that_python_cannot_read_still_matches():
    broken = {name: f"{code}\n  )" for name, code in independent(GROWING)[1].items()}
    odd = {"grow_tree": "x = " + "1 + " * 4000 + "1", "should_stop": "\0", "best_question": "\f\r"}
    assert found(GROWING, broken, odd, broken) == {0: ["2"], 2: ["0"]}


def test_only_what_is_shared_is_highlighted_and_text_stays_text():
    ours, theirs = "a = f(1)\nb = x < '<i>'\n", "z = f(1)"
    shown = similar.highlighted(ours, code_fragments(ours), code_fragments(theirs))
    assert shown == "<mark>a = f(1)\n</mark>b = x &lt; &#39;&lt;i&gt;&#39;\n"
