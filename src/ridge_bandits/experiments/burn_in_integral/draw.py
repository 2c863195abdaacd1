from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.burn_in_integral import Settings


def burn_in_integral(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in under Lemma 4.2's schedule, over Theorem 1.6's integral, which predicts a ratio that
    levels off (dotted). Hollow markers are from the leap engine; bars are 95% intervals.
    """
    figure, axes = plots.canvas(2, sharey=True)
    table = findings.tables["burn_in_integral"]
    for ax, links, title in zip(
        axes, [s.convex_links, s.even_links], ["convex links", "even links"], strict=True
    ):
        rows = table[table["link"].isin(links)]
        plots.curves(ax, rows, "link", over=lambda rows: rows["integral"])
        plots.guide(ax, s.dims.leap, (rows["value"] / rows["integral"])[rows["d"] == s.dims.leap[-1]].max())
        plots.finish(ax, "dimension $d$", f"pulls to $m$ ≥ {s.level:g}, over the integral", title)
    return figure
