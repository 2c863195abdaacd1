import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.trajectory_bound import Settings
from ridge_bandits.model.talk_bounds import lower_trajectory


def trajectory_bound(data: Results, s: Settings, findings: Findings) -> Figure:
    """Each learner's median correlation, with 80% of runs, under the talk's curve. On the link that is linear
    below 0 and cubic above, uniform actions pass the curve as printed, but not the corrected one.
    """
    figure, axes = plots.canvas(2, sharey=True)
    for ax, link, title in zip(
        axes, [s.links[0], s.lopsided_link], [plots.plain(s.links[0]), "the lopsided link"], strict=True
    ):
        paths = data["paths"].query("link == @link and t > 0")
        for series, (learner, rows) in enumerate(paths.groupby("learner", sort=False)):
            plots.band(ax, rows, "m", series, learner)
        t = np.geomspace(1, paths["t"].max(), 400)
        for series, name in enumerate(["corrected bound", "bound as printed"]):
            plots.guide(
                ax, t, lower_trajectory(link, s.d, t, s.c, s.delta, as_printed=bool(series)), name, series
            )
        plots.finish(ax, "pulls $t$", "correlation", f"{title}, $d$ = {s.d}", log="x")
    plots.legend_below(figure, 3)
    return figure
