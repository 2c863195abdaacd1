import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.population_loss import Settings
from ridge_bandits.model import theory


def monotonicity(data: Results, s: Settings, findings: Findings) -> Figure:
    """The counterexample's population loss, and its drift at small m from full-engine steps, with 95%
    intervals. The drift changes sign where √(1 - σ²) passes the link's turning point.
    """
    figure, (losses, drifts) = plots.canvas(2)
    for series, (sigma, rows) in enumerate(data["loss"].groupby("sigma")):
        value, error = rows["loss"] / rows["loss"].max(), 2 * rows["error"] / rows["loss"].max()
        losses.plot(rows["m"], value, **plots.look(series, marker=False), label=f"σ = {sigma:g}")
        losses.fill_between(
            rows["m"], value - error, value + error, color=plots.look(series)["color"], alpha=0.2, linewidth=0
        )
    plots.finish(losses, "correlation $m$", "loss over its maximum", log="")
    table = findings.tables["drift_by_sigma"]
    plots.points(drifts, table[table["link"] == s.link], "sigma", label="measured")
    sigmas = np.linspace(s.sigmas[0], s.sigmas[-1], 200)
    plots.guide(drifts, sigmas, [theory.drift(s.link, s.d, s.m, sigma) for sigma in sigmas], "Lemma 2.1")
    drifts.axhline(0, color="0.7", linewidth=0.6)
    plots.finish(drifts, "exploration σ", f"drift over η, at $m$ = {s.m:g}", log="")
    return figure


def information_exponent(data: Results, s: Settings, findings: Findings) -> Figure:
    """The linear term of the loss under actions N(0, I/d). It is never 0, so each power has information
    exponent 1, but it falls as d^-p (dotted). The 95% intervals are smaller than the markers.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["linear_term"]
    plots.curves(ax, table, "p", name="$x^{}$")
    for p, rows in table.groupby("p"):
        plots.power_guide(ax, rows, -p, "$∝ d^{-p}$" * (p == s.powers[-1]))
    plots.finish(ax, "dimension $d$", "size of the linear term")
    return figure
