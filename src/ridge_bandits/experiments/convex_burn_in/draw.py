from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.convex_burn_in import Settings


def convex_burn_in(data: Results, s: Settings, findings: Findings) -> Figure:
    """Burn-in of x^p under Lemma 4.2's schedule: the median time to reach the level, and the slope between
    neighbouring points. Dotted lines are d^p. Hollow markers are from the leap engine; bars are 95%
    intervals.
    """
    figure, (times, slopes) = plots.canvas(2)
    table = findings.tables["convex_burn_in"]
    plots.curves(times, table, "p", name="$x^{}$")
    local = table.assign(value=table["local_slope"], low=table["local_slope"], high=table["local_slope"])
    plots.curves(slopes, local[local["engine"] == "leap"], "p")
    for p, rows in table.groupby("p"):
        plots.power_guide(times, rows, p, "$∝ d^p$" if p == table["p"].max() else "")
        plots.guide(slopes, rows["d"], p)
    plots.finish(times, "dimension $d$", f"pulls to $m$ ≥ {s.level:g}")
    plots.finish(slopes, "dimension $d$", "local slope", log="x", legend=False)
    return figure
