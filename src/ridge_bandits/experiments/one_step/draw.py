from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.one_step import Settings


def one_step(data: Results, s: Settings, findings: Findings) -> Figure:
    """Single full-engine steps against Lemmas 2.1, 2.2 and 2.4. Each constant is the worst over σ and m,
    pooling the noise laws, with its 95% interval. A universal constant must level off as d grows.
    """
    figure, axes = plots.canvas(2, 2, aspect=0.62, sharex=True)
    table, targets = findings.tables["one_step_constants"], [claim.target for claim in findings.claims]
    panels = [
        ("identity", "drift over the formula", targets[0].predicted),
        ("c_dr", "least $c_{dr}$", targets[1].predicted),
        ("C_se", "largest $C_{se}$", table.loc[table["constant"] == "C_se", "value"].min() * targets[2].high),
        ("C_nm", "largest $C_{nm}$", targets[3].predicted),
    ]
    for ax, (constant, name, predicted) in zip(axes, panels, strict=True):
        for series, link in enumerate(s.links):
            rows = table[(table["constant"] == constant) & (table["link"] == link)]
            plots.points(ax, rows, "d", series, plots.plain(link))
        plots.guide(ax, s.dims, predicted, "prediction, or bound")
        plots.finish(ax, "dimension $d$", name, log="xy" if constant == "c_dr" else "x")
    plots.legend_below(figure)
    return figure
