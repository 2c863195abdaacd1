"""Timings of every feature, each set against a baseline from the same run."""
