from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.ucb_failure import Settings


def ucb_failure(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in over d^p, with 95% intervals: level for SGD, rising as d for Eluder-UCB and least
    squares. Lemma 4.2's points (hollow: the leap engine) are first passages from 1/√d; the others start
    uniformly.
    """
    figure, axes = plots.canvas(len(s.powers))
    for ax, (p, table) in zip(axes, findings.tables["ucb_burn_in"].groupby("p"), strict=True):
        table = table.assign(
            **{name: table[name] / table["d"].astype(float) ** p for name in ("value", "low", "high")}
        )
        plots.curves(ax, table, "learner")
        plots.power_guide(ax, table[table["learner"] == "Eluder-UCB"], 1, "$∝ d^{p+1}$")
        plots.finish(ax, "dimension $d$", f"pulls to $m$ ≥ {s.level:g}, over $d^{p}$", f"$f = x^{p}$")
    plots.legend_below(figure, 3)
    return figure
