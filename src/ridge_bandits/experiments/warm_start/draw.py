from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.warm_start import Settings


def warm_start(data: Results, s: Settings, findings: Findings) -> Figure:
    """Means over runs, with 95% intervals. Each is divided by d, so the predictions put all dimensions on one
    line. Explore-then-commit explores for n = d√T rounds.
    """
    figure, axes = plots.canvas(3, aspect=1.1)
    dims = sorted({*s.dims, *s.etc_dims})
    panels = [
        ("etc_error", "explore-then-commit", "squared error over $d$", -0.5),
        ("etc_regret", "explore-then-commit", "regret over $d$", 0.5),
        ("warm_ucb_regret", "Eluder-UCB", "regret over $d$", 0.5),
    ]
    for ax, (name, title, quantity, power) in zip(axes, panels, strict=True):
        table = findings.tables[name]
        for d, rows in table.groupby("d"):
            plots.points(ax, rows, "horizon", dims.index(d), f"$d$ = {d}", over=d)
        plots.power_guide(ax, table.assign(value=table["value"] / table["d"]), power, "slope ±1/2", "horizon")
        plots.finish(ax, "horizon $T$", quantity, title)
    plots.legend_below(figure, 6)
    return figure
