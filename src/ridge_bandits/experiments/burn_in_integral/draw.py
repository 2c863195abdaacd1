from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.burn_in_integral import Settings


def burn_in_integral(data: Results, s: Settings, findings: Findings) -> Figure:
    """The shortest form of Lemma 4.2's schedule that keeps the promise, over Theorem 1.6's integral, which
    predicts a ratio that levels off. The dotted line is level with the highest last point. Hollow markers are
    from the leap engine; bars are 95% intervals.
    """
    figure, axes = plots.canvas(2, sharey=True)
    table = findings.tables["burn_in_integral"]
    ratios = table["value"] / table["integral"]
    axes[0].set_ylim(ratios.min() / 4, ratios.max() * 1.5)  # room for the legends
    for ax, links, title in zip(
        axes, [s.convex_links, s.even_links], ["convex links", "even links"], strict=True
    ):
        rows = table[table["link"].isin(links)]
        plots.curves(ax, rows, "link", over=lambda rows: rows["integral"])
        plots.guide(ax, s.dims.leap, (rows["value"] / rows["integral"])[rows["d"] == s.dims.leap[-1]].max())
        plots.finish(ax, "dimension $d$", "least $T$ over the integral", title)
    return figure


def noise_laws(data: Results, s: Settings, findings: Findings) -> Figure:
    """The share of runs that keep the promise of Lemma 4.2's schedule, as its learning rate grows too large.
    The laws of variance 1 should coincide. Bars are 95% intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["burn_in_by_noise"]
    names = [f"{row.law.capitalize()}, deviation {row.scale:g}" for row in table.itertuples()]
    plots.curves(ax, table.assign(noise=names), "noise", "c")
    plots.finish(ax, "the schedule's constant $c$", f"share with $m_T$ ≥ {s.level:g}", log="x")
    return figure
