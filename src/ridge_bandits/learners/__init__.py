"""Bandit algorithms behind the ask/tell protocol, and the loop that plays them."""
