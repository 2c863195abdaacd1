import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.direction_search import Settings


def _ratio(ax: Axes, table: pd.DataFrame, bound: str, name: str, title: str = "") -> None:
    plots.curves(ax, table, "link", over=lambda rows: rows[bound])
    for index, (_, rows) in enumerate(table.groupby("link")):
        plots.power_guide(
            ax,
            rows.assign(value=rows["value"] / rows[bound]),
            0,
            "" if index else "level with the last point",
        )
    plots.finish(ax, "dimension $d$", name, title)


def certification(data: Results, s: Settings, findings: Findings) -> Figure:
    """The smallest batch at which each test meets both its error
    rates, over the stated cost. Bars are 95% intervals.
    """
    figure, axes = plots.canvas(2)
    for ax, (test, rows) in zip(axes, findings.tables["certification_batches"].groupby("test"), strict=True):
        _ratio(ax, rows, "stated", "batch over $d/f'(y)^2$", f"{test} test")
    plots.legend_below(figure, 2)
    return figure


def direction_search(data: Results, s: Settings, findings: Findings) -> Figure:
    """Direction search's median pulls to correlation 1/2, over the talk's upper integral times log(d/δ); and
    the two-stage learner's median regret, over that bound or over d√T, whichever dominates. The constants are
    large. The bounds predict that they level off. Bars are 95% intervals.
    """
    figure, (search, whole) = plots.canvas(2)
    _ratio(search, findings.tables["direction_search"], "bound", "pulls over the bound", "direction search")
    plots.legend_below(figure, 3)
    plots.curves(whole, findings.tables["two_stage"], "horizon")
    plots.finish(
        whole, "dimension $d$", "regret over the bound", f"two stages, {plots.link_title(s.links[0])}"
    )
    return figure
