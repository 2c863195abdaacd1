from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.published_bounds import Settings


def learning_path(data: Results, s: Settings, findings: Findings) -> Figure:
    """Adaptive SGD's median time to reach each correlation, beside the two integrals. Their constants are
    left out, so compare shapes and not heights. Points are from the leap engine, with 95% intervals.
    """
    figure, axes = plots.canvas(len(s.powers), aspect=1.2)
    for ax, (p, rows) in zip(axes, findings.tables["learning_path"].groupby("p"), strict=True):
        plots.points(ax, rows, "level", label="adaptive SGD")
        for series, name in enumerate(["upper", "lower"]):
            plots.guide(ax, rows["level"], rows[f"{name}_integral"], f"the {name} integral", series)
        plots.finish(ax, "correlation", "pulls" * (ax is axes[0]), f"$p$ = {p:g}")
    figure.suptitle(f"$d$ = {s.dims[-1]:,}")
    plots.legend_below(figure)
    return figure


def linear_lower_bound(data: Results, s: Settings, findings: Findings) -> Figure:
    """On the linear link, each learner's median time to correlation 1/2 at its best setting, over d². The
    bound predicts that no curve falls toward 0. Bars are 95% intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.55)
    plots.curves(ax, findings.tables["linear_lower_bound"], "learner", over=lambda rows: rows["d"] ** 2)
    ax.set_ylim(bottom=0)
    plots.finish(ax, "dimension $d$", "pulls ÷ $d^2$", log="x")
    plots.legend_below(figure)
    return figure
