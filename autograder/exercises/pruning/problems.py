"""Problems on weakest-link pruning, with a fresh tree for each seed."""

from fractions import Fraction
from math import ceil, floor
from random import Random

from autograder.exercises.problem_kit import Blank, Draft, Exact, Kind, require, typeset
from autograder.exercises.pruning.small_trees import (
    Costs,
    PruningStep,
    cut,
    inner_nodes,
    is_below,
    leaf_costs,
    pruning_steps,
    small_tree,
    split_saving,
    strength,
)
from autograder.exercises.stories import number_story
from cartlib.i18n import _


def added(numbers: list[int]) -> str:
    return " + ".join(map(str, numbers))


def formula(costs: Costs, t: int) -> str:
    leaves = leaf_costs(costs, t)
    return f"g({t}) = ({costs[t]} − ({added(leaves)})) / ({len(leaves)} − 1)"


def per_leaf(costs: Costs, t: int) -> tuple[Fraction, str]:
    leaves = leaf_costs(costs, t)
    reply = _("You divided by all the branch's leaves. A cut leaves one behind, so take 1 away.")
    return Fraction(costs[t] - sum(leaves), len(leaves)), reply


def undivided(costs: Costs, t: int) -> tuple[int, str]:
    reply = _("That is all that the branch saves. Divide it by the number of extra leaves.")
    return costs[t] - sum(leaf_costs(costs, t)), reply


@Kind
def link_strength(rng: Random) -> Draft:
    """The strength g(t) of a link, before and after a cut."""
    tree = small_tree(rng, number_story(rng), leaves=6)
    costs, below_root = tree.costs, inner_nodes(tree.costs)[1:]
    deep = [t for t in below_root if len(leaf_costs(costs, t)) >= 3]
    shallow = [t for t in below_root if len(leaf_costs(costs, t)) <= 3]
    blanks = [
        strength_blank("branch", costs, rng.choice(deep)),
        strength_blank("root", costs, 1),
        after_cut_blank(costs, rng.choice(shallow)),
    ]
    return Draft(tree.text, blanks, tree.sketch)


def strength_blank(name: str, costs: Costs, t: int) -> Blank:
    right = strength(costs, t)
    why = _("The branch at node {t} ends in {leaves} leaves, so {formula} = **{g}**.")
    children = _("You compared the node with its two children. Go down to the branch's leaves.")
    return Blank(
        name,
        _("What is the link strength g(t) at node {t} of T0?").format(t=t),
        right,
        why.format(
            t=t, leaves=len(leaf_costs(costs, t)), formula=formula(costs, t), g=typeset(right)
        ),
        _("Take the costs of the branch's leaves from C(t), and divide by the extra leaves."),
        per_leaf(costs, t),
        undivided(costs, t),
        (split_saving(costs, t), children),
        (-right, _("The leaf's cost comes first: C(t) − C(T_t).")),
    )


def after_cut_blank(costs: Costs, t: int) -> Blank:
    after = cut(costs, t)
    right, old, new = strength(after, 1), leaf_costs(costs), leaf_costs(after)
    why = _("Node {t} is now a leaf that costs {cost}, so {formula} = **{g}**.")
    return Blank(
        "after_cut",
        _("T0 is cut at node {t}, which becomes a leaf. What is g at node 1 now?").format(t=t),
        right,
        why.format(t=t, cost=costs[t], formula=formula(after, 1), g=typeset(right)),
        _("List the leaves that are left after the cut, and work out g afresh from them."),
        (strength(costs, 1), _("That was its g in T0. Work it out afresh after the cut.")),
        (
            Fraction(costs[1] - sum(old), len(new) - 1),
            _("The branch's cost has changed too: the new leaf costs more than the old ones."),
        ),
        per_leaf(after, 1),
    )


@Kind
def pruning_sequence(rng: Random) -> Draft:
    """The whole sequence of α."""
    tree = small_tree(rng, number_story(rng), leaves=5)
    steps = pruning_steps(tree.costs)
    # Three cuts take four questions away, so one weakest link is more than a pair of leaves.
    require(len(steps) == 3)
    # Each cut is above the cut before, so that its g in T0 is out of date.
    require(is_below(steps[0].weakest, steps[1].weakest))
    text = _("Cutting the weakest link again and again gives T1, T2 and then T3, the root alone.")
    blanks = [alpha_blank(steps, k) for k in range(len(steps))]
    return Draft(f"{tree.text} {text}", blanks, tree.sketch)


def strengths_working(step: PruningStep, k: int) -> str:
    links = [
        f"- {formula(step.costs, t)} = {typeset(strength(step.costs, t))}"
        for t in inner_nodes(step.costs)
    ]
    return "\n".join([_("The links of T{k}:").format(k=k), "", *links])


def alpha_blank(steps: list[PruningStep], k: int) -> Blank:
    step = steps[k]
    costs, t = step.costs, step.weakest
    mistakes: list[tuple[Exact, str]] = [per_leaf(costs, t)]
    if k > 0:
        reply = _("That was the node's g in T0. A cut changes the g of every node above it.")
        mistakes.append((strength(steps[0].costs, t), reply))
    if len(leaf_costs(costs, t)) > 2:
        pairs = [u for u in inner_nodes(costs) if len(leaf_costs(costs, u)) == 2]
        reply = _("You tried only nodes with two leaves. The weakest link can be any inner node.")
        mistakes += [(min(strength(costs, u) for u in pairs), reply), undivided(costs, t)]
    why = _("The weakest link is node {t}. Cutting it at α = **{alpha}** gives T{k}.")
    return Blank(
        f"alpha_{k + 1}",
        _("What is the smallest α at which T{k} is the best subtree?").format(k=k + 1),
        step.alpha,
        f"{strengths_working(step, k)}\n\n{why.format(t=t, alpha=typeset(step.alpha), k=k + 1)}",
        _("Work out g at every inner node, cut where it is smallest, and work it out afresh."),
        *mistakes,
    )


def structural_risk(costs: Costs, alpha: int) -> int:
    return sum(cost + alpha for cost in leaf_costs(costs))


def risk_working(costs: Costs, alpha: int) -> str:
    leaves = leaf_costs(costs)
    return f"C_α = {added(leaves)} + {alpha} · {len(leaves)} = **{structural_risk(costs, alpha)}**"


@Kind
def best_subtree(rng: Random) -> Draft:
    """The best subtree at a given α."""
    tree = small_tree(rng, number_story(rng), leaves=6)
    steps, costs = pruning_steps(tree.costs), tree.costs
    links = {t: strength(costs, t) for t in inner_nodes(costs)}
    # From `low` on, the shortcut of never working g out afresh cuts a node that should stay.
    prices = {}
    for k in range(1, min(len(steps), 4)):
        low = max(steps[k - 1].alpha, min(links[t] for t in inner_nodes(steps[k].costs)))
        if alphas := range(floor(low) + 1, ceil(steps[k].alpha)):
            prices[k] = alphas
    require(prices)
    k = rng.choice(list(prices))
    alpha = rng.choice(prices[k])
    shortcut = cut(costs, *(t for t, g in links.items() if g <= alpha))
    text = _("Each leaf has the price α = {alpha}. The best subtree has the lowest C_α.")
    blanks = [
        full_risk_blank(costs, alpha),
        leaves_blank(steps[: k + 1], shortcut, alpha),
        best_risk_blank(costs, steps[k].costs, shortcut, alpha),
    ]
    return Draft(f"{tree.text} {text.format(alpha=alpha)}", blanks, tree.sketch)


def risk_mistakes(costs: Costs, alpha: int) -> list[tuple[int, str]]:
    fit = sum(leaf_costs(costs))
    return [
        (fit, _("That is C(T). Now add the price of the leaves.")),
        (fit + alpha, _("You charged α once. It is the price of each leaf.")),
        (fit + alpha * len(costs), _("You charged α for every node. |T| counts only the leaves.")),
    ]


def shortcut_reply() -> str:
    return _("You cut every node whose g in T0 is at most α. Work g out afresh after each cut.")


def full_risk_blank(costs: Costs, alpha: int) -> Blank:
    return Blank(
        "full_risk",
        _("What is the structural risk C_α of T0?"),
        structural_risk(costs, alpha),
        _("Add the leaves' costs and their price: {sum}.").format(sum=risk_working(costs, alpha)),
        _("Add the costs of the leaves, and then add α for each leaf."),
        *risk_mistakes(costs, alpha),
    )


def leaves_blank(steps: list[PruningStep], shortcut: Costs, alpha: int) -> Blank:
    """The last of the steps holds the best subtree."""
    right, best = len(leaf_costs(steps[-1].costs)), len(steps) - 1
    goes = _("Node {t} has the smallest g, which is under {alpha}, so cut it.")
    stays = _("Every g is over {alpha}, so T{k} is the best subtree. It has **{leaves}** leaves.")
    verdicts = [goes.format(t=step.weakest, alpha=alpha) for step in steps[:-1]]
    verdicts.append(stays.format(alpha=alpha, k=best, leaves=right))
    working = [f"{strengths_working(step, k)}\n\n{verdicts[k]}" for k, step in enumerate(steps)]
    unpruned = _("T0 fits the training rows best, but its leaves have a price too.")
    return Blank(
        "leaves",
        _("How many leaves does the best subtree have?"),
        right,
        "\n\n".join(working),
        _("Cut the weakest link and work out g afresh, for as long as the smallest g is under α."),
        (len(leaf_costs(shortcut)), shortcut_reply()),
        (len(leaf_costs(steps[0].costs)), unpruned),
        is_count=True,
    )


def best_risk_blank(full: Costs, best: Costs, shortcut: Costs, alpha: int) -> Blank:
    return Blank(
        "best_risk",
        _("What is the structural risk C_α of the best subtree?"),
        structural_risk(best, alpha),
        _("Add the leaves' costs and their price: {sum}.").format(sum=risk_working(best, alpha)),
        _("Prune until every g is over α. Then add the leaves' costs, and α for each leaf."),
        *risk_mistakes(best, alpha),
        (structural_risk(shortcut, alpha), shortcut_reply()),
        shortcuts=[structural_risk(full, alpha), full[1] + alpha],
    )
