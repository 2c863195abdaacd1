"""Find a short schedule: optimise it on the law of m, then calibrate it on real runs."""
