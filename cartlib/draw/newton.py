"""The figures of lesson 14: parabolas, a column's histogram, and three models side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.draw.plotting import panels
from cartlib.graphics.figures import figure, render, styled
from cartlib.graphics.palette import BLUE, COLOURS, GREEN, GREY, ORANGE, RED, tint
from cartlib.graphics.picture import Picture
from cartlib.i18n import _
from cartlib.text import number

__all__ = ["chances_and_classes", "gain_histogram", "leaf_parabolas", "model_losses", "sums_by_bin"]


def zero_line(ax: Axes) -> None:
    ax.axhline(0, color=tint(GREY, 0.6), linewidth=0.8, zorder=0)


@styled
def leaf_parabolas(y: np.ndarray, f: np.ndarray, g: Any, h: Any, lam: float, value: Any) -> Picture:
    """Each row's true loss and its parabola, beside their sum with the leaf's value marked."""
    fig, (rows, total) = figure(1, 2, size=(9.4, 3.7))
    g, h, value = np.array(g, dtype=float), np.array(h, dtype=float), float(value)
    steps = np.linspace(-1, 5, 61)[:, None]
    true = np.logaddexp(0, f + steps) - np.logaddexp(0, f) - y * steps
    parabolas = g * steps + h * steps**2 / 2
    for i, colour in zip(range(len(y)), COLOURS, strict=False):
        rows.plot(steps, parabolas[:, i], color=colour, label=f"y = {y[i]}, f = {number(f[i])}")
        rows.plot(steps, true[:, i], ":", color=colour)
    rows.set_title(_("each row's parabola, and its true loss (dotted)"))
    rows.set_ylabel(_("change in the loss"))
    summed = parabolas.sum(axis=1, keepdims=True)
    total.plot(steps, true.sum(axis=1), ":", color="black", label=_("true loss"))
    total.plot(steps, summed, "--", color=GREY, label=_("sum of the parabolas"))
    total.plot(steps, summed + lam * steps**2 / 2, color=RED, label=_("with ½λw² added"))
    total.plot(value, g.sum() * value + (h.sum() + lam) * value**2 / 2, "o", color=RED, ms=8)
    title = _("λ = {lam}: your leaf holds {value:.2f}").format(lam=number(lam), value=value)
    total.set_title(title)
    for ax in (rows, total):
        zero_line(ax)
        ax.set(xlabel=_("the leaf's value w"), ylim=(-3.5, 3))
        ax.legend(loc="lower left")
    alt = _(
        "Near w = 0, each parabola follows its row's loss. The leaf is at the bottom of the sum."
    )
    return render(fig, f"{alt} {title}")


def bin_bars(
    names: Sequence[str], bin_G: Any, bin_H: Any, size: tuple[float, float]
) -> tuple[Figure, Any]:
    """A figure with a bar for each bin's G, above a bar for its H."""
    fig, axes = figure(2, size=size, sharex=True, height_ratios=(2, 1))
    places = range(len(names))
    axes[0].bar(places, bin_G, color=[ORANGE if G < 0 else BLUE for G in bin_G])
    axes[1].bar(places, bin_H, color=tint(GREEN, 0.7))
    zero_line(axes[0])
    axes[0].set_ylabel("G")
    axes[1].set_ylabel("H")
    axes[1].set_xticks(places, names)
    return fig, axes


@styled
def gain_histogram(
    feature: str, tops: np.ndarray, bin_G: np.ndarray, bin_H: np.ndarray, k: Any, gain: Any
) -> Picture:
    """A column's histogram, with a line after bin k."""
    fig, axes = bin_bars([number(top, 3) for top in tops], bin_G, bin_H, size=(8.6, 4))
    for ax in axes:
        ax.axvline(int(k) + 0.5, color=RED, linestyle="--")
    title = _("your best cut: {feature} ≤ {s}, with the gain {gain:.1f}")
    title = title.format(feature=feature, s=number(tops[int(k)]), gain=float(gain))
    axes[0].set_title(title)
    axes[1].set_xlabel(_("{feature}: the top of each bin").format(feature=feature))
    axes[1].tick_params("x", labelsize=8)
    return render(fig, f"{_('A bar for the G and the H of each bin.')} {title}")


@styled
def model_losses(measures: Mapping[str, Mapping[str, tuple[float, float]]]) -> Picture:
    """A panel for each named measure, with each named model's mean and standard error."""
    fig, axes = panels(len(measures), (9, 2.5))
    facts = []
    for ax, (measure, models) in zip(axes, measures.items(), strict=True):
        for place, (name, (mean, error)) in enumerate(models.items()):
            ax.errorbar(mean, place, xerr=error, fmt="o", color=BLUE, capsize=4)
            ax.text(mean, place - 0.18, f"{mean:.3f}", ha="center")
            facts.append(f"{measure}, {name}: {mean:.3f} ± {error:.3f}")
        ax.set_yticks(range(len(models)), list(models))
        ax.set(xlabel=measure, ylim=(len(models) - 0.5, -0.6))
    fig.suptitle(_("held-out rows: the mean, and one standard error each way"), fontsize=11)
    return render(fig, "\n".join(facts))


@styled
def sums_by_bin(
    feature: str, names: Sequence[str], bin_G: Sequence[int], bin_H: Sequence[int]
) -> Picture:
    """A problem's sums of derivatives as bars."""
    fig, axes = bin_bars(names, bin_G, bin_H, size=(4, 2.9))
    axes[1].set_xlabel(feature)
    for ax in axes:
        ax.locator_params("y", integer=True)
    return render(fig, _("A bar for the G and the H of each bin."))


@styled
def chances_and_classes(y: Sequence[int], p: Sequence[float]) -> Picture:
    """A problem's rows, each with a line from its probability to its class."""
    fig, ax = figure(size=(3.6, 2.5))
    rows = range(1, len(y) + 1)
    ax.vlines(rows, y, p, color=GREY, linewidth=1, zorder=1)
    ax.plot(rows, y, "s", color=ORANGE, label=_("true class"))
    ax.plot(rows, p, "o", color=BLUE, label="p")
    ax.set(xlabel=_("row"), xticks=rows, yticks=[0, 0.5, 1], xmargin=0.15, ymargin=0.1)
    fig.legend(loc="outside upper center", ncols=2)
    return render(fig, _("For each row of the table, a line from its probability to its class."))
