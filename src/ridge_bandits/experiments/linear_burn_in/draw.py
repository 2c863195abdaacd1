from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.linear_burn_in import Settings
from ridge_bandits.sgd.named_schedules import WARM_GAP


def linear_burn_in(data: Results, s: Settings, findings: Findings) -> Figure:
    """Median burn-in over d², which the theorem predicts to be level. Hollow markers are from the leap
    engine; the 95% intervals are smaller than the markers.
    """
    figure, (ax,) = plots.canvas(aspect=0.65)
    table = findings.tables["linear_burn_in"]
    table = table.assign(
        case=[f"{row.link}, η ∝ 1/d^{row.rate:g}".removesuffix("^1") for row in table.itertuples()]
    )
    plots.curves(ax, table, "case", over=lambda rows: rows["d"].astype(float) ** 2)
    first = table[table["case"] == table["case"].iloc[0]]
    plots.power_guide(
        ax, first.assign(value=first["value"] / first["d"].astype(float) ** 2), 0, "level with the last point"
    )
    plots.finish(ax, "dimension $d$", f"pulls to $m$ ≥ {1 - WARM_GAP:g}, over $d^2$")
    return figure
