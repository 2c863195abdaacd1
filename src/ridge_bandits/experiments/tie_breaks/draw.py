from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.tie_breaks import Settings
from ridge_bandits.theory.talk import mean_square


def tie_breaks(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median pulls from a uniform start until the actions have correlation 0.5, with 95% intervals. A level
    curve grows as d^p. Eluder-UCB is shown with three ways of breaking ties. The paper's SGD has Lemma 4.2's
    schedule and pays for its initial test; adaptive SGD is ours. Hollow markers are from the leap engine.
    """
    figure, axes = plots.canvas(len(s.powers), aspect=0.8)
    for ax, (p, rows) in zip(axes, findings.tables["tie_breaks"].groupby("p"), strict=True):
        rows = rows.assign(power=rows["d"].astype(float) ** p)
        plots.curves(ax, rows, "learner", over=lambda own: own["power"])
        plots.finish(ax, "dimension $d$", f"burn-in ÷ $d^{p}$", f"link $x^{p}$")
        ax.set_xticks(s.dims, map(str, s.dims))
    figure.suptitle(f"UCB's burn-in depends on how it breaks ties (β = {s.width:g}·$d$)", fontweight="bold")
    plots.legend_below(figure, 3)
    return figure


def greedy_ucb(data: Results, s: Settings, findings: Findings) -> Figure:
    """Above: the greedy tie-break's median burn-in, by the length of its batches and by how it searches for
    the least-squares fit. Below: each tie-break's mean regret over d√T, which is level if regret grows as √T.
    Bars are 95% intervals.
    """
    figure, axes = plots.canvas(len(s.powers), 2, aspect=0.65)
    for p, varied, regret in zip(sorted(s.powers), axes, axes[len(s.powers) :], strict=False):
        rows = findings.tables["greedy_variants"].query("p == @p")
        for series, (fit, own) in enumerate(rows.groupby("fit", sort=False), 3):
            plots.points(varied, own, "batch_factor", series, f"fit {fit}", float(s.varied_d) ** p)
        plots.finish(
            varied, "batch length ÷ the default", f"burn-in ÷ $d^{p}$", f"$x^{p}$, $d$ = {s.varied_d}"
        )
        rows = findings.tables["tie_break_regret"].query("p == @p")
        plots.curves(regret, rows, "tie_break", "t", name="{} ties")
        plots.finish(regret, "pulls $T$", r"regret ÷ $d\sqrt{T}$", f"$x^{p}$, $d$ = {s.regret_d}")
    plots.legend_below(figure, 2)
    return figure


def ucb_other_links(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in of Eluder-UCB with a uniform tie-break, over d/μ, where μ is the mean square reward of a
    uniform action. The claim predicts level curves. Bars are 95% intervals.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["ucb_other_links"]
    table = table.assign(cost=[row.d / mean_square(row.link, row.d) for row in table.itertuples()])
    plots.curves(ax, table, "link", over=lambda rows: rows["cost"])
    ax.set_ylim(0, 1.15 * ax.get_ylim()[1])
    plots.finish(ax, "dimension $d$", r"burn-in ÷ $(d/\mu)$", log="x")
    return figure
