"""The assumptions and formulas of the paper and of the talk."""
