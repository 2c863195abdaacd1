import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.confidence import Settings


def confidence(data: Results, s: Settings, findings: Findings) -> Figure:
    """The shortest form of Lemma 4.2's schedule that fails in at most a share δ of runs, with 95% intervals.
    The theorem allows it to grow as fast as the dotted line.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["confidence"].assign(log=lambda rows: -np.log(rows["delta"])).sort_values("log")
    plots.points(ax, table, "log", label="measured")
    plots.guide(
        ax, table["log"], table["value"].iloc[0] * (table["log"] / table["log"].iloc[0]) ** 2, "slope 2"
    )
    plots.finish(ax, "log(1/δ)", "least $T$", f"{plots.link_title(s.link)}, $d$ = {s.d}")
    return figure
