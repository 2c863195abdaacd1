# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The anatomy of one SGD step
#
# From its estimate $\theta$, SGD plays $a = \sqrt{1-\sigma^2}\,\theta + \sigma Z$, with $Z \perp \theta$ a
# random
# unit vector. It steps along $Z$ by $g = \eta\sigma f'(c)\,(r - f(c))$, where $c = \sqrt{1-\sigma^2}$, and
# normalises. The change in $m$ has three parts: a drift, a martingale difference and a normalisation error.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

import ridge_bandits as rb
from ridge_bandits.evidence import plots

# %matplotlib inline
plots.use_style(width=7, font="DejaVu Sans", font_size=9)
link, d, m, sigma, eta = "x^3", 20, 0.3, 0.5, 0.002
steps = rb.dissect(link, d, m, sigma, eta, steps=200_000, seed=0)
pd.Series(
    {
        "drift, measured": steps.drift.mean(),
        "drift, by Lemma 2.1": rb.drift(link, d, m, sigma, eta),
        "martingale difference, standard deviation": steps.half.std(),
        "normalisation error, mean": (steps.after - steps.half).mean(),
    }
).map("{:.3g}".format)

# %% [markdown]
# The noise in one step is dozens of times the drift, so progress shows only over thousands of steps.
#
# ## Why the learning rate must be small
#
# The drift grows as $\eta$, but the normalisation error grows as $\eta^2$ and always pulls $m$ toward 0.
# The best $\eta$ is where the error takes back half of the drift.

# %%
etas = np.linspace(0.001, 0.03, 15)
taken = [rb.dissect(link, d, m, sigma, rate, steps=50_000, seed=0) for rate in etas]
drift = np.array([step.drift.mean() for step in taken])
error = np.array([(step.half - step.after).mean() for step in taken])

figure, (ax,) = plots.canvas(aspect=0.6)
for series, (name, value) in enumerate(
    {"drift": drift, "normalisation error": error, "net gain": drift - error}.items()
):
    ax.plot(etas, value, **plots.look(series), label=name)
plots.finish(ax, "learning rate η", "mean change in $m$", log="")
display(figure)

# %% [markdown]
# ## Why burn-in is slow
#
# For $x^3$ the drift at $m \approx 1/\sqrt d$ is of order $\eta/d^2$. The best $\eta$ is then of order
# $d^{-3/2}$,
# and moving $m$ by $1/\sqrt d$ takes $d^3$ steps.

# %%
pd.DataFrame(
    {"d": n, "drift × d² / η": n**2 * rb.drift(link, n, n**-0.5, sigma)} for n in (10, 100, 10**4, 10**6)
)
