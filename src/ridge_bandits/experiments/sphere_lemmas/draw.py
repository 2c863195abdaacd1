from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.sphere_lemmas import Settings


def sphere_lemmas(data: Results, s: Settings, findings: Findings) -> Figure:
    """Both sides of each lemma as a ratio, from sampled d-vectors, with 95% intervals. Lemma B.4 predicts 1.
    Lemma B.5 predicts at most 1, except for √t, which is concave.
    """
    figure, axes = plots.canvas(2)
    panels = [
        ("stein", "left side over right", "Lemma B.4"),
        ("convex_order", "sphere over Gaussian", "Lemma B.5"),
    ]
    for ax, (table, name, title) in zip(axes, panels, strict=True):
        plots.curves(ax, findings.tables[table], "function")
        plots.guide(ax, s.dims, 1)
        ax.margins(y=0.5 if table == "stein" else 0.05)
        plots.finish(ax, "dimension $d$", name, title, log="x")
    return figure
