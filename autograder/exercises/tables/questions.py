"""The numbers to work out by hand."""

from autograder.judge.bank import Question

BUS_LINES = Question(
    "bus_lines",
    right=1,
    why="A and C have delays 1 and 2, and B and D have 9 and 8. Each pair costs 0.5.",
    nudge="Put lines with similar delays together, and add the two groups' squared errors.",
    wrong={
        86 / 3: "That is the best that one line against the rest can do. Try two against two.",
        50: "That is A and B against C and D, which gains nothing. Any two lines may go together.",
        0.5: "That is one group's squared error. The loss is the sum over both groups.",
    },
)

SIX_KINDS = Question(
    "six_kinds",
    right=31,
    why="There are 2⁶ = 64 subsets. Two leave a side empty, and the other 62 come in mirror pairs.",
    nudge="Each kind goes left or right. Leave out what is no split, and count mirror images once.",
    wrong={
        64: "That counts every subset, even the two that leave a side empty.",
        63: "Both the empty subset and the full one leave a side empty, and mirror images count "
        "once.",
        62: "Nearly. Swapping left and right gives the same split, so you have counted each twice.",
        32: "Nearly. One of those 32 has all six kinds on the same side.",
        6: "That counts one kind against the rest. A side may also hold two or three kinds.",
    },
    is_count=True,
)

SMALLEST_LEAF = Question(
    "smallest_leaf",
    right=40.5,
    why="Only v against u and w is allowed. It costs 0 + 2 · 4.5² = 40.5, which beats 52.75 for "
    "no split.",
    nudge="There are three ways to part u, v and w. Which has two rows on each side?",
    wrong={
        52.75: "That is the cost of no split. One split is allowed, though it is no cut of the "
        "order.",
        2 / 3: "That split leaves w alone in a leaf of one row, which is not allowed.",
        20.25: "That is the mean squared error of one side. The loss is a sum over rows.",
    },
)

ROWS_WITH_NAN = Question(
    "rows_with_nan",
    right=3,
    why="1 and 2 go left, and 4 goes right. NaN is neither ≤ 2 nor > 2, so two rows vanish.",
    nudge="Go through the five values. For each, is `x <= 2` true? Is `x > 2` true?",
    wrong={
        5: "That is what the author hoped for. But what does a comparison with NaN give?",
        7: "NaN is not on both sides. Every comparison of order with it is False.",
        2: "That is the left side alone, or the number of rows lost. The code prints both sides' "
        "total.",
    },
    is_count=True,
)

AGREEING_ROWS = Question(
    "agreeing_rows",
    right=5,
    why="Penguins 1, 2 and 3 go left both times, and 5 and 7 go right both times.",
    nudge="For each penguin with both values, compare the side that each question gives.",
    wrong={
        6: "Penguin 4 has no depth and penguin 8 no flipper, so neither agrees. Nor does penguin "
        "6.",
        7: "A penguin with a gap in either column cannot agree. Look at penguin 6 too.",
        1: "This cut is flipped: the deep bills go left.",
        5 / 6: "Give the number of penguins. A share of the known rows would flatter a column full "
        "of gaps.",
    },
    is_count=True,
)
