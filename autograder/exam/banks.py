"""The problems as question banks.

A platform's question takes one number, so each part of a problem is a question.
"""

import base64
import html
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from text2qti.config import Config
from text2qti.markdown import Image
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from autograder.exam.papers import TEMPLATES, as_decimal
from autograder.exam.versions import Exam, Item
from autograder.judge.bank import Question
from autograder.problems import display
from autograder.problems.marking import accepted_range, tolerance
from cartlib.i18n import _


@dataclass(frozen=True)
class QuizQuestion:
    item: Item
    k: int

    @property
    def question(self) -> Question:
        return self.item.problem.questions[self.k]

    @property
    def category(self) -> str:
        return f"{self.item.number}{display.letter(self.k)} {self.item.problem.kind}"

    @property
    def version(self) -> str:
        return _("Version {number}").format(number=self.item.version)

    @property
    def file(self) -> str:
        return f"problem-{self.item.number}-version-{self.item.version}.png"

    def text(self, address: str) -> str:
        """The question's HTML, with its picture at this address on the platform."""
        statement, picture = self.item.problem.statement, self.item.picture
        alt, width = html.escape(picture.alt), round(picture.size[0])
        image = f'<img src="{address}" alt="{alt}" width="{width}" style="max-width:100%">'
        rule = _("Type a decimal with at least two significant digits, and not a fraction.")
        if self.question.is_count:
            rule = _("Type a whole number.")
        prompt = display.as_html(f"{statement.prompts[self.k]}\n\n*{rule}* ({self.version})")
        return display.setting(statement, image) + prompt

    @property
    def working(self) -> str:
        """The worked solution of this part and of the earlier parts, which it may build on."""
        return "".join(display.working(self.item.problem)[: self.k + 1])


def question_groups(exam: Exam) -> Iterator[list[QuizQuestion]]:
    """Each question in all its versions, of which a quiz picks one."""
    for items in exam.by_kind:
        for k in range(len(items[0].problem.questions)):
            yield [QuizQuestion(item, k) for item in items]


def moodle(exam: Exam) -> str:
    return TEMPLATES.get_template("moodle.xml").render(
        exam=exam,
        groups=question_groups(exam),
        as_decimal=as_decimal,
        accepted_range=accepted_range,
        tolerance=tolerance,
        base64=lambda data: base64.b64encode(data).decode(),
    )


def canvas(exam: Exam) -> bytes:
    lines, images = [f"Quiz title: {_('Decision trees')} ({exam.name})"], dict[str, Image]()
    for group in question_groups(exam):
        lines += ["GROUP", "pick: 1", "points per question: 1"]
        for asked in group:
            image = Image(asked.file, asked.item.png)
            image = images.setdefault(image.id, image)
            lines += [
                f"Title: {asked.category} ({asked.version})",
                f"1. {one_line(asked.text(image.src_path))}",
                f"... {one_line(asked.working)}",
                f"- {one_line(comment_on_mistakes(asked.question))}",
                "= [1, 2]",
            ]
        lines.append("END_GROUP")
    quiz = Quiz("\n".join(lines), config=Config())
    quiz.images.update(images)
    # text2qti would round a range to four decimals, and refuse one that ends at 0.
    written = [each for each in quiz.questions_and_delims if hasattr(each, "numerical_min")]
    for each, asked in zip(written, chain.from_iterable(question_groups(exam)), strict=True):
        low, high = map(as_decimal, accepted_range(asked.question))
        each.numerical_min_html_xml, each.numerical_max_html_xml = low, high
    return QTI(quiz).zip_bytes()


def comment_on_mistakes(question: Question) -> str:
    """One comment for all known mistakes, because Canvas marks every listed number as right."""
    text = _("If you got {number}: {reply}")
    lines = [text.format(number=f"{n:.4g}", reply=reply) for n, reply in question.wrong.items()]
    return display.as_html("\n".join([question.nudge, "", *(f"- {line}" for line in lines)]))


def one_line(page: str) -> str:
    """HTML that text2qti passes on as it is."""
    return "<div>" + page.replace("\n", " ") + "</div>"
