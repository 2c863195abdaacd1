"""All that knows about numba or LLVM: decorators, vector math, links and reward laws as machine code."""
