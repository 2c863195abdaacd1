from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.whole_procedure import Settings


def initial_test(data: Results, s: Settings, findings: Findings) -> Figure:
    """The least cost of a certified start, over the stated cost, which predicts a level line. Bars are 95%
    intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["initial_test"]
    plots.curves(ax, table, "link", over=lambda rows: rows["stated"])
    for index, (_, rows) in enumerate(table.groupby("link")):
        plots.power_guide(
            ax, rows.assign(value=rows["value"] / rows["stated"]), 0, "" if index else "prediction"
        )
    plots.finish(ax, "dimension $d$", r"pulls × $(f(1/\sqrt{d}) - f(0))^2$")
    plots.legend_below(figure, 5)
    return figure


def whole_procedure(data: Results, s: Settings, findings: Findings) -> Figure:
    """The whole procedure over the leading term of Corollary 1.7's bound, which predicts that no curve keeps
    rising, with the initial test's median share apart. Hollow markers are from the leap engine; bars are 95%
    intervals.
    """
    figure, axes = plots.canvas(2)
    for ax, name in zip(axes, ["pulls", "regret"], strict=True):
        table = findings.tables[f"procedure_{name}"]
        plots.curves(ax, table, "regime", over=lambda rows: rows["bound"], name="{} dominates")
        test = table[(table["regime"] == "burn-in") & (table["engine"] == "leap")]
        ax.plot(
            test["d"], test["test_pulls"] / test["bound"], **plots.look(2), label="the test's pulls alone"
        )
        plots.guide(ax, s.dims.leap, (table["value"] / table["bound"]).max(), "a constant multiple")
        plots.finish(ax, "dimension $d$", f"{name} over the leading term")
    plots.legend_below(figure)
    return figure
