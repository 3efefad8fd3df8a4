"""The cross-validation plot of a fitted tree."""

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from cartlib.graphics.figures import figure, log_scale, render, styled
from cartlib.graphics.palette import BLUE, GREY, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

FEW_LEAVES = 20
"""Up to this many leaves fit on a linear axis."""


@styled
def cv_curve(
    leaves: np.ndarray, loss: np.ndarray, se: np.ndarray, best: int, chosen: int, cost: str
) -> Picture:
    """Loss against tree size. `best` indexes the lowest loss, and `chosen` counts leaves.

    `cost` is what the tree was pruned by: its criterion, or "error".
    """
    name = {
        "squared_error": _("mean squared error"),
        "gini": _("Brier score"),
        "entropy": _("log loss (bits)"),
        "error": _("error rate"),
    }[cost]
    fig, ax = figure()
    marker = "o" if len(leaves) <= 60 else ""
    ax.plot(leaves, loss, color=BLUE, marker=marker, markersize=3, label=_("cross-validated loss"))
    ax.fill_between(leaves, loss - se, loss + se, color=tint(BLUE), label=_("± 1 SE"))
    ax.axhline(loss[best] + se[best], color=GREY, linestyle="--", label=_("lowest loss + 1 SE"))
    chosen_loss = loss[leaves == chosen][0]
    label = _("chosen: |T| = {leaves}").format(leaves=chosen)
    ax.plot(chosen, chosen_loss, "o", color=RED, markersize=8, label=label)
    if leaves.max() > FEW_LEAVES:
        log_scale(ax, "x")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel=_("leaves"), ylabel=name)
    ax.legend()
    alt = _(
        "Cross-validated {name} against the number of leaves. It is lowest, {lowest}, at "
        "|T| = {best}. The chosen tree has |T| = {chosen} and a loss of {loss}."
    )
    facts = {"lowest": number(loss[best]), "best": leaves[best], "loss": number(chosen_loss)}
    return render(fig, alt.format(name=name, chosen=chosen, **facts))
