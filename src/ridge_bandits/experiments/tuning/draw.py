from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.tuning import Settings


def tuning(data: Results, s: Settings, findings: Findings) -> Figure:
    """The median correlation, with 80% of runs, and the two fixed schedules' η and σ. The adaptive schedule
    starts uniformly; the others start at 1/√d.
    """
    figure, (correlation, rate, exploration) = plots.canvas(3, aspect=1.1)
    paths = data["paths"].query("t >= 100")
    for series, name in enumerate(["authors", "tuned", "adaptive"]):
        rows = paths[paths["schedule"] == name]
        plots.band(correlation, rows, "m", series, name)
        for ax, column in [(rate, "eta"), (exploration, "sigma")]:
            ax.step("t", column, data=rows[rows["run"] == 0], **plots.look(series, marker=False), label=name)
    plots.guide(correlation, [100, paths["t"].max()], s.target, "target")
    plots.finish(correlation, "pulls $t$", "correlation $m$", log="x")
    plots.finish(rate, "pulls $t$", "learning rate η")
    plots.finish(exploration, "pulls $t$", "exploration σ", log="x")
    plots.legend_below(figure)
    return figure


def adaptive_scaling(data: Results, s: Settings, findings: Findings) -> Figure:
    """The adaptive schedule's median time to the target from a uniform start, with 95% intervals, beside
    lines of slope p. Hollow markers are from the leap engine.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    table = findings.tables["adaptive_burn_in"]
    plots.curves(ax, table, "link")
    for index, (link, p) in enumerate(s.scaling_links.items()):
        plots.power_guide(ax, table[table["link"] == link], p, "" if index else "slope $p$")
    plots.finish(ax, "dimension $d$", f"pulls to $m$ ≥ {s.target:g}")
    return figure
