"""Ridge bandits: an action `a` pays f(<θ*, a>) plus noise.

`__init__.pyi` lists the public names. They load on first use, so that the workflow starts without numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
