"""One folder per experiment: its settings, then simulate.py, judge.py and draw.py."""
