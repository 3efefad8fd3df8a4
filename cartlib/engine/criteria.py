"""What a node costs, and what each way of parting its rows gains.

Every running sum here is of integers, so it is exact. It may run on through all the nodes of a
batch, and no node's rounding reaches the next.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from cartlib.engine.batch import Batch, Groups

Scan: TypeAlias = Callable[[np.ndarray], np.ndarray]
"""From orderings of a batch's rows, (slots, rows), to the gain of cutting after each row."""


class Partings(Protocol):
    """Some ways to part the nodes of a batch in two."""

    owner: np.ndarray
    """(ways,) The node that each way parts."""
    n_left: np.ndarray
    """(ways,) How many rows it sends left."""

    def left_sums(self, values: np.ndarray) -> np.ndarray:
        """Add up the rows that go left: (rows,) → (ways,)."""


class Scorer(Protocol):
    """Whatever can say how good a question is. Gains are comparable only within a node."""

    def scan(self, batch: Batch) -> Scan:
        """Do the work that all orderings of this batch share."""

    def gains(self, batch: Batch, ways: Partings) -> np.ndarray:
        """(ways,) What each way gains."""


class Summary(NamedTuple):
    """The nodes of a level, each taken as a leaf."""

    value: np.ndarray
    """(nodes,) Mean targets, or (nodes, classes) counts."""
    cost: np.ndarray
    """(nodes,) Rows × impurity."""
    scale: np.ndarray
    """(nodes,) The cost in the unit of the node's gains. Zero only if the node is pure."""
    targets: np.ndarray
    """(rows,) What a Batch carries."""


class SquaredError:
    """The criterion for regression."""

    n_classes = 0

    def summarise(self, y: np.ndarray, groups: Groups) -> Summary:
        """Centre the targets within each node, and give every node the same 60 bits to fill."""
        first = y[groups.starts]
        shifted = y - groups.spread(first)  # Exactly zero in a pure node, whatever its mean.
        mean = groups.sum(shifted) / groups.sizes
        residuals = shifted - groups.spread(mean)
        total = groups.sum(np.abs(residuals))
        scaled = residuals / groups.spread(np.where(total > 0, total, 1)) * 2.0**60
        cost, scale = groups.sum(residuals**2), groups.sum(scaled**2)
        return Summary(first + mean, cost, scale, scaled.astype(np.int64))

    def scan(self, batch: Batch) -> Scan:
        return scan_squares(centred(batch), batch.groups, 1.0)

    def gains(self, batch: Batch, ways: Partings) -> np.ndarray:
        n = batch.groups.sizes[ways.owner]
        sums = ways.left_sums(centred(batch)).astype(float)
        return sums**2 * n / (ways.n_left * (n - ways.n_left))


def centred(batch: Batch) -> np.ndarray:
    """The targets, shifted so that each node's add up to exactly zero."""
    groups = batch.groups
    mean, remainder = np.divmod(groups.sum(batch.targets), groups.sizes)
    shifted = batch.targets - groups.spread(mean)
    shifted[groups.starts] -= remainder
    return shifted


def scan_squares(targets: np.ndarray, groups: Groups, unit: np.ndarray | float) -> Scan:
    """If a node's targets add up to 0 and the left ones to S, a cut gains S²·n/(n_left·n_right)."""
    weights = unit * (1 / (groups.before + 1) + 1 / np.maximum(groups.after, 1))

    def scan(order: np.ndarray) -> np.ndarray:
        sums = targets.take(order)
        gains = np.square(sums.cumsum(axis=1, out=sums), dtype=float)
        gains *= weights
        return gains

    return scan


class ClassCriterion:
    """A criterion for classes, whose cost depends only on n and on Σ term(count of a class)."""

    def __init__(self, n_classes: int) -> None:
        self.n_classes = n_classes

    def term(self, counts: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def cost(self, n: np.ndarray, terms: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def counts(self, labels: np.ndarray, groups: Groups) -> np.ndarray:
        """(classes, nodes) How many rows of each class each node has."""
        shape = self.n_classes, len(groups)
        cells = labels * len(groups) + groups.owner
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def summarise(self, y: np.ndarray, groups: Groups) -> Summary:
        counts = self.counts(y, groups)
        cost = self.cost(groups.sizes, self.term(counts).sum(axis=0))
        return Summary(counts.T.astype(np.int32), cost, cost, y)

    def gains(self, batch: Batch, ways: Partings) -> np.ndarray:
        counts = self.counts(batch.targets, batch.groups)
        terms = np.zeros((3, len(ways.owner)))  # Of the node, the left side and the right side.
        for k in np.flatnonzero(counts.any(axis=1)):
            total, left = counts[k, ways.owner], ways.left_sums(batch.targets == k)
            terms += self.term(np.array([total, left, total - left]))
        n = batch.groups.sizes[ways.owner]
        whole, left, right = self.cost(np.array([n, ways.n_left, n - ways.n_left]), terms)
        return whole - left - right


class Classmates:
    """Lets a scan cost the same for any number of classes.

    When a row crosses from right to left, only its own class's term changes, by an amount that
    depends on how many of its classmates in the node have crossed. Sorted by class, every ordering
    of a batch shows the same runs of classmates, so the amounts are worked out once, in that order.
    """

    def __init__(self, labels: np.ndarray, counts: np.ndarray) -> None:
        self.labels = labels.astype(np.min_scalar_type(len(counts)))  # Small, for a radix sort.
        self.runs = Groups(counts[counts > 0])

    def deal(self, amounts: np.ndarray, order: np.ndarray) -> np.ndarray:
        """Give each row of each ordering its amount: (rows,) → (slots, rows)."""
        places = self.labels.take(order).argsort(axis=1, kind="stable")
        places += np.arange(0, order.size, order.shape[1])[:, None]
        dealt = np.empty(order.size, dtype=np.int64)
        dealt[places] = amounts
        return dealt.reshape(order.shape)


class Gini(ClassCriterion):
    """n × Gini = n − Σ count²/n."""

    def term(self, counts: np.ndarray) -> np.ndarray:
        return counts**2

    def cost(self, n: np.ndarray, terms: np.ndarray) -> np.ndarray:
        return (n**2 - terms) / n

    def scan(self, batch: Batch) -> Scan:
        groups, labels = batch.groups, batch.targets
        if self.n_classes == 2:  # Twice the squared error of the labels 0 and 1.
            n = groups.spread(groups.sizes)
            return scan_squares(labels * n - groups.spread(groups.sum(labels)), groups, 2 / n**2)

        counts = self.counts(labels, groups)
        mates = Classmates(labels, counts)
        rises = 2 * mates.runs.before + 1  # Of Σ count² on the left, as each row crosses.
        both = 2 * counts[labels, groups.owner]  # That rise plus the fall on the right.
        squares = self.term(counts).sum(axis=0)
        unsplit = groups.spread(squares / groups.sizes)
        per_left, per_right = 1 / (groups.before + 1), 1 / np.maximum(groups.after, 1)

        def scan(order: np.ndarray) -> np.ndarray:
            left = mates.deal(rises, order)  # Both are (slots, rows): first steps, then sums.
            right = left - both.take(order)
            left[:, groups.starts[1:]] -= squares[:-1]  # In each node it runs from 0 to `squares`,
            right[:, groups.starts] += squares  # and this from `squares` to 0.
            gains = left.cumsum(axis=1, out=left) * per_left
            gains += right.cumsum(axis=1, out=right) * per_right
            gains -= unsplit
            return gains

        return scan


class Entropy(ClassCriterion):
    """n × entropy = n·log₂ n − Σ count·log₂ count."""

    def term(self, counts: np.ndarray) -> np.ndarray:
        return counts * np.log2(np.maximum(counts, 1))

    def cost(self, n: np.ndarray, terms: np.ndarray) -> np.ndarray:
        return self.term(n) - terms

    def scan(self, batch: Batch) -> Scan:
        groups = batch.groups
        terms = self.term(np.arange(groups.sizes.max() + 1))
        unit = (terms[-1] + 1) / 2.0**60
        steps = np.diff((terms / unit).astype(np.int64))  # term(c + 1) − term(c)
        mates = Classmates(batch.targets, self.counts(batch.targets, groups))
        # What a crossing row changes in the terms of the class counts, and in those of the sizes.
        # Both changes add up to zero over a node.
        of_counts = steps[mates.runs.before] - steps[mates.runs.after]
        of_sizes = steps[groups.before] - steps[groups.after]
        return lambda order: (mates.deal(of_counts, order) - of_sizes).cumsum(axis=1) * unit


Criterion: TypeAlias = SquaredError | Gini | Entropy


class Agreement:
    """Scores a surrogate by how many rows it sends where the split does, either way round.

    A target is +1 if the split sends the row left, −1 if right, and 0 if the row has a gap there.
    """

    def scan(self, batch: Batch) -> Scan:
        groups, votes = batch.groups, batch.targets
        lead, voters = groups.sum(votes), groups.sum(np.abs(votes))
        lead_before, voters_before = lead.cumsum() - lead, voters.cumsum() - voters
        totals = groups.spread(np.array([lead, voters, lead_before, voters_before]))

        def scan(order: np.ndarray) -> np.ndarray:
            lead, voters, lead_before, voters_before = totals
            ordered = votes.take(order)
            left_lead = ordered.cumsum(axis=1) - lead_before
            left_voters = np.abs(ordered).cumsum(axis=1) - voters_before
            # As in rpart, a cut that sets one row apart is too easy a way to beat the majority.
            enough = (left_voters >= 2) & (left_voters <= voters - 2)
            return self.agreeing(left_lead, lead, voters) * enough

        return scan

    def gains(self, batch: Batch, ways: Partings) -> np.ndarray:
        groups, votes = batch.groups, batch.targets
        lead, voters = groups.sum(votes)[ways.owner], groups.sum(np.abs(votes))[ways.owner]
        return self.agreeing(ways.left_sums(votes), lead, voters)

    def agreeing(self, left_lead: np.ndarray, lead: np.ndarray, voters: np.ndarray) -> np.ndarray:
        """The rows that agree, given the sum of the votes on the left and in the whole node."""
        return (voters + np.abs(2 * left_lead - lead)) / 2
