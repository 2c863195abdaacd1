import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.link_shapes import Settings
from ridge_bandits.model.links import as_link


def polynomial(data: Results, s: Settings, findings: Findings) -> Figure:
    """The exponent of d in burn-in, against the link's power, with 95% intervals. SGD's (hollow) are from the
    leap engine; at p = 2 it includes a factor log d.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    table = findings.tables["polynomial_exponents"]
    plots.curves(ax, table.assign(engine=np.where(table["p"] <= 2, "leap", "play")), "learner", "p")
    p = np.array([table["p"].min(), 2, table["p"].max()])
    plots.guide(ax, p, np.maximum(p, 2), "max($p$, 2)")
    plots.finish(ax, "power $p$", "exponent of $d$", log="")
    return figure


def every_point(data: Results, s: Settings, findings: Findings) -> Figure:
    """Three nearly equal links, and adaptive SGD's median burn-in on each, with 95% intervals. Hollow markers
    are from the leap engine.
    """
    figure, (shapes, times) = plots.canvas(2)
    x = np.linspace(-0.15, 1, 400)
    for series, link in enumerate(s.dents().values()):
        shapes.plot(x, as_link(link)(x), **plots.look(series, marker=False))
    plots.finish(shapes, "$x$", "link $f(x)$", log="")
    table = findings.tables["every_point"]
    plots.curves(times, table, "link", over=lambda rows: rows["d"].astype(float) ** 2)
    dented = table[table["link"] == "dented at 0"]
    plots.guide(
        times, dented["d"], dented["lower_integral"] / dented["d"].astype(float) ** 2, "its lower integral"
    )
    plots.finish(times, "dimension $d$", "pulls to $m$ ≥ 0.5, over $d^2$")
    return figure


def relu(data: Results, s: Settings, findings: Findings) -> Figure:
    """Adaptive SGD's median burn-in on the ReLU link and on x³, and the uniform draws needed for any reward
    to carry a signal. Exponential growth is a straight line here. Hollow markers are from the leap engine.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    plots.curves(ax, findings.tables["relu"], "curve")
    d = np.array(s.relu_dims.leap)
    plots.guide(ax, d, (1 - s.relu_threshold**2) ** (-d / 2), f"$(1 - {s.relu_threshold:g}^2)^{{-d/2}}$")
    plots.finish(ax, "dimension $d$", "pulls, with 95% intervals", log="y")
    return figure
