import math

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.comparison.panels import burn_in_panel, correlation_panels, regret_panel
from ridge_bandits.experiments.study import Settings


def link(data: Results, s: Settings, findings: Findings) -> Figure:
    """The link function and its derivative."""
    figure, axes = plots.canvas(2)
    for ax, column, name in zip(axes, ["f", "derivative"], ["$f(x)$", "$f'(x)$"], strict=True):
        sns.lineplot(findings.tables["link"], x="x", y=column, errorbar=None, ax=ax)
        plots.finish(ax, "$x$", name, log="")
    return figure


def burn_in(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in from a uniform start, with 95% bootstrap intervals, beside the predicted bounds with
    their constants left out. Hollow markers are from the leap engine.
    """
    figure, (ax,) = plots.canvas(aspect=0.75)
    bounds = findings.tables["bounds"].replace([0, math.inf], math.nan)
    names = {"paper_integral": "SGD's integral", "talk_upper": "upper bound", "talk_lower": "lower bound"}
    for series, (column, name) in enumerate(names.items()):
        if bounds[column].count() > 1:
            plots.guide(ax, bounds["d"], bounds[column], name, series)
    burn_in_panel(ax, findings.tables["comparison"], s)
    plots.legend_below(figure, 3)
    return figure


def _paths(data: Results) -> pd.DataFrame:
    return data["contest"].query("t > 0").query("d == d.max()")


def correlation(data: Results, s: Settings, findings: Findings) -> Figure:
    """The correlation of each learner's estimate with the truth: the median over runs, and the band that
    holds 80% of them. The other learners' medians are pale.
    """
    return correlation_panels(_paths(data), s)


def regret(data: Results, s: Settings, findings: Findings) -> Figure:
    """Each learner's regret against the best action: the median over runs."""
    figure, (ax,) = plots.canvas(aspect=0.7)
    regret_panel(ax, _paths(data), s)
    plots.legend_below(figure, 3)
    return figure
