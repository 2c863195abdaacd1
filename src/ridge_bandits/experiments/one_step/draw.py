from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.one_step import Settings


def one_step(data: Results, s: Settings, findings: Findings) -> Figure:
    """Single full-engine steps against Lemma 2.1. Each constant is the worst over σ and m,
    pooling the noise laws, with its 95% interval. A universal constant must level off as d grows.
    """
    figure, axes = plots.canvas(2)
    table, targets = findings.tables["one_step_constants"], [claim.target for claim in findings.claims]
    panels = [
        ("identity", "drift over the formula", targets[0].predicted),
        ("c_dr", "least $c_{dr}$", targets[1].predicted),
    ]
    for ax, (constant, name, predicted) in zip(axes, panels, strict=True):
        for series, link in enumerate(s.links):
            rows = table[(table["constant"] == constant) & (table["link"] == link)]
            plots.points(ax, rows, "d", series, plots.typeset(link))
        plots.guide(ax, s.dims, predicted, "the lemma's value")
        plots.finish(ax, "dimension $d$", name, log="xy" if constant == "c_dr" else "x")
    plots.legend_below(figure, 3)
    return figure


def step_noise(data: Results, s: Settings, findings: Findings) -> Figure:
    """The Ψ1 norm of a step's noise over Lemma 2.2's formula, with 95% intervals. If the formula has the
    right power of a variable, the curves are level. Against d, each point is the largest over σ and m.
    """
    figure, (in_d, *limits) = plots.canvas(3, aspect=1.1, sharey=True)
    plots.curves(in_d, findings.tables["one_step_constants"].query("constant == 'C_se'"), "link")
    plots.finish(in_d, "dimension $d$", "$C_{se}$", log="x")
    for ax, (variable, rows) in zip(limits, findings.tables["step_noise"].groupby("variable"), strict=True):
        plots.curves(ax, rows, "link", "size")
        plots.finish(ax, "σ" if variable == "σ" else r"$\sqrt{1 - m^2}$", "$C_{se}$", log="x")
    in_d.set_ylim(bottom=0)
    plots.legend_below(figure, 3)
    return figure


def normalisation(data: Results, s: Settings, findings: Findings) -> Figure:
    """The constant that Lemma 2.4 needs: the largest over links, σ, m and noise laws, with its 95% interval.
    The lemma's form predicts that it grows neither as η falls nor as δ does.
    """
    figure, (ax,) = plots.canvas(aspect=0.6)
    plots.curves(ax, findings.tables["normalisation_constants"], "delta", "eta", name="δ = {:g}")
    plots.guide(ax, s.normalising_etas, findings.claims[-1].target.high, "accepted bound")
    ax.set_ylim(bottom=0)
    plots.finish(ax, "learning rate η", "largest $C_{nm}$", log="x")
    plots.legend_below(figure, 5)
    return figure
