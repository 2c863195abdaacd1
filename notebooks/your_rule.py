# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From an idea to an exponent
#
# Does momentum shorten the burn-in on $x^3$? Write the update as vector algebra. `z` is a fresh unit vector,
# orthogonal to `theta`.

# %%
import tempfile

from IPython.display import display

import ridge_bandits as rb


class Momentum(rb.Rule):
    vectors, scalars = ["theta", "velocity"], ["baseline"]

    def __init__(self, c):
        self.c = c

    def act(self, s, z):
        return 0.8 * s.theta + 0.6 * z

    def learn(self, s, z, reward):
        s.velocity = 0.9 * s.velocity + 0.1 * (reward - s.baseline) * z
        s.baseline += (reward - s.baseline) / s.t
        theta = s.theta + self.c * s.velocity / s.t**0.5
        s.theta = theta / (theta @ theta) ** 0.5


# %% [markdown]
# A step costs the same at any $d$. One call runs each constant at each $d$, and then the best one again on
# fresh seeds. Add 64, 128 and 256 to the list, and more runs, for a sharper exponent.

# %%
found = rb.burn_in_exponent(Momentum, "x^3", [8, 16, 32], {"c": [1, 2]}, runs=64, seed=0, progress=False)
found.exponents

# %%
# %matplotlib inline
display(found.figure)

# %% [markdown]
# `save` writes the figure as a PDF, the exponents as a LaTeX table, and the data as CSV.

# %%
found.save(f"{tempfile.mkdtemp()}/momentum")
print(found.to_latex())
