"""The numbers to work out by hand."""

from math import log, log10, sqrt

from autograder.judge.bank import Question

SECOND_ERROR = Question(
    "second_error",
    right=3 / 14,
    why="It says +1 for x = 3, 4 and 5, which are −1. Each weighs 1/14, so the error is 3/14.",
    nudge="Find the rows that this stump gets wrong, and add up their weights.",
    wrong={
        0.3: "That is the share of the rows. The rows no longer weigh 1/10 each.",
        0.5: "Those are the first stump's wrong rows. This stump gets x = 6, 7 and 8 right.",
        11 / 14: "That is the weight of the rows that it gets right.",
        4 / 14: "x = 9 answers no, so the stump says −1 there, and is right.",
    },
)

FIRST_SAY = Question(
    "first_say",
    right=log(7 / 3) / 2,
    why="½ ln(0.7/0.3) = ½ ln(7/3) ≈ 0.4236.",
    nudge="Put e = 0.3 into the formula. Python can work it out: `np.log` is ln.",
    wrong={
        log(7 / 3): "The ½ is missing.",
        -log(7 / 3) / 2: "The fraction is upside down. A stump that beats a coin has a positive α.",
        log10(7 / 3) / 2: "That logarithm has the base 10. Use the natural one, ln.",
    },
)

WRONG_SHARE = Question(
    "wrong_share",
    right=0.5,
    why="The wrong row has 0.2 · 2 = 0.4, and the others 0.8 · ½ = 0.4. So Z = 0.8, and 0.4/Z = ½.",
    nudge="Multiply each weight by its factor, and divide the wrong row's product by the total.",
    wrong={
        0.4: "That is before dividing by Z. The five products add up to less than 1.",
        1 / 3: "The four right rows change too: each is halved.",
        0.125: "That is the new weight of a row that the stump gets right.",
    },
)

THREE_VOTES = Question(
    "three_votes",
    right=-0.42 + 0.65 - 0.75,
    why="The stumps say −1, +1 and −1: −0.42 + 0.65 − 0.75 = −0.52. So the vote is −1, rightly.",
    nudge="Ask each stump about x = 4. Add its α if it says +1, and subtract its α if it says −1.",
    wrong={
        -1: "That is the vote, which is the score's sign. What is the score itself?",
        0.98: "The third stump says −1 where x ≤ 5.",
        0.32: "4 is more than 2, so the first stump says −1.",
        1.82: "That adds every α. A stump that says −1 takes its α away.",
    },
)

TWO_ROUNDS_BOUND = Question(
    "two_rounds_bound",
    right=2 * sqrt(0.1 * 0.9) * 2 * sqrt(0.2 * 0.8),
    why="The Zs are 2√0.09 = 0.6 and 2√0.16 = 0.8, and their product is 0.48.",
    nudge="Work out Z = 2√(e(1 − e)) for each round, and multiply the two.",
    wrong={
        0.02: "That multiplies the errors. The bound multiplies the Zs.",
        1.4: "Each round multiplies the loss by its Z. Multiply them, and do not add.",
        0.12: "Each Z has a factor of 2.",
        0.8: "That is the second round's Z alone. The first round counts too.",
    },
)
