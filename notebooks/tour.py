# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A tour of the results
#
# In a ridge bandit an action $a$ pays $f(\langle\theta^\star, a\rangle)$ plus noise. SGD first spends a long
# *burn-in* lifting its correlation $m = \langle\theta^\star, \theta\rangle$ from $1/\sqrt d$ to a constant,
# and
# then *learns* as fast as in a linear bandit. This notebook reads a finished run of the workflow.

# %%
import os
from pathlib import Path

import pandas as pd
from IPython.display import Image, Markdown, display

import ridge_bandits as rb

results = Path(os.environ.get("RIDGE_BANDITS_RESULTS", "../results"))
claims = pd.read_csv(results / "claims.csv", index_col="id")
claims["verdict"].value_counts()

# %% [markdown]
# Each row has a prediction, a measurement with its 95% interval, and a negative control that the same check
# had to refuse. These rows are not simply supported:

# %%
claims[claims["verdict"] != "supported"].drop(columns=["statement", "revised"])


# %%
def show(figure, prefix):
    """A figure and its claims, if this run included the experiment."""
    path = results / "figures" / f"{figure}.png"
    if not path.exists():
        return display(Markdown(f"This run did not draw `{figure}`."))
    rows = claims[claims.index.str.startswith(prefix)]
    return display(Image(path, width=750), rows[["predicted", "measured", "low", "high", "verdict"]])


# %% [markdown]
# ## Two phases
#
# The paper's one experiment: $f = x^3$ in 20 dimensions, at a constant learning rate.

# %%
show("figure1", "fig1")

# %% [markdown]
# ## Burn-in takes $d^p$ pulls
#
# The local slopes on the right show why large $d$ matters: at small $d$ they have not settled.

# %%
show("convex_burn_in", "thm1.6.convex")

# %% [markdown]
# ## With a uniform tie-break, UCB pays another factor of $d$

# %%
show("ucb_failure", "talk.ucb-p")

# %% [markdown]
# ## Other tie-breaks are much faster

# %%
show("tie_breaks", "talk.ucb-greedy")

# %% [markdown]
# ## After burn-in, regret is $d\sqrt T$

# %%
show("learning_regret", "thm1.3.regret")

# %% [markdown]
# ## A link that is not monotone traps SGD

# %%
show("trap", "prop5.1")

# %% [markdown]
# ## The data behind a figure
#
# Each experiment keeps its runs in one Parquet file, which records the parameters and the seed.

# %%
file = min((results / "data").glob("*.parquet"))
print(file.name, rb.describe_results(file)["parameters"])
next(iter(rb.read_results(file).values())).head()
