from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.trajectory import Settings


def figure1(data: Results, s: Settings, findings: Findings) -> Figure:
    """Figure 1 of the paper, rerun: (a) the mean correlation, in the band that holds 80% of runs, and (b) the
    first run. σ drops when the true correlation, which no learner can see, reaches the dotted line. The paper
    shades one standard deviation, which would pass m = 1.
    """
    figure, (mean, single) = plots.canvas(2, sharey=True)
    paths = data["paths"].assign(t=data["paths"]["t"] / 1000)
    plots.band(mean, paths, "m", label="_mean", centre="mean")
    single.plot(paths[paths["run"] == 0].set_index("t")["m"], label="_the first run")
    for ax, title in [(mean, f"(a) mean of {s.runs_drawn} runs"), (single, "(b) one run")]:
        switch = f"σ: {s.sigma_before:g} → {s.sigma_after:g}, on the true $m_t$"
        plots.guide(ax, [0, s.horizon / 1000], s.switch_at, switch)
        plots.finish(ax, "pulls $t$, in thousands", "correlation $m_t$", title, log="")
    return figure
