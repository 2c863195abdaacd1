import seaborn as sns
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.plotted import stands_for
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.epochs import Settings


def figure2(data: Results, s: Settings, findings: Findings) -> Figure:
    """Figure 2 of the paper, from real runs of Lemma 3.1's epoch: the first run, over the band that holds 80%
    of 64. After it first reaches 1 - ε/4, at T₀, a run must stay above 1 - ε/2.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    runs = data["corridor"]
    first, end = runs[runs["run"] == 0], runs["t"].max()
    plots.band(ax, runs, "m", label="median and 80% of runs")
    ax.plot(first["t"], first["m"], color=plots.look(1)["color"], linewidth=0.8, label="one run")
    levels = {"$1 - ε/4$": 0.25, "$1 - ε/2$": 0.5, "$1 - ε$": 1, "$1 - 2ε$": 2}
    for name, multiple in levels.items():
        plots.guide(ax, [0, end], 1 - multiple * s.epsilon[-1], f"_{name}")
    ax.set_yticks([1 - multiple * s.epsilon[-1] for multiple in levels.values()], list(levels))
    ax.axvline(min(first["arrival"].iloc[0], end), color="0.5", linewidth=0.8, label="that run's $T_0$")
    plots.finish(ax, "pulls since the epoch began", f"correlation $m$, for ε = {s.epsilon[-1]:g}", log="")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 0.08))
    return figure


def constants_map(data: Results, s: Settings, findings: Findings) -> Figure:
    """The share of runs that keep each lemma's promise (for Lemma 4.2, in its worst
    epoch). The lemmas predict success toward the top left: c small, C large. A cell's
    second line is half the width of its 95% interval.
    """
    figure, axes = plots.canvas(2, 2, aspect=0.7)
    for ax, (name, rows) in zip(axes, findings.tables["epoch_map"].groupby("lemma"), strict=True):
        rows = rows.assign(
            text=[f"{row.value:.2f}\n±{(row.high - row.low) / 2:.2f}" for row in rows.itertuples()]
        )
        grid = rows.pivot(index="C", columns="c").iloc[::-1]
        sns.heatmap(
            grid["value"],
            annot=grid["text"],
            fmt="",
            annot_kws={"size": "x-small"},
            vmin=0,
            vmax=1,
            cmap="cividis",
            cbar=False,
            ax=ax,
        )
        stands_for(
            ax.collections[0], rows[["c", "C", "value", "low", "high"]].rename(columns={"c": "x", "C": "y"})
        )
        ax.set_yticklabels([f"{C:g}" for C in grid.index], rotation=0)
        title = f"Lemma {name}: {plots.typeset(s.lemmas()[name].link)}, $d$ = {rows['d'].iloc[0]}"
        plots.finish(ax, "$c$", "$C$", title, log="")
    return figure
