"""The numbers to work out by hand."""

from autograder.judge.bank import Question

NEVER_OLD = Question(
    "never_old",
    right=2080 / 2177,
    why="He is right about all 2,080 others: 2080/2177 ≈ 0.955.",
    nudge="He is wrong about every old abalone, and right about all the rest.",
    wrong={
        97 / 2177: "That is the share that he gets wrong. We want the share that he gets right.",
        100 * 2080 / 2177: "That is the percentage. Give it as a share, from 0 to 1.",
        0.5: "That would hold if the two classes were equally common. Count the rows.",
    },
)

SMALL_PRECISION = Question(
    "small_precision",
    right=1 / 4,
    why="It flags 12 + 4 = 16 rows, and 4 of them are old: 1/4. Its recall is 4/5.",
    nudge="Take only the flagged rows, in the right-hand column. What share of them is old?",
    wrong={
        4 / 5: "That is the recall: the share of the old that are flagged. Start from the flagged.",
        25: "That is the percentage. Give it as a share, from 0 to 1.",
        0.87: "That is the accuracy. Precision looks only at the flagged rows.",
        1 / 3: "That is hits divided by false alarms. Divide by all the flagged rows.",
        3 / 4: "That is the share of the flags that are wrong. We want the share that are right.",
    },
)

BREAK_EVEN = Question(
    "break_even",
    right=1 / 11,
    why="10p = 1 − p gives p = 1/11 ≈ 0.091. Any leaf above that should be flagged.",
    nudge="Passing costs 10p on average, and flagging costs 1 − p. Set the two equal.",
    wrong={
        0.1: "That charges for every flag. A flag costs 1 only if it is wrong, with chance 1 − p.",
        10 / 11: "The costs have changed places. Costly misses make us flag sooner.",
        0.5: "That is the cut-off when both errors cost the same.",
    },
)

TIED_PAIRS = Question(
    "tied_pairs",
    right=3 / 4,
    why="The old one at 0.4 earns 1 + 1 + ½, and the one at 0.2 earns 1 + 1 + 0: 4.5/6 = 0.75.",
    nudge="There are 2 × 3 pairs. Give each 1, ½ or 0, and take the mean.",
    wrong={
        2 / 3: "The tied pair earns a half, and you gave it nothing.",
        5 / 6: "The tied pair earns a half, and you gave it a whole point.",
        4 / 5: "You left the tied pair out. It is one of the six, and earns a half.",
        4.5: "Those are the points. Divide them by the number of pairs.",
        1 / 4: "That is the chance that the other abalone scores higher.",
    },
)

HEAVY_NODE = Question(
    "heavy_node",
    right=24,
    why="The old weigh 20 and the others 30, so W = 50 and q = 0.4: 50 · 2 · 0.4 · 0.6 = 24.",
    nudge="Find what each class weighs. W is the sum, and q is the old ones' share of it.",
    wrong={
        0.48: "That is the weighted impurity. Multiply it by the total weight.",
        15.36: "Multiply by the total weight, not by the number of rows.",
        3.75: "That is the cost without weights. Count each old abalone ten times.",
        12: "That is q(1 − q) for one class. The other class adds as much again.",
    },
)
