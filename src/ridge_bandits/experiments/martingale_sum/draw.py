from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.martingale_sum import Settings


def martingale_sum(data: Results, s: Settings, findings: Findings) -> Figure:
    """The constant that Lemma 2.3's boundary needs, against the final variance proxy V, for β = 1, with 95%
    intervals. As printed the bound is loose while V is below 1; without the floor it is tight throughout.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    table = findings.tables["martingale_constants"].query("beta == '1'")
    plots.curves(ax, table, "form", "V")
    plots.guide(ax, table["V"].sort_values(), findings.claims[0].target.high, "accepted bound")
    plots.finish(ax, "variance proxy $V$", "constant $C_{mt}$ needed")
    return figure
