from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.isotropic_sgd import Settings


def isotropic_sgd(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median first passage of SGD on uniform actions, beside interactive SGD's burn-in, both from 1/√d on the
    exact engine. Bars are 95% intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    table = findings.tables["isotropic_sgd"]
    plots.curves(ax, table, "schedule")
    for series, (row, power) in enumerate([(0, s.p + 1), (-1, s.p)]):
        plots.power_guide(
            ax,
            table[table["schedule"] == table["schedule"].iloc[row]],
            power,
            f"$∝ d^{power}$",
            series=series,
        )
    plots.finish(ax, "dimension $d$", f"pulls to $m$ ≥ {s.level:g}")
    return figure
