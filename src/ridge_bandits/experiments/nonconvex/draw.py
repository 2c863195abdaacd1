import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.nonconvex import SHAPES, Settings
from ridge_bandits.problem.links import as_link


def nonconvex(data: Results, s: Settings, findings: Findings) -> Figure:
    """Above: links that are steep at 0, and SGD's median burn-in on them, beside both integrals with their
    constants left out. Below: links that are steep in a window, and the time to cross the plateau above it.
    Points are from the leap engine, with 95% intervals.
    """
    figure, (shapes, times, windows, crossings) = plots.canvas(2, 2)
    x = np.linspace(0, 1, 201)
    for series, plateau in enumerate([s.plateau_slopes[-1], s.plateau_slopes[0]]):
        for ax, shape in zip([shapes, windows], SHAPES, strict=True):
            style = plots.look(series + 2, marker=False)
            ax.plot(x, as_link(s.link_with(plateau, shape))(x), **style, label=f"slope {plateau:g}")
            plots.finish(ax, "$x$", "link $f(x)$", shape, log="")
    crossed = findings.tables["plateau_crossing"].query("shape == @SHAPES[1]")
    for series, schedule in [(4, "fixed σ"), (1, "adaptive")]:
        name = "the best fixed σ" if series == 4 else schedule
        plots.points(crossings, crossed[crossed["schedule"] == schedule], "flatness", series, name, s.d**2)
    plots.finish(
        crossings, "1 / slope of the plateau", f"pulls from {s.window_end:g} to {s.level:g}, over $d^2$"
    )
    table = findings.tables["nonconvex"]
    plots.curves(times, table, "schedule", "flatness", over=lambda rows: s.d**2)
    for series, source in enumerate(["paper", "talk"]):
        rows = table.drop_duplicates("flatness")
        plots.guide(
            times, rows["flatness"], rows[f"{source}_integral"] / s.d**2, f"the {source}'s integral", series
        )
    plots.finish(times, "1 / slope of the plateau", f"pulls to $m$ ≥ {s.level:g}, over $d^2$", f"$d$ = {s.d}")
    return figure
