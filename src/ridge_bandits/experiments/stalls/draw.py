from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.stalls import Settings


def stalls(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in under each oracle, and of the rule that plays the most informative action, with 95%
    intervals. Dotted is the talk's bound, in the form d / E f(X)².
    """
    figure, (ax,) = plots.canvas(aspect=0.7)
    table = findings.tables["stalls"]
    plots.curves(ax, table, "setting")
    bound = table.drop_duplicates("d").sort_values("d")
    plots.guide(ax, bound["d"], bound["bound"], r"$d\,/\,\mathrm{E} f(X)^2$")
    plots.finish(ax, "dimension $d$", "pulls", f"$x^{s.p}$")
    plots.legend_below(figure)
    return figure


def finite_arms(data: Results, s: Settings, findings: Findings) -> Figure:
    """Mean pulls to identify θ* among K arms, with 95% intervals, beside the bound. The control has far less
    noise, and beats it.
    """
    figure, axes = plots.canvas(2)
    for ax, (arms, rows) in zip(axes, findings.tables["finite_arms"].groupby("arms"), strict=True):
        plots.curves(ax, rows.replace({"role": {"real": "unit noise", "quiet": "the control"}}), "role")
        plots.guide(ax, rows["d"].unique(), rows["bound"].unique(), "the bound, 1/(1/K + μ)")
        plots.finish(ax, "dimension $d$", "pulls", f"$x^{s.p}$, {arms} arms: $K$ up to {rows['K'].max()}")
    plots.legend_below(figure)
    return figure
