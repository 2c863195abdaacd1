from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.population_loss import Settings


def monotonicity(data: Results, s: Settings, findings: Findings) -> Figure:
    """The population loss around a wide dip and a narrow one, and the share of SGD's runs that pass a dip,
    with 95% intervals. Hollow markers are from the leap engine.
    """
    figure, (losses, passes) = plots.canvas(2)
    for series, (width, rows) in enumerate(findings.tables["loss_near_a_dip"].groupby("width")):
        losses.plot(
            "m", "loss", data=rows, **plots.look(series + 3, marker=False), label=f"{width:g} σ/√d wide"
        )
    plots.finish(losses, "correlation $m$", "population loss", f"$d$ = {s.dims.leap[-1]}", log="")
    plots.curves(passes, findings.tables["dips_passed"], "d", "width", name="$d$ = {}")
    plots.finish(passes, r"the dip's width, over $σ/\sqrt{d}$", "share of runs that pass", log="x")
    return figure
