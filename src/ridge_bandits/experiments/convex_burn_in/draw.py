from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.convex_burn_in import Settings


def convex_burn_in(data: Results, s: Settings, findings: Findings) -> Figure:
    """Burn-in of x^p: the shortest form of Lemma 4.2's schedule that keeps the
    theorem's promise, and the slope between neighbouring points. Dotted lines have slope p.
    Hollow markers are from the leap engine; bars are 95% intervals.
    """
    figure, (times, slopes) = plots.canvas(2)
    table = findings.tables["convex_burn_in"]
    plots.curves(times, table, "link")
    plots.local_slopes(slopes, table[table["engine"] == "leap"], "link")
    for power in s.powers:
        rows = table[table["link"] == f"x^{power.p}"]
        plots.power_guide(times, rows, power.p, "slope $p$" * (power == s.powers[-1]))
        plots.guide(slopes, rows["d"], power.p)
    plots.finish(times, "dimension $d$", f"least $T$ for $m_T$ ≥ {s.level:g}")
    plots.finish(slopes, "dimension $d$", "local slope", log="x", legend=False)
    return figure
