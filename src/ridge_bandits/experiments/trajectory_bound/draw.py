from operator import itemgetter

from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.trajectory_bound import Settings


def trajectory_bound(data: Results, s: Settings, findings: Findings) -> Figure:
    """A learner's median time to arrive, over each lower bound. A true bound predicts a ratio that does not
    fall with d; a curve also predicts one above 1. The learner is adaptive SGD, but on the lopsided link it
    plays uniform actions. Hollow markers are from the leap engine; bars are 95% intervals.
    """
    figure, axes = plots.canvas(3, aspect=1.1)
    table = findings.tables["lower_bounds"].replace({"link": {s.lopsided_link: "x below 0, x^3 above"}})
    titles = {
        "integral": "the integral",
        "curve": "the curve, with max|f(±ε)|",
        "printed": "the curve as printed",
    }
    for ax, (bound, title) in zip(axes, titles.items(), strict=True):
        plots.curves(ax, table[table["d"] >= s.lopsided_dims[0]], "link", over=itemgetter(bound))
        if bound != "integral":
            plots.guide(ax, [s.lopsided_dims[0], s.dims.leap[-1]], 1, "the bound")
        plots.finish(ax, "dimension $d$", "pulls over the bound", title)
    plots.legend_below(figure)
    return figure
