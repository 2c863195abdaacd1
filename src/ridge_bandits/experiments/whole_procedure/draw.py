from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.evidence.sweeps import split
from ridge_bandits.experiments.whole_procedure import Settings


def initial_test(data: Results, s: Settings, findings: Findings) -> Figure:
    """The least cost of a certified start, over the stated cost,
    which predicts a level line. Bars are 95% intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["initial_test"]
    plots.curves(ax, table, "link", over=lambda rows: rows["stated"])
    for index, (_, rows) in enumerate(table.groupby("link")):
        plots.power_guide(
            ax,
            rows.assign(value=rows["value"] / rows["stated"]),
            0,
            "" if index else "level with the last point",
        )
    plots.finish(ax, "dimension $d$", r"pulls × $(f(1/\sqrt{d}) - f(0))^2$")
    plots.legend_below(figure, 3)
    return figure


def whole_procedure(data: Results, s: Settings, findings: Findings) -> Figure:
    """The whole procedure's cost over Corollary 1.7's bound, which predicts that no curve keeps rising; and
    the initial test's share of the pulls of burn-in. Points are from the leap engine; bars are 95% intervals.
    """
    figure, axes = plots.canvas(3, 2, aspect=0.85, sharex=True)
    table = split(findings.tables["procedure"], ["goal", "horizon"])
    panels = [
        ("exploration", "after burn-in", "pulls over the bound"),
        ("exploration", "d times burn-in", "pulls over the bound"),
        ("regret", "after burn-in", "regret over the bound"),
        ("regret", "d times burn-in", "regret over the bound"),
        ("regret", "d√T is √d burn-ins", "regret over the bound"),
    ]
    for ax, (goal, horizon, name) in zip([*axes[:2], *axes[3:]], panels, strict=True):
        plots.curves(ax, table[goal, horizon], "link")
        plots.finish(ax, "dimension $d$", name, horizon)
    for series, rows in enumerate(split(table["exploration", "after burn-in"], "link").values()):
        axes[2].plot(rows["d"], rows["tests_share"], **plots.look(series))
    plots.finish(axes[2], "dimension $d$", "the test's share", "after burn-in")
    axes[0].set_xticks(findings.tables["procedure"]["d"].unique())
    plots.legend_below(figure, 5)
    return figure
