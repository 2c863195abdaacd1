from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.learning_phase import Settings


def _rates(
    s: Settings, findings: Findings, goal: str, quantity: str, laws: list[tuple[float, str]]
) -> Figure:
    figure, axes = plots.canvas(2)
    titles = [f"$d$ = {s.dims.leap[0]}", plots.typeset(f"t = {s.leap_horizon:g}")]
    for ax, x, name, (power, law), title in zip(
        axes, "td", ["pulls $t$", "dimension $d$"], laws, titles, strict=True
    ):
        table = findings.tables[f"{goal}_in_{x}"]
        plots.curves(ax, table, "link", x)
        plots.power_guide(ax, table[table["link"] == s.links[0]], power, law, x)
        plots.finish(ax, name, quantity, title)
    return figure


def learning_exploration(data: Results, s: Settings, findings: Findings) -> Figure:
    """The mean gap under the exploration schedule. Hollow markers are from the leap engine; most 95%
    intervals are smaller than their markers.
    """
    return _rates(s, findings, "exploration", "gap $1 - m$", [(-1, "slope -1"), (2, "slope 2")])


def learning_regret(data: Results, s: Settings, findings: Findings) -> Figure:
    """Mean regret at the played actions, under the regret schedule. Hollow markers are from the leap engine;
    most 95% intervals are smaller than their markers.
    """
    return _rates(s, findings, "regret", "regret", [(0.5, "slope 1/2"), (1, "slope 1")])


def fisher_limit(data: Results, s: Settings, findings: Findings) -> Figure:
    """The mean of t·(1 - m) at the best learning rate, over the Fisher limit, with 95% intervals. Hollow
    markers are from the leap engine.
    """
    figure, (ax,) = plots.canvas(aspect=0.55)
    plots.curves(ax, findings.tables["fisher_limit"], "link")
    plots.guide(ax, s.fisher_dims.leap, 1, "the limit")
    ax.set_ylim(0.8, 1.2)
    plots.finish(ax, "dimension $d$", "$t(1 - m)$ over the limit", log="x")
    plots.legend_below(figure)
    return figure
