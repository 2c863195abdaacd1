import math

import numpy as np
from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.engines import Settings


def engines(data: Results, s: Settings, findings: Findings) -> Figure:
    """Quantiles of the final correlation on one engine against those on another. Equal laws lie on the
    diagonal; the grey band is the 95% sampling error of the first case.
    """
    figure, axes = plots.canvas(2, aspect=1)
    shares = np.linspace(0.02, 0.98, 25)
    for ax, (tested, cases) in zip(axes, data["endings"].groupby("tested", sort=False), strict=True):
        for series, (case, rows) in enumerate(cases.groupby("case", sort=False)):
            reference, found = (rows[rows["role"] == role] for role in ("reference", "tested"))
            x = reference["m"].quantile(shares)
            ax.plot(
                x,
                found["m"].quantile(shares),
                **plots.look(series),
                linewidth=0,
                markersize=2.5,
                label=plots.plain(case).replace("Piecewise", "")[:28],
            )
            if series == 0:
                margin = 1.36 * math.sqrt(2 / s.runs)
                low, high = (reference["m"].quantile((shares + side * margin).clip(0, 1)) for side in (-1, 1))
                ax.fill_between(x, low, high, color="0.88", linewidth=0)
        plots.guide(ax, ax.get_xlim(), ax.get_xlim())
        plots.finish(
            ax, f"$m$ on the {reference['engine'].iloc[0]} engine", f"$m$ on the {tested} engine", log=""
        )
    return figure
