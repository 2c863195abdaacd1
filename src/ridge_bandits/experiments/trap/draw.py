import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.trap import Settings
from ridge_bandits.problem.links import as_link


def trap(data: Results, s: Settings, findings: Findings) -> Figure:
    """The counterexample of Proposition 5.1, and the share of runs that ever pass the ceiling, with 95%
    intervals. The trap holds where a curve is below δ.
    """
    figure, (shape, escapes) = plots.canvas(2)
    x = np.linspace(-1, 1, 601)
    shape.plot(x, as_link(s.link)(x))
    shape.axvspan(0, s.ceiling, color="0.9", label=f"0 ≤ $m$ ≤ {s.ceiling:g}")
    plots.finish(shape, "$x$", "link $f(x)$", log="")
    plots.curves(escapes, findings.tables["trap_escapes"], "horizon", "eta", name="$T$ = {:,.0f}")
    plots.guide(escapes, s.etas, s.delta, f"δ = {s.delta:g}")
    plots.finish(escapes, "learning rate η", "share of runs that escape", log="x")
    return figure
