from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.martingale_sum import Settings


def martingale_sum(data: Results, s: Settings, findings: Findings) -> Figure:
    """Left: the constant that Lemma 2.3's boundary needs, against the final variance proxy V, at β = 1 and
    the least d and δ. As printed, the bound is loose while V is below 1. Right: the largest |S| that a share
    δ of runs exceed. Bars are 95% intervals.
    """
    figure, (constants, sizes) = plots.canvas(2)
    table = findings.tables["martingale_constants"].query(
        "beta == '1' and d == d.min() and delta == delta.min()"
    )
    plots.curves(constants, table, "form", "V")
    plots.finish(constants, "variance proxy $V$", "constant $C_{mt}$ needed")
    table = findings.tables["martingale_growth"]
    for series, ((d, delta), rows) in enumerate(table.groupby(["d", "delta"]), 2):
        plots.points(sizes, rows, "V", series, f"$d$ = {d}, δ = {delta:g}")
    plots.power_guide(sizes, rows, 0.5, "slope 1/2", "V")
    plots.finish(sizes, "variance proxy $V$", "largest $|S|$")
    plots.legend_below(figure)
    return figure
