"""From a rule or a learner to its burn-in exponent, in one call."""
