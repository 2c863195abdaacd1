import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.phase_transition import Settings


def phase_transition(data: Results, s: Settings, findings: Findings) -> Figure:
    """Mean regret of adaptive SGD. The power link pays a fixed cost before it joins the linear link's d√T.
    Points are from the leap engine; their 95% intervals are smaller than the markers.
    """
    figure, (ax,) = plots.canvas(aspect=0.7)
    d = s.dims[-1]
    table = findings.tables["phase_transition"].query("d == @d")
    plots.curves(ax, table.iloc[::2], "link", "t")
    power = table[table["link"] != "x"]
    t, plateau = power["t"].to_numpy(), np.interp(10.0 * d**s.p, power["t"], power["value"])
    learning = power["value"].iloc[-1] * np.sqrt(t / t[-1])
    plots.guide(
        ax, t, np.minimum(t, plateau + learning), r"$\min(T,\ A d^p + B d\sqrt{T})$, with $A$ and $B$ fitted"
    )
    plots.finish(ax, "horizon $T$", "regret", f"$d$ = {d:,}")
    return figure


def unit_ball(data: Results, s: Settings, findings: Findings) -> Figure:
    """Left: SGD that is told the norm of θ*, on the leap engine. Its mean regret at each norm (grey) has two
    elbows, but the worst over norms has one. Right: link-free SGD, which is not told the norm, at the worst
    norm and over the talk's bound. Bars are 95% intervals.
    """
    figure, (ax, untold) = plots.canvas(2)
    for reward, rows in findings.tables["unit_ball_by_norm"].groupby("reward"):
        ax.plot(rows["t"], rows["value"], color="0.75", linewidth=0.7, label=f"_best reward {reward:g}")
    worst = findings.tables["unit_ball_worst"]
    plots.points(ax, worst, "t", label="worst over the norm")
    plots.power_guide(ax, worst, 0.5, "slope 1/2", "t")
    plots.finish(ax, "horizon $T$", "regret", f"$f = x^{s.p}$, $d$ = {s.ball_dims[-1]}")
    table = findings.tables["unit_ball_untold"]
    table = table.assign(cost=table["d"].astype(float) ** s.p).eval("late = t / cost")
    plots.curves(untold, table, "d", "late", lambda rows: np.sqrt(rows["cost"] * rows["t"]), "$d$ = {}")
    untold.set_ylim(bottom=0)
    plots.finish(untold, f"$T / d^{s.p}$", f"regret ÷ $\\sqrt{{d^{s.p} T}}$", "not told the norm", log="x")
    return figure
