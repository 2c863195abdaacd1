import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.engines import Settings


def engines(data: Results, s: Settings, findings: Findings) -> Figure:
    """The distribution function of the final correlation on one engine, less that on its reference. Equal
    laws predict 0, and stay inside the grey band 95% of the time.
    """
    figure, axes = plots.canvas(3, aspect=1.4, sharey=True)
    shares, margin = np.linspace(0, 1, 101), 1.36 * math.sqrt(2 / s.runs)
    endings = pd.concat([data["endings"], data["rule_endings"]])
    for ax, (tested, cases) in zip(axes, endings.groupby("tested", sort=False), strict=True):
        for series, (case, rows) in enumerate(cases.groupby("case", sort=False)):
            reference, found = (rows[rows["role"] == role] for role in ("reference", "tested"))
            difference = stats.ecdf(found["m"]).cdf.evaluate(reference["m"].quantile(shares)) - shares
            ax.plot(shares, difference, **plots.look(series, marker=False), label=plots.typeset(case))
        ax.axhspan(-margin, margin, color="0.9", linewidth=0)
        ax.set_ylim(-2 * margin, 4 * margin)
        plots.guide(ax, [0, 1], 0)
        title = (
            "rules, reduced against full"
            if tested == "rule"
            else f"{tested} against {reference['engine'].iloc[0]}"
        )
        plots.finish(ax, "quantile of $m$", "difference in distribution", title, log="")
    return figure
