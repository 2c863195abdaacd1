"""Bandit algorithms behind one ask/tell protocol, and the loop that plays them."""
