from matplotlib.figure import Figure

from ridge_bandits.evidence import plots
from ridge_bandits.evidence.claims import Findings
from ridge_bandits.evidence.points import Results
from ridge_bandits.experiments.isotropic_sgd import Settings


def isotropic_sgd(data: Results, s: Settings, findings: Findings) -> Figure:
    """The least T at which half of SGD's runs have arrived, from 1/√d on the exact engine: at the best
    constant learning rate, and for uniform actions at each rate tried. Bars are 95% intervals. A rate that is
    too large or too small to arrive is marked by an arrow.
    """
    figure, (best, rates) = plots.canvas(2, aspect=1)
    table = findings.tables["isotropic_sgd"]
    table = table.assign(case=[f"x^{row.p}, actions {row.actions}" for row in table.itertuples()])
    plots.curves(best, table, "case")
    plots.power_guide(best, table[table["case"] == table["case"].iloc[0]], s.p + 1, f"slope {s.p + 1}")
    plots.finish(best, "dimension $d$", f"least $T$ for $m_T$ ≥ {s.level:g}")
    plots.legend_below(figure, 3)
    tried = findings.tables["isotropic_sgd_by_rate"].query("actions == 'uniform' and p == @s.p")
    plots.curves(rates, tried, "d", "rate", lambda rows: rows["d"] ** (s.p + 1.0), "$d$ = {}")
    plots.finish(rates, "η times $d$", f"least $T$ over $d^{s.p + 1}$", f"$x^{s.p}$, uniform actions")
    return figure
