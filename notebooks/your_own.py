# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Your own link, and your own learner
#
# A link is any expression in `x`. First see which of the paper's assumptions it meets, and what theory
# predicts.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

import ridge_bandits as rb
from ridge_bandits.evidence import plots

# %matplotlib inline
plots.use_style(width=7, font="DejaVu Sans", font_size=9)
link, d, horizon = "tanh(2x)^3", 10, 10_000
pd.DataFrame(rb.assumptions(link).values())

# %%
pd.DataFrame(
    {"d": n, "upper": rb.upper_integral(link, n), "lower": rb.lower_integral(link, n)}
    for n in (10, 100, 1000)
)

# %% [markdown]
# Both bounds on burn-in leave out their constants, so only their growth in $d$ means anything.
# For a number that you can use, tune a schedule.

# %%
schedule = rb.tune(link, d, target=0.9, confidence=0.9, m1="random", seed=0, progress=False)
pd.DataFrame(schedule)


# %% [markdown]
# ## A learner of your own
#
# It needs `ask`, `tell` and `estimate`. This one plays each axis in turn, and takes the rewards for its
# direction.


# %%
class Axes:
    def __init__(self, link, d, seed):
        self.estimate, self.turn = np.zeros(d), 0

    def ask(self):
        return np.eye(len(self.estimate))[self.turn], 20

    def tell(self, mean_reward):
        self.estimate[self.turn] += mean_reward
        self.turn = (self.turn + 1) % len(self.estimate)


# %%
runs = {
    "axes": rb.play(Axes, link, d, horizon, runs=30, seed=0),
    "Eluder-UCB": rb.play(rb.EluderUCB, link, d, horizon, runs=30, seed=0),
    "SGD, tuned": rb.simulate(link, d, schedule, m1="random", horizon=horizon, seed=1),
    "SGD, adaptive": rb.simulate(link, d, "adaptive", m1="random", horizon=horizon, seed=1),
}
figure, axes = plots.canvas(2)
for ax, quantity in zip(axes, ["m", "regret"], strict=True):
    for series, (name, table) in enumerate(runs.items()):
        plots.band(ax, table[table["t"] > 0], quantity, series, name)
    plots.finish(ax, "pulls $t$", quantity, log="x")
plots.legend_below(figure)
display(figure)

# %% [markdown]
# To put it in the comparison table or in a study, save the class in a file and name it in the config:
# `learners: {axes: "axes.py:Axes"}`. If it is only vector algebra, write it as a rule, which runs at any $d$:
# see the notebook `your_rule`.
