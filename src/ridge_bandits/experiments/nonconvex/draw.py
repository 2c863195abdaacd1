import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.nonconvex import Settings
from ridge_bandits.problem.links import as_link


def nonconvex(data: Results, s: Settings, findings: Findings) -> Figure:
    """Links with a plateau, and SGD's median burn-in on them, beside both integrals with their constants left
    out. Points are from the leap engine, with 95% intervals.
    """
    figure, (shapes, times) = plots.canvas(2)
    x = np.linspace(0, 1, 201)
    for series, plateau in enumerate([s.plateau_slopes[-1], s.plateau_slopes[0]]):
        shapes.plot(
            x,
            as_link(s.link_with(plateau))(x),
            **plots.look(series + 2, marker=False),
            label=f"slope {plateau:g}",
        )
    plots.finish(shapes, "$x$", "link $f(x)$", log="")
    table = findings.tables["nonconvex"]
    plots.curves(times, table, "schedule", "flatness", over=lambda rows: s.d**2)
    for series, source in enumerate(["paper", "talk"]):
        rows = table.drop_duplicates("flatness")
        plots.guide(
            times, rows["flatness"], rows[f"{source}_integral"] / s.d**2, f"the {source}'s integral", series
        )
    plots.finish(times, "1 / slope of the plateau", f"pulls to $m$ ≥ {s.level:g}, over $d^2$", f"$d$ = {s.d}")
    return figure
