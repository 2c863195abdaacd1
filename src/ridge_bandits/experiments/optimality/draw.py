import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.optimality import Settings
from ridge_bandits.theory import paper


def optimality(data: Results, s: Settings, findings: Findings) -> Figure:
    """Every schedule tried (grey), and the best at each d with its 95% interval, at T = 1000 d³. Beating a
    lower bound would show as a fall without end. All are from the leap engine.
    """
    figure, axes = plots.canvas(2)
    names = {"exploration": "$(1 - m)$ over $d^2/T$", "regret": r"regret over $d\sqrt{T}$"}
    for ax, (goal, rows) in zip(axes, findings.tables["optimality"].groupby("goal"), strict=True):
        keys = ["eta_decay", "sigma_decay", "eta_factor", "sigma_factor"]
        for values, schedule in rows.groupby(keys):
            name = "_" + ", ".join(f"{key} = {value:g}" for key, value in zip(keys, values, strict=True))
            ax.plot(schedule["d"], schedule["value"], color="0.75", linewidth=0.7, label=name)
        best = rows.loc[rows.groupby("d")["value"].idxmin()]
        plots.points(ax, best, "d", label="best schedule")
        if goal == "exploration":
            limits = [
                min(paper.fisher_limit(s.link, d, sigma) for sigma in np.linspace(0.05, 0.95, 91)) / d**2
                for d in best["d"]
            ]
            plots.guide(ax, best["d"], limits, "Fisher limit at the best σ")
        else:
            plots.power_guide(ax, best, 0, "level with the last point", series=1)
        plots.finish(ax, "dimension $d$", names[goal])
    plots.legend_below(figure)
    return figure
