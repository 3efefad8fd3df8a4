"""The numbers that lesson 05 has the learner work out."""

from math import log, log2

from autograder.judge.bank import Question

LOAN = -0.6 * log2(0.6) - 0.4 * log2(0.4)
"""The entropy of all 15 applicants: 9 approved and 6 refused."""
NO_HOUSE = log2(3) - 2 / 3
"""The entropy of the 9 without a house: 3 approved and 6 refused."""

LOAN_ENTROPY = Question(
    "loan_entropy",
    right=LOAN,
    why="0.6 · 0.737 + 0.4 · 1.322 = 0.971 bits: a little less than a fair coin's 1 bit.",
    nudge="The shares are 9/15 and 6/15. Multiply each by its own log₂(1/p), and add.",
    wrong={
        -LOAN: "The size is right. But log₂ p is negative, and the minus sign turns it round.",
        LOAN * log(2): "That is in nats, from the natural logarithm. Bits need base 2.",
        LOAN * log(2, 10): "That comes from the logarithm to base 10. Bits need base 2.",
        0.48: "That is the Gini impurity of these labels. Entropy uses logarithms.",
    },
)

HOUSE_GAIN = Question(
    "house_gain",
    right=LOAN - 0.6 * NO_HOUSE,
    why="0.971 − (6/15 · 0 + 9/15 · 0.918) = 0.420 bits.",
    nudge="Find each group's entropy, weight it by its share of the 15, and take both from 0.971.",
    wrong={
        0.6 * NO_HOUSE: "That is H(D | A), the entropy that is left. The gain is how far it fell.",
        LOAN - NO_HOUSE: "Those without a house are only 9/15 of the rows. Weight their entropy.",
        LOAN - NO_HOUSE / 2: "The groups differ in size, so their weights are not 1/2 each.",
        NO_HOUSE: "That is the entropy of the nine without a house. Now weight it, and subtract.",
    },
)

ID_GAIN = Question(
    "id_gain",
    right=LOAN,
    why="A group of one is pure, so no entropy is left. The gain is all of H(D), 0.971 bits.",
    nudge="There are 15 groups of one applicant each. What is the entropy of such a group?",
    wrong={
        0: "That is what the number is really worth. But follow the formula: how mixed is a group "
        "of one?",
        1: "Close, but a feature cannot remove more entropy than there was.",
        log2(15): "That is the entropy of the ID column itself. The gain is about the labels.",
    },
)

ID_RATIO = Question(
    "id_ratio",
    right=LOAN / log2(15),
    why="0.971 / log₂ 15 = 0.971 / 3.907 = 0.249.",
    nudge="Fifteen equally likely values have an entropy of log₂ 15. Divide the gain by that.",
    wrong={
        1: "You divided by the entropy of the labels. The divisor is the entropy of the feature.",
        LOAN / 15: "You divided by the number of values. The divisor is their entropy.",
        LOAN / log(15): "The gain is in bits, so the divisor needs base 2 as well.",
        log2(15): "That is the split information. Now divide the gain by it.",
    },
)

LOWEST_LOAN_COST = Question(
    "lowest_loan_cost",
    right=15 * LOAN + 8,
    why="Three leaves cost 0 + 24, two cost 8.26 + 16, and the root alone costs 14.56 + 8 = 22.56.",
    nudge="For each of the three subtrees, add the costs of its leaves, and 8 for each leaf.",
    wrong={
        24: "That is the whole tree. It beats the tree with two leaves, but try the root alone.",
        9 * NO_HOUSE + 16: "That is the tree with two leaves, the costliest of the three.",
        15 * LOAN: "The root alone is a leaf too, and pays α like any other.",
    },
)
