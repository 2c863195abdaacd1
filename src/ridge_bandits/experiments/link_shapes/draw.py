import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.link_shapes import Settings
from ridge_bandits.problem.links import as_link


def polynomial(data: Results, s: Settings, findings: Findings) -> Figure:
    """Left: adaptive SGD's mean regret over d√T on sign(x)·|x|^p, at the T where that is largest. It is level
    if there is no extra term. Points are from the leap engine. Right: the least batch with which the power
    method makes progress, over its predicted order. Bars are 95% intervals.
    """
    figure, (regret, method) = plots.canvas(2)
    plots.curves(regret, findings.tables["polynomial_regret"], "p", name="$p$ = {:g}")
    plots.finish(regret, "dimension $d$", r"largest regret ÷ $d\sqrt{T}$", "adaptive SGD")
    table = findings.tables["power_method"]
    table = table.assign(order=table["d"].astype(float) ** table["p"] * np.log(table["d"]))
    plots.curves(method, table, "p", over=lambda rows: rows["order"], name="$p$ = {:g}")
    plots.finish(method, "dimension $d$", r"least batch ÷ $d^p \log d$", "the noisy power method")
    return figure


def every_point(data: Results, s: Settings, findings: Findings) -> Figure:
    """Links with a flat stretch, from 0 or as a dent, and adaptive SGD's median
    burn-in on each at its best η, beside the talk's upper integral with its constant
    left out. Points are from the leap engine, with 95% intervals.
    """
    figure, (shapes, times) = plots.canvas(2)
    x, d = np.linspace(0, 0.6, 400), s.flat_dims.leap[-1]
    for series, (start, rows) in enumerate(findings.tables["every_point"].groupby("start")):
        for length in s.flat_lengths:
            name = f"_flat from {start:g} for {length:g}"
            shapes.plot(
                x, as_link(s.flat_link(start, length))(x), **plots.look(series, marker=False), label=name
            )
        plots.points(times, rows, "length", series, f"flat from {start:g}", over=float(d) ** 2)
        plots.guide(times, rows["length"], rows["integral"] / d**2, "their integrals" * series)
    plots.finish(shapes, "$x$", "link $f(x)$", log="")
    plots.finish(times, "length of the flat stretch", "pulls to $m$ ≥ 0.5, over $d^2$", f"$d$ = {d:,}")
    plots.legend_below(figure)
    return figure


def relu(data: Results, s: Settings, findings: Findings) -> Figure:
    """Adaptive SGD's median burn-in on the ReLU link and on x³, beside the order of the
    uniform draws that it takes to clear the dead zone. Exponential growth is a straight
    line here. Hollow markers are from the leap engine.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    plots.curves(ax, findings.tables["relu"], "link")
    d = np.array(s.relu_dims.leap)
    plots.guide(ax, d, (1 - s.relu_threshold**2) ** (-d / 2), f"$(1 - {s.relu_threshold:g}^2)^{{-d/2}}$")
    plots.finish(ax, "dimension $d$", "pulls, with 95% intervals", log="y")
    return figure
