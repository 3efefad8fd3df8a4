"""Problems on growing a tree, with fresh numbers for each seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from string import ascii_uppercase

from autograder.exercises.classification.problems import Side, sides
from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import mixed_class_story, number_story
from autograder.exercises.story_trees import paths, story_tree
from autograder.problems.problem import Sketch
from cartlib.i18n import _
from cartlib.text import rows_and_cost
from cartlib.tree import Node

GROUPS = [(3, 4, 4), (2, 4, 5), (3, 3, 5), (3, 4, 5), (2, 5, 5), (4, 4, 4), (3, 5, 5), (4, 4, 5)]
"""How many rows have each of a column's three values."""

Rule = Callable[[Node, int], bool]
"""Is this node, at this depth, to be a leaf?"""


def cost(side: Side) -> Fraction:
    return Fraction(2 * side.yes * (side.rows - side.yes), side.rows)


def cost_working(side: Side) -> str:
    return f"2 · {side.yes} · {side.rows - side.yes}/{side.rows}"


@dataclass(frozen=True)
class ClassSplit:
    question: str
    left: Side
    right: Side

    @property
    def loss(self) -> Fraction:
        return cost(self.left) + cost(self.right)

    @property
    def working(self) -> str:
        sum_of_sides = f"{cost_working(self.left)} + {cost_working(self.right)}"
        return f"{self.question}: {sum_of_sides} = {typeset(self.loss)}"


@Kind
def best_question(rng: Random) -> Draft:
    """The best question over numbers and categories, and what it saves."""
    story = mixed_class_story(rng).select(3, 0)
    amount, category = story.features
    sizes = rng.choice(GROUPS)
    n, amounts = sum(sizes), sorted(rng.sample(amount.values, 3))
    x0 = rng.sample(amounts, n, counts=rng.sample(sizes, 3))
    other_sizes = rng.choice([group for group in GROUPS if sum(group) == n])
    x1 = rng.sample(category.values, n, counts=rng.sample(other_sizes, 3))
    y = rng.choices([True, False], k=n)
    require(4 <= sum(y) <= n - 4)
    whole = Side(sum(y), n)
    thresholds = [
        ClassSplit(f"{amount.name} ≤ {s}", *sides([v <= s for v in x0], y)) for s in amounts[:-1]
    ]
    equalities = [
        ClassSplit(f"{category.name} = {a}", *sides([v == a for v in x1], y))
        for a in category.values
    ]
    losses = [candidate.loss for candidate in thresholds + equalities]
    require(len(set(losses)) == len(losses) and cost(whole) - min(losses) >= Fraction(1, 2))
    blanks = [
        column_blank("threshold", amount.name, thresholds),
        column_blank("category", category.name, equalities),
        saving_blank(whole, min(thresholds + equalities, key=lambda candidate: candidate.loss)),
    ]
    text = _(
        "“{amount}” is a number and “{category}” a category. A node's cost is its number of rows "
        "times the Gini impurity of “{target}”."
    )
    text = story.followed_by(text, amount=amount.name, category=category.name)
    table = story.table(x0, x1, [story.target.values[not label] for label in y])
    return Draft(text, blanks, Sketch("rows_by_value", [table]), table)


def column_blank(name: str, feature: str, candidates: Sequence[ClassSplit]) -> Blank:
    best, *_others, worst = sorted(candidates, key=lambda candidate: candidate.loss)
    prompt = _("What is the lowest total cost of the two sides of a question about “{feature}”?")
    why = _(
        "A side with a of the class yes and b of the class no costs 2 · a · b/(a + b). Add the two "
        "sides of each question. The lowest is **{right}**."
    )
    return Blank(
        name,
        prompt.format(feature=feature),
        best.loss,
        why.format(right=typeset(best.loss)) + "".join(f"\n- {c.working}" for c in candidates),
        _("Ask x ≤ s of a number, and x = a of a category. Add the costs of the two sides."),
        (worst.loss, _("That is the costliest question about this feature. Take the cheapest.")),
        (
            best.loss / (best.left.rows + best.right.rows),
            _("That is the Gini index. A cost is a sum over rows, so do not divide by them."),
        ),
        (
            best.left.gini + best.right.gini,
            _("You added the two impurities. First multiply each by its side's number of rows."),
        ),
    )


def saving_blank(whole: Side, best: ClassSplit) -> Blank:
    saving = cost(whole) - best.loss
    return Blank(
        "saving",
        _("By how much does the best question of all lower the root's cost?"),
        saving,
        _(
            "The root costs {working} = {cost}. The cheapest question is “{question}?”, so the "
            "saving is {cost} − {loss} = **{right}**."
        ).format(
            working=cost_working(whole),
            cost=cost(whole),
            question=best.question,
            loss=best.loss,
            right=typeset(saving),
        ),
        _("Take the costs of both sides from the root's cost. Each cost is rows × Gini."),
        (best.loss, _("That is the cost that is left. The saving is how far the cost falls.")),
        (
            saving / whole.rows,
            _("That is how far the impurity falls. The cost also counts the rows."),
        ),
    )


@Kind
def stopping_rules(rng: Random) -> Draft:
    """What each stopping rule leaves of a tree."""
    story = number_story(rng)
    shape = story_tree(rng, story, leaves=8)
    require(max(len(path) for _leaf, path in paths(shape)) == 4)
    root = lettered(with_costs(rng, shape), list(ascii_uppercase))
    low_nodes = [node for node in root.inner_nodes() if node.n < root.n / 2]
    require(len(low_nodes) >= 2)
    blanks = [
        depth_blank(root, rng.choice([2, 3])),
        rows_blank(root, rng.choice(low_nodes).n),
        impurity_blank(root, int(min(t.cost // t.n for t in rng.sample(low_nodes, 2))) + 1),
    ]
    require(len({blank.question.right for blank in blanks}) == len(blanks))
    text = _(
        "This tree for “{target}” was grown with no limits, until no question was left. Each node "
        "shows its letter, its number of rows n, and its cost, the squared error. The tree is "
        "grown again under one stopping rule at a time."
    )
    return Draft(story.followed_by(text), blanks, Sketch("lettered_tree", [root, story.names]))


def with_costs(rng: Random, node: Node) -> Node:
    """The tree with rows and costs made up, so that every split saves something."""
    if node.is_leaf:
        n = rng.randint(3, 9)
        return replace(node, n=n, cost=rng.randint(n, 3 * n))
    left, right = with_costs(rng, node.left), with_costs(rng, node.right)
    n = left.n + right.n
    return Node(n, 0, left.cost + right.cost + rng.randint(n // 2, 3 * n), node.split, left, right)


def lettered(node: Node, letters: list[str]) -> Node:
    """Each node takes the next of the letters as its value, parents before children."""
    node = replace(node, value=letters.pop(0))
    if node.is_leaf:
        return node
    return node.with_children(lettered(node.left, letters), lettered(node.right, letters))


def leaves_under(rule: Rule, node: Node, depth: int = 0) -> list[Node]:
    """The nodes at which growth ends."""
    if node.is_leaf or rule(node, depth):
        return [node]
    return leaves_under(rule, node.left, depth + 1) + leaves_under(rule, node.right, depth + 1)


def rule_blank(
    root: Node, name: str, limit: int, rule: Rule, meaning: str, slips: list[tuple[Rule, str]]
) -> Blank:
    """`meaning` is the rule in words, and `slips` are its misreadings with their replies."""

    def total(rule: Rule) -> int:
        return int(sum(leaf.cost for leaf in leaves_under(rule, root)))

    leaves = leaves_under(rule, root)
    stopped = [f"{leaf.value} ({rows_and_cost(leaf)})" for leaf in leaves if not leaf.is_leaf]
    require(stopped and len(leaves) >= 3)
    prompt = _("With `{setting}`, {meaning}. What do the leaves then cost in total?")
    why = _(
        "The rule ends growth early at {stopped}. The leaves are then {leaves}, and they cost "
        "{costs} = **{right}**."
    ).format(
        stopped=commas(stopped),
        leaves=commas(leaf.value for leaf in leaves),
        costs=" + ".join(str(leaf.cost) for leaf in leaves),
        right=total(rule),
    )
    return Blank(
        name,
        prompt.format(setting=f"{name}={limit}", meaning=meaning),
        total(rule),
        why,
        _("Go down from the root, and stop wherever the rule says. Add the costs of those leaves."),
        *[(total(slip), reply) for slip, reply in slips],
        shortcuts=[total(lambda _node, _depth: False)],
    )


def depth_blank(root: Node, limit: int) -> Blank:
    meaning = _("a node of depth {limit} is a leaf").format(limit=limit)
    slips: list[tuple[Rule, str]] = [
        (
            lambda _node, depth: depth >= limit - 1,
            _("You stopped a level too early. The root has depth 0, not 1."),
        ),
        (
            lambda _node, depth: depth > limit,
            _("You went a level too far. A node whose depth equals the limit is already a leaf."),
        ),
    ]
    return rule_blank(root, "max_depth", limit, lambda _node, depth: depth >= limit, meaning, slips)


def rows_blank(root: Node, limit: int) -> Blank:
    meaning = _("a node with fewer than {limit} rows is a leaf").format(limit=limit)
    slips: list[tuple[Rule, str]] = [
        (
            lambda node, _depth: node.n <= limit,
            _("A node with exactly that many rows may still be split. Only one with fewer stops."),
        ),
        (
            lambda node, _depth: min(node.left.n, node.right.n) < limit,
            _("You asked that many rows of each child. This rule looks at the node's own rows."),
        ),
    ]
    return rule_blank(root, "min_samples_split", limit, lambda t, _d: t.n < limit, meaning, slips)


def impurity_blank(root: Node, limit: int) -> Blank:
    meaning = _("a node whose cost per row is under {limit} is a leaf").format(limit=limit)
    slips: list[tuple[Rule, str]] = [
        (
            lambda node, _depth: node.cost < limit,
            _("That is the full tree. The impurity is the cost per row, so divide each cost by n."),
        ),
    ]
    return rule_blank(
        root, "min_impurity", limit, lambda t, _d: t.cost < limit * t.n, meaning, slips
    )
