from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.statistics import estimate, median
from ridge_bandits.evidence.sweeps import estimates
from ridge_bandits.experiments.ucb_failure import Settings
from ridge_bandits.experiments.ucb_failure.scaling import uniform_cost

_SGD, _UCB, _RACED = 0, 1, 6  # series


def _label(ax: Axes, text: str, series: int, at: tuple[float, float], side: str) -> None:
    ax.annotate(
        text,
        at,
        xytext=(-8 * (side == "right"), 7),
        textcoords="offset points",
        ha=side,
        va="bottom",
        color=plots.look(series)["color"],
        fontweight="bold",
    )


def _race(ax: Axes, p: int, table: pd.DataFrame, crossing: pd.Series) -> None:
    ends, smallest = {}, table.loc[table["learner"] == "Eluder-UCB, narrower", "d"].min()
    for series, learner in [(_SGD, "SGD, the paper's"), (_UCB, "Eluder-UCB, narrower")]:
        rows = (
            table[(table["learner"] == learner) & (table["d"] >= smallest)]
            .drop_duplicates("d")
            .sort_values("d")
        )
        plots.points(ax, rows, "d", series, f"_{learner}", rows["d"].astype(float) ** p)
        ends[series] = rows["d"].to_numpy(), (rows["value"] / rows["d"].astype(float) ** p).to_numpy()
    dims, sgd = ends[_SGD]
    _label(ax, f"SGD: $d^{p}$" + r"$\,\log d$" * (p == 2), _SGD, (dims[0], sgd[:3].max() * 1.1), "left")
    dims, ucb = ends[_UCB]
    _label(ax, f"UCB: $d^{p + 1}$", _UCB, (dims[-1], 0.9 * ucb[-1]), "right")
    if crossing["how"] == "measured":
        ax.axvspan(crossing["crossing"], 1.15 * dims[-1], color=plots.look(_SGD)["color"], alpha=0.1, lw=0)
        ax.annotate(
            f"SGD is faster\nfrom $d$ ≈ {crossing['crossing']:.0f} →",
            (crossing["crossing"], 0.03),
            xycoords=("data", "axes fraction"),
            xytext=(-3, 0),
            textcoords="offset points",
            ha="right",
        )
    plots.finish(ax, "dimension $d$", f"pulls until actions are good, ÷ $d^{p}$", f"link $x^{p}$")
    ax.margins(y=0.1)
    ax.set_xticks(dims, map(str, dims))
    ax.set_xticks([], minor=True)
    ax.set_xlim(dims[0] / 1.15, 1.15 * dims[-1])


def ucb_failure(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median pulls from a uniform start until the actions are good, with 95% intervals. UCB is given the
    benefit of a width that is too narrow at small d, and valid only in the hundreds. SGD has Lemma 4.2's
    schedule and pays for its initial test; its hollow markers are from the leap engine. A narrower set moves
    the crossings up. The black point is a race against a set that is shown to be too narrow, which settles
    that link. On a link with no race, the crossing holds for the width drawn.
    """
    figure, axes = plots.canvas(len(s.powers), aspect=0.8)
    crossings = findings.tables["ucb_crossings"].query("width == @s.narrower_width").set_index("p")
    for ax, (p, table) in zip(axes, findings.tables["ucb_burn_in"].groupby("p"), strict=True):
        _race(ax, p, table, crossings.loc[p])
        for (d, width), runs in data["ucb"].query("role == 'race' and p == @p").groupby(["d", "width"]):
            raced = estimates({d: estimate(runs["pulls"], median)}, "d")
            plots.points(ax, raced, "d", _RACED, f"_UCB in the race, at width {width:g}", float(d) ** p)
    overtaken = (crossings["how"] == "measured").any()
    title = "With a uniform tie-break, UCB pays an extra factor of $d$" if overtaken else "UCB against SGD"
    raced = "; at the black point, a narrower one" * bool(s.run_races)
    figure.supxlabel(
        f"UCB's confidence set has β = {s.narrower_width:g}·$d$" + raced, fontsize="small", color="0.3"
    )
    figure.suptitle(title, fontweight="bold")
    return figure


def ucb_scaling(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in over d/μ, with 95% intervals: level if it grows as d^(p+1), and falling for the
    controls. Least squares and adaptive SGD are scored on their estimates, and the adversary on its stall.
    """
    figure, axes = plots.canvas(len(s.powers), sharey=True)
    table, raced = findings.tables["ucb_burn_in"], ["SGD, the paper's", "Eluder-UCB, narrower"]
    for ax, (p, rows) in zip(axes, table[~table["learner"].isin(raced)].groupby("p"), strict=True):
        cost = partial(uniform_cost, p)
        for series, (learner, own) in enumerate(rows.groupby("learner", sort=False), _UCB):
            plots.points(ax, own, "d", series, learner, over=own["d"].map(cost))
        plots.finish(ax, "dimension $d$", r"burn-in ÷ $(d/\mu)$", f"link $x^{p}$")
    plots.legend_below(figure, 3)
    return figure


def ucb_width(data: Results, s: Settings, findings: Findings) -> Figure:
    """The sweep of UCB's width, β/d, with 95% intervals: the share of runs whose set holds θ* until burn-in,
    and the median burn-in. The dotted upright is the width that the other rows use.
    """
    figure, axes = plots.canvas(len(s.powers), 2, aspect=0.65, sharex=True, sharey="row")
    sets = findings.tables["ucb_sets"].rename(columns={"coverage": "value"})
    times = findings.tables["ucb_burn_in_by_width"]
    for column, p in enumerate(sorted(power.p for power in s.powers)):
        held, cost = axes[column], axes[len(s.powers) + column]
        plots.curves(
            held, sets[(sets["p"] == p) & sets["d"].isin(s.sweep.dims)], "d", "width", name="$d$ = {}"
        )
        rows = times[times["p"] == p]
        rows = rows.assign(cost=np.vectorize(uniform_cost)(p, rows["d"]))
        plots.curves(cost, rows, "d", "width", over=lambda own: own["cost"], name="$d$ = {}")
        plots.guide(held, [s.width, s.width], [0, 1])
        plots.finish(held, "width", r"runs that keep $\theta^\star$", f"link $x^{p}$", log="")
        plots.finish(cost, r"width $\beta/d$", r"burn-in ÷ $(d/\mu)$", log="")
        cost.set_ylim(bottom=0)
    plots.legend_below(figure)
    return figure
