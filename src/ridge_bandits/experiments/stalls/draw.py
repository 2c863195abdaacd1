import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.stalls import Settings


def stalls(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median stalls, with 95% intervals, beside the talk's bound in the form d / E f(X)². For
    information-directed sampling (IDS) the points are burn-in times.
    """
    figure, (ax,) = plots.canvas(aspect=0.7)
    table = findings.tables["stalls"]
    plots.curves(ax, table, "setting")
    bound = table.drop_duplicates("d").sort_values("d")
    plots.guide(ax, bound["d"], bound["bound"], r"$d\,/\,\mathrm{E} f(X)^2$")
    plots.finish(ax, "dimension $d$", "pulls", plots.plain(s.link))
    plots.legend_below(figure, 3)
    return figure


def finite_arms(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median pulls to identify θ* among K arms, with 95% intervals, beside the bound for x². The link 10x² is
    the control, and it may beat that bound.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["finite_arms"]
    plots.curves(
        ax, table.assign(case=[f"{row.link}, K = d^{row.arms}" for row in table.itertuples()]), "case"
    )
    d = np.array(s.arms_dims)
    for series, power in enumerate((1, 2)):
        plots.guide(ax, d, d**power, f"the bound $d^{power}$", series)
    plots.finish(ax, "dimension $d$", "pulls")
    plots.legend_below(figure, 5)
    return figure
