"""The panels that the comparison and a study both draw. A learner looks the same in all of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ridge_bandits.evidence import plots
from ridge_bandits.experiments.comparison import BUILT_IN, OWN, OWN_TUNED, Contest


def _entries(rows: pd.DataFrame, s: Contest) -> Iterator[tuple[int, str, pd.DataFrame]]:
    both_sgd = rows.loc[rows["learner"] == "SGD", "constants"].nunique() > 1
    for (learner, constants), own in rows.groupby(["learner", "constants"], sort=False):
        if constants in (OWN, OWN_TUNED):
            name = plots.plain(learner) + (", tuned" if constants == OWN_TUNED else ", untuned")
            yield len(BUILT_IN) + 1 + list(s.learners).index(learner), name, own
        elif learner == "SGD" and both_sgd:
            yield 0 if constants == "adaptive" else len(BUILT_IN), f"SGD, {constants}", own
        else:
            yield BUILT_IN.index(learner), learner, own


def burn_in_panel(ax: Axes, table: pd.DataFrame, s: Contest, of_actions: bool = False) -> None:
    if of_actions:
        table = table.assign(
            burn_in=table["burn_in_actions"], low=table["actions_low"], high=table["actions_high"]
        )
        table = table.dropna(subset="burn_in")
    for series, name, rows in _entries(table.rename(columns={"burn_in": "value"}), s):
        plots.points(ax, rows, "d", series, name)
    plots.finish(
        ax,
        "dimension $d$",
        f"pulls until the {'actions reach' if of_actions else 'estimate reaches'} {s.level:g}",
    )


def path_panel(ax: Axes, paths: pd.DataFrame, quantity: str, s: Contest) -> None:
    d = paths["d"].iloc[0]
    for series, name, rows in _entries(paths[paths["t"] > 0], s):
        plots.band(ax, rows, quantity, series, name)
    title = f"{plots.plain(paths['link'].iloc[0])}, $d$ = {d}"
    if quantity == "regret":
        t = np.geomspace(min(d**2, s.horizons[-1]), s.horizons[-1], 2)
        plots.guide(ax, t, d * s.noise.deviation(paths["link"].iloc[0]) * np.sqrt(t), r"noise × $d\sqrt{T}$")
        plots.finish(ax, "horizon $T$", "regret", title)
    else:
        plots.finish(ax, "pulls $t$", "correlation $m$", title, log="x")
